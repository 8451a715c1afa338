#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

// The first entry, in the file's order, whose value is not the one that all others have without the field.
template <typename T>
const T* first_that_sets(const std::vector<T>& entries, accounting::Attribute attribute,
                         std::uint64_t usual) {
  const T* first = nullptr;
  for (const T& entry : entries) {
    const std::uint64_t value = entry.values.number(attribute).value_or(usual);
    if (value != usual && (first == nullptr || entry.line.number < first->line.number)) first = &entry;
  }
  return first;
}

template <typename T>
void report_unweighted(const Context& context, const T* entry, accounting::Attribute attribute,
                       std::string_view weight, Report& report) {
  if (entry == nullptr) return;
  const bool is_multifactor = context.cluster.plugins.priority == PriorityPlugin::multifactor;
  if (is_multifactor && TopLevel(context).number(weight) != 0U) return;
  report.note(place_of(context, declaration_of(*entry), attribute),
              fmt::format("{} gives no job a higher priority, since {}",
                          quote_field(attribute, *entry->values.find(attribute)),
                          is_multifactor ? fmt::format("`{}` is 0", weight)
                                         : "`PriorityType` is not priority/multifactor"),
              fmt::format("Set {}`{}` in slurm.conf.",
                          is_multifactor ? "" : "`PriorityType=priority/multifactor` and ", weight));
}

void check_idle_weight(const Context& context, Report& report) {
  using accounting::Attribute;
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr || !knows_slurm_conf(context) || !context.cluster.plugins.slurmdbd) return;
  const auto* by_association = first_that_sets(declared->associations, Attribute::priority, 0);
  report_unweighted(context, first_that_sets(declared->qos, Attribute::priority, 0), Attribute::priority,
                    "PriorityWeightQOS", report);
  report_unweighted(context, by_association, Attribute::priority, "PriorityWeightAssoc", report);
  report_unweighted(context, first_that_sets(declared->associations, Attribute::fairshare, 1),
                    Attribute::fairshare, "PriorityWeightFairshare", report);

  const TopLevel top(context);
  if (context.cluster.plugins.priority != PriorityPlugin::multifactor) return;
  const accounting::Qos* normal = declared->find_qos(accounting::normal_qos);
  const std::uint64_t usual = normal == nullptr ? 0 : normal->values.number(Attribute::priority).value_or(0);
  if (top.number("PriorityWeightQOS") > 0U && declared->lists_qos &&
      first_that_sets(declared->qos, Attribute::priority, usual) == nullptr) {
    report.warning(top.where("PriorityWeightQOS"),
                   "`PriorityWeightQOS` has nothing to weigh, since every QOS has the same priority",
                   "Give the QOS in accounts.cfg different values of `Priority`, or delete the weight.");
  }
  if (top.number("PriorityWeightAssoc") > 0U && !declared->associations.empty() &&
      by_association == nullptr) {
    report.warning(top.where("PriorityWeightAssoc"),
                   "`PriorityWeightAssoc` has nothing to weigh, since no account or user has a priority",
                   "Give some a `Priority` in accounts.cfg, or delete the weight.");
  }
}

}  // namespace

extern const Rule idle_weight_rule{
    .name = "idle-weight",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A priority weight has nothing to weigh, or priorities and shares have no weight.",
    .explanation =
        "`PriorityWeightQOS` weighs the `Priority` of each QOS, `PriorityWeightAssoc` that of each "
        "association, and `PriorityWeightFairshare` the shares. A factor that is the same for every job "
        "changes no job's place in the queue.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "PriorityWeightQOS=1000\n"
        "--- accounts.cfg\n"
        "QOS - 'normal'\n"
        "QOS - 'high'\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "PriorityWeightQOS=1000\n"
        "--- accounts.cfg\n"
        "QOS - 'normal'\n"
        "QOS - 'high':Priority=10\n",
    .check = check_idle_weight,
};

}  // namespace confc::lint
