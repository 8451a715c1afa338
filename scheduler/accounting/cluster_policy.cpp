#include "scheduler/accounting/cluster_policy.h"

#include <algorithm>
#include <utility>

#include "compiler/source/text.h"

namespace confc::scheduling {

ClusterPolicy::ClusterPolicy(const SiteRules& rules, std::span<const AccountingLimit* const> limits,
                             StartingState state)
    : site(rules),
      start(std::move(state)),
      tres(site),
      accounts(site, tres, limits),
      usage(site.cluster, accounts, tres, start),
      shares(site.cluster, accounts, usage.billed()),
      reservations(site, accounts, start),
      has_group_lists(std::ranges::any_of(site.cluster.partitions, [](const Partition& partition) {
        return !access_list(partition, "AllowGroups").empty();
      })) {}

// A job that names neither a user nor an account is taken for a newcomer's.
double ClusterPolicy::fair_share(const JobCharge& charge) const {
  if (!charge.association) return 0;
  return charge.stands_in && charge.account.empty() ? 1 : shares.factor(charge.association->id);
}

bool ClusterPolicy::advance(SimTime time) {
  now = time;
  if (!usage.advance(now)) return false;
  shares.update();
  return true;
}

std::string_view access_list(const Partition& partition, std::string_view key) {
  const std::string_view list = partition.settings.text(key);
  return iequals(list, "ALL") ? std::string_view() : list;
}

}  // namespace confc::scheduling
