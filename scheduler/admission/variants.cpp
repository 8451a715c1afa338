#include "scheduler/admission/variants.h"

#include <tuple>

#include "scheduler/accounting/charge.h"

namespace confc::scheduling {

template <typename Change>
void DemandVariants::vary(PartitionCandidate& job, std::uint32_t variant, Change change) {
  const auto [copy, is_new] = copies_.try_emplace({job.demand_id, variant});
  if (is_new) {
    Demand demand = *job.demand;
    if (demand.preferred) {
      Demand preferred = *demand.preferred;
      change(preferred);
      admission_.vary(job, std::move(preferred));
      demand.preferred = job.demand;
    }
    change(demand);
    admission_.vary(job, std::move(demand));
    copy->second = {job.demand_id, job.demand};
  }
  std::tie(job.demand_id, job.demand) = copy->second;
}

std::uint32_t DemandVariants::user_id(const std::string& name) {
  if (name.empty()) return 0;
  const auto [user, is_new] = users_.try_emplace(name, users_.size() + 1);
  if (is_new) may_own_nodes_.push_back(false);
  return user->second;
}

void DemandVariants::assign_user(AdmittedJob& job, const std::string& name) {
  const JobCharge* charge = job.candidates.front().charge;
  if (charge && charge->user == 0) charge->user = user_id(name);
  const std::uint32_t user = charge ? charge->user : user_id(name);
  for (PartitionCandidate& candidate : job.candidates) {
    candidate.user = user;
    if (candidate.demand->bars_other_users) may_own_nodes_[user] = true;
    if (may_own_nodes_[user]) vary(candidate, user, [&](Demand& demand) { demand.user = user; });
  }
}

PartitionCandidate DemandVariants::without_switch_limit(PartitionCandidate job) {
  constexpr std::uint32_t any_leaves = ~0U;
  if (job.demand->most_leaves != 0) vary(job, any_leaves, [](Demand& demand) { demand.most_leaves = 0; });
  return job;
}

}  // namespace confc::scheduling
