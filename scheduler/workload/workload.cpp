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

JobRequest Workload::request_of(const WorkloadJob& job) const {
  const JobKind& kind = kinds[job.kind];
  const JobGroup& group = groups[job.group];
  JobRequest request{.components = components[kind.components],
                     .time_limit = kind.time_limit,
                     .time_min = kind.time_min,
                     .dependencies = dependencies[group.dependencies],
                     .begin = static_cast<std::uint64_t>(job.begin - job.submit),
                     .hold = kind.hold,
                     .nice = kind.nice,
                     .requeue = kind.requeue,
                     .name = std::string(texts[job.name]),
                     .owner = owners[job.owner],
                     .reservation = kind.reservation,
                     .priority = kind.priority,
                     .later_terms = kind.later_terms};
  if (kind.highest_index)
    request.array = JobArray{{{*kind.highest_index, *kind.highest_index}}, group.max_running};
  return request;
}

}  // namespace confc
