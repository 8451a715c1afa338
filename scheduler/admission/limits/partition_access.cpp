#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// The list that shuts a job out. A Deny list counts only where there is no Allow list.
struct ClosedDoor {
  std::string_view list;
  bool allows = false;

  std::string squeue_text(std::string_view what, const Partition& partition, std::string_view name) const {
    return fmt::format("Job's {} not permitted to use this partition ({} {} {} {} {})", what, partition.name,
                       allows ? "allows" : "denies", list, allows ? "not" : "including", name);
  }
};

template <typename Matches>
std::optional<ClosedDoor> closed_door(std::string_view allowed, std::string_view denied, Matches matches) {
  const bool is_named = std::ranges::any_of(split(allowed.empty() ? denied : allowed), matches);
  if (allowed.empty() ? !is_named : is_named) return std::nullopt;
  return ClosedDoor{allowed.empty() ? denied : allowed, !allowed.empty()};
}

// A partition's AllowQos, DenyQos, AllowAccounts, DenyAccounts and AllowGroups.
class PartitionAccessLimit : public Limit {
 public:
  explicit PartitionAccessLimit(const ClusterPolicy& policy) : policy_(policy) {}

  std::optional<Breach> check_access(const JobCharge& charge) const override {
    const Partition& partition = policy_.site.cluster.partitions[charge.partition];
    std::optional<Breach> by_groups = check_groups(partition, charge);
    if (by_groups && by_groups->refuses) return by_groups;
    if (auto breach = check_qos(partition, charge)) return breach;
    if (auto breach = check_account(partition, charge)) return breach;
    return by_groups;
  }

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return job.charge->forbidden ? job.charge->forbidden->reason : PendingReason::none;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return job.charge->forbidden->detail;
  }

 private:
  std::optional<Breach> check_qos(const Partition& partition, const JobCharge& charge) const {
    if (!policy_.accounts.is_known()) return std::nullopt;
    const std::string_view name = charge.qos ? std::string_view(charge.qos->name()) : "";
    const auto door = closed_door(access_list(partition, "AllowQos"), access_list(partition, "DenyQos"),
                                  [&](std::string_view listed) { return iequals(listed, name); });
    if (!door) return std::nullopt;
    return Breach{
        .reason = PendingReason::qos_not_allowed,
        .message = "Invalid qos specification",
        .detail = fmt::format("`{}` has {}Qos={}, and the job's QOS {}", partition.name,
                              door->allows ? "Allow" : "Deny", door->list,
                              charge.qos ? fmt::format("is `{}`", name) : "does not exist"),
        .shown = charge.qos
                     ? door->squeue_text("QOS", partition, name)
                     : fmt::format("Job's QOS not known, so it can't use this partition ({} allows {})",
                                   partition.name, door->list)};
  }

  std::optional<Breach> check_account(const Partition& partition, const JobCharge& charge) const {
    const bool has_tree = policy_.site.policy.account_lists_follow_tree;
    if (!policy_.accounts.is_known() || (charge.stands_in && charge.account.empty())) return std::nullopt;
    if (has_tree && !(policy_.site.cluster.flags.enforce.associations && charge.association))
      return std::nullopt;
    const auto door = closed_door(access_list(partition, "AllowAccounts"),
                                  access_list(partition, "DenyAccounts"), [&](std::string_view listed) {
                                    return charge.association &&
                                           (has_tree ? policy_.accounts.is_within(*charge.association, listed)
                                                     : listed == charge.account);
                                  });
    if (!door) return std::nullopt;
    Breach breach{.reason = has_tree ? PendingReason::partition_config : PendingReason::account_not_allowed,
                  .message = "Invalid account or account/partition combination specified",
                  .detail = fmt::format("`{}` has {}Accounts={}, and the job {}", partition.name,
                                        door->allows ? "Allow" : "Deny", door->list,
                                        charge.association ? fmt::format("is charged to `{}`", charge.account)
                                                           : "has no account")};
    if (has_tree) return breach;
    breach.shown = charge.association
                       ? door->squeue_text("account", partition, charge.account)
                       : fmt::format("Job's account not known, so it can't use this partition ({} allows {})",
                                     partition.name, door->list);
    return breach;
  }

  std::optional<Breach> check_groups(const Partition& partition, const JobCharge& charge) const {
    if (!charge.groups || charge.is_root()) return std::nullopt;
    const auto door = closed_door(access_list(partition, "AllowGroups"), "", [&](std::string_view listed) {
      return std::ranges::count(*charge.groups, listed) > 0;
    });
    if (!door) return std::nullopt;
    return Breach{
        .reason = PendingReason::account_not_allowed,
        .message = "User's group not permitted to use this partition",
        .detail = fmt::format("`{}` has AllowGroups={}, and the job's user is in {}", partition.name,
                              door->list, charge.groups->empty() ? "no group" : join(*charge.groups)),
        .refuses = !policy_.site.policy.queues_other_groups,
        .shown = fmt::format("uid {} not in group permitted to use this partition ({}). groups allowed: {}",
                             charge.stands_in ? "?" : charge.owner->user, partition.name, door->list)};
  }

  const ClusterPolicy& policy_;
};

std::unique_ptr<Limit> make_partition_access_limit(const LimitContext& context) {
  return context.policy.is_empty() ? nullptr : std::make_unique<PartitionAccessLimit>(context.policy);
}

}  // namespace

extern const LimitKind partition_access_limit{
    .precedence = 55, .delays_jobs = true, .make = make_partition_access_limit};

}  // namespace confc::scheduling
