#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/admission/admission.h"

namespace confc::scheduling {

// Jobs with equal resources share a demand. Here it is copied for those that are placed differently all the
// same: by their user, or by how long they have waited.
class DemandVariants {
 public:
  explicit DemandVariants(Admission& admission) : admission_(admission) {}

  std::uint32_t user_id(const std::string& name);
  // From a user's first job with --exclusive=user on, each of that user's jobs has a demand that names them.
  void assign_user(AdmittedJob& job, const std::string& name);
  PartitionCandidate without_switch_limit(PartitionCandidate job);

 private:
  template <typename Change>
  void vary(PartitionCandidate& job, std::uint32_t variant, Change change);

  Admission& admission_;
  std::unordered_map<std::string, std::uint32_t> users_;
  std::vector<bool> may_own_nodes_{false};  // by user
  // By the original's number, and the user or `any_leaves`.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<std::uint32_t, const Demand*>> copies_;
};

}  // namespace confc::scheduling
