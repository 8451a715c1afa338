#include <iterator>

#include "scheduler/accounting/usage.h"
#include "scheduler/admission/limit.h"

// What running jobs may hold together: GrpTRES, MaxTRESPerAccount and MaxTRESPerUser.
namespace confc::scheduling {
namespace {

using accounting::Attribute;

// A node on which one of the counted jobs runs already is not counted again.
Count further_nodes(const UsageCounts& usage, const JobAmounts& job) {
  Count nodes = job.tres[node_tres];
  if (job.allocation) {
    for (const NodeShare& share : job.allocation->nodes)
      nodes -= usage.jobs_on_node.contains(share.node) ? 1 : 0;
  } else if (job.required) {
    for (const NodeId node : *job.required) nodes -= usage.jobs_on_node.contains(node) && nodes > 0 ? 1 : 0;
  }
  return nodes;
}

LimitReading read_tres_in_use(const LimitInForce& limit, const JobAmounts& job) {
  const bool is_nodes = limit.tres == node_tres;
  const Count used = is_nodes ? std::ssize(limit.usage->jobs_on_node) : limit.usage->tres[limit.tres].held;
  const Count asked = is_nodes ? further_nodes(*limit.usage, job) : job.tres[limit.tres];
  return {used, asked, asked > 0 && used + asked > limit.value};
}

constexpr AccountingLimit tres_in_use_family[] = {
    {.attribute = Attribute::grp_tres,
     .scope = LimitScope::qos,
     .order = {.on_submission = 20, .after_selection = 20, .caps_nodes = 40},
     .reasons = {"QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpNodeLimit", "QOSGrpBilling", "QOSGrpGRES",
                 "QOSGrpLicense", "QOSGrpUnknown"},
     .read = read_tres_in_use,
     .try_submission = try_amount},
    {.attribute = Attribute::max_tres_per_account,
     .scope = LimitScope::qos_per_account,
     .order = {.on_submission = 10, .after_selection = 80, .caps_nodes = 10},
     .reasons = {"MaxCpuPerAccount", "MaxMemoryPerAccount", "MaxNodePerAccount", "MaxBillingPerAccount",
                 "MaxGRESPerAccount", "MaxLicensePerAccount", "MaxUnknownPerAccount"},
     .read = read_tres_in_use,
     .try_submission = try_amount},
    {.attribute = Attribute::max_tres_per_user,
     .scope = LimitScope::qos_per_user,
     .order = {.on_submission = 20, .after_selection = 90, .caps_nodes = 30},
     .reasons = {"QOSMaxCpuPerUserLimit", "QOSMaxMemoryPerUser", "QOSMaxNodePerUserLimit",
                 "QOSMaxBillingPerUser", "QOSMaxGRESPerUser", "QOSMaxLicensePerUser", "QOSMaxUnknownPerUser"},
     .read = read_tres_in_use,
     .try_submission = try_amount},
    {.attribute = Attribute::grp_tres,
     .scope = LimitScope::account_tree,
     .order = {.on_submission = 10, .after_selection = 20, .caps_nodes = 10},
     .reasons = {"AssocGrpCpuLimit", "AssocGrpMemLimit", "AssocGrpNodeLimit", "AssocGrpBilling",
                 "AssocGrpGRES", "AssocGrpLicense", "AssocGrpUnknown"},
     .read = read_tres_in_use,
     .try_submission = try_amount,
     .is_scaled = true},
};

}  // namespace

extern const LimitKind tres_in_use_limit{.family = tres_in_use_family,
                                         .family_size = std::size(tres_in_use_family)};

}  // namespace confc::scheduling
