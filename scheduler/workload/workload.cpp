#include "scheduler/workload/workload.h"

namespace confc {

std::uint32_t TextPool::add(std::string_view text) {
  if (text.empty()) return 0;
  starts_.push_back(bytes_.append(text).size());
  return static_cast<std::uint32_t>(starts_.size() - 2);
}

std::string_view TextPool::operator[](std::uint32_t index) const {
  return std::string_view(bytes_).substr(starts_[index], starts_[index + 1] - starts_[index]);
}

JobRequest Workload::request_of(const JobKind& kind) const {
  JobRequest request{.resources = resources[kind.resources], .time_limit = kind.time_limit};
  if (kind.highest_index) request.array = JobArray{.ranges = {{*kind.highest_index, *kind.highest_index}}};
  return request;
}

}  // namespace confc
