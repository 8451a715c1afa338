#include "scheduler/job/job_request.h"

namespace confc {

JobRequest JobRequest::component(std::size_t index) const {
  JobRequest part = *this;
  part.components = {components[index]};
  part.later_terms.clear();
  if (index > 0 && index <= later_terms.size()) {
    const ComponentTerms& terms = later_terms[index - 1];
    part.time_limit = terms.time_limit;
    part.time_min = terms.time_min;
    part.owner = terms.owner;
    part.reservation = terms.reservation;
  }
  return part;
}

}  // namespace confc
