#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;

bool has_limits(const accounting::AttributeValues& values) {
  return std::ranges::any_of(values, [](const auto& item) { return facts_of(item.attribute).is_limit; });
}

// One finding for the file: the mistake is in slurm.conf, however many limits it disarms.
void report_first(const Context& context, Report& report, std::string_view needed,
                  bool (*counts)(const Declaration&, Attribute)) {
  std::size_t count = 0;
  std::optional<Declaration> first;
  Attribute field{};
  for_each_declaration(context, [&](const Declaration& declaration) {
    for (const auto& item : declaration.values) {
      if (!counts(declaration, item.attribute)) continue;
      ++count;
      if (first && first->line.number <= declaration.line.number) continue;
      first.emplace(declaration);
      field = item.attribute;
    }
  });
  if (!first) return;
  report.warning(
      place_of(context, *first, field),
      fmt::format("{}{} no effect, since `AccountingStorageEnforce` lacks `{}`",
                  quote_field(field, *first->values.find(field)),
                  count == 1 ? " has" : fmt::format(" and {} more like it have", count - 1), needed),
      fmt::format("Add `{}` to `AccountingStorageEnforce` in slurm.conf.", needed));
}

void check_partition_policy(const Context& context, Report& report) {
  const AccountingEnforce& enforce = context.cluster.flags.enforce;
  const accounting::Accounting* declared = whole_accounting(context);
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "QOS")) {
    const accounting::Qos* qos = declared == nullptr ? nullptr : declared->find_qos(to_lower(setting->value));
    if (enforce.limits || setting->value.empty() || (qos != nullptr && !has_limits(qos->values))) continue;
    report.warning(
        setting->span(),
        fmt::format("the limits of QOS `{}` are not applied, since `AccountingStorageEnforce` lacks `limits`",
                    setting->value),
        "Set `AccountingStorageEnforce=limits`, once every user has an association.");
    break;
  }
  if (enforce.associations || context.release < Release::v23_02) return;
  for (const std::string_view key : {"AllowAccounts", "DenyAccounts"}) {
    for (const Setting* setting : settings_in_use(context.cluster.partitions, key)) {
      if (setting->value.empty() || iequals(setting->value, "ALL")) continue;
      report
          .warning(setting->span(),
                   fmt::format("`{}` keeps nobody out, since `AccountingStorageEnforce` lacks `associations`",
                               key),
                   "Set `AccountingStorageEnforce=associations`, once every user has one.")
          .accepted_by(ReleaseSet::before(Release::v23_02));
      return;
    }
  }
}

void check_never_enforced(const Context& context, const Declaration& declaration, Report& report) {
  const bool is_root = declaration.key != nullptr && declaration.key->user.empty() &&
                       declaration.name == accounting::root_account;
  const bool lacks_usage =
      knows_slurm_conf(context) && context.cluster.plugins.priority != PriorityPlugin::multifactor;
  for (const auto& [attribute, value] : declaration.values) {
    const bool counts_usage = attribute == Attribute::grp_wall || attribute == Attribute::grp_tres_mins;
    const auto warn = [&, field = attribute](std::string_view why, std::string remedy) {
      report.warning(place_of(context, declaration, field),
                     fmt::format("`{}` {}", facts_of(field).command, why), std::move(remedy));
    };
    if (attribute == Attribute::max_tres_run_mins) {
      warn("is kept by slurmdbd, and never enforced",
           "Use `GrpTRESRunMins`, or a QOS's `MaxTRESRunMinsPerUser`.");
    } else if (is_root && (counts_usage || attribute == Attribute::grp_tres_run_mins)) {
      warn("is not valid for the cluster as a whole", "Set it on an account below root, or on a QOS.");
    } else if (counts_usage && lacks_usage) {
      warn("needs the usage that only priority/multifactor keeps",
           "Set `PriorityType=priority/multifactor`.");
    } else if (attribute == Attribute::usage_threshold &&
               std::ranges::count(declaration.values.names(Attribute::qos_flags),
                                  to_string(accounting::QosFlag::enforce_usage_threshold)) == 0) {
      warn("has no effect without the flag EnforceUsageThreshold", "Add it to `Flags`.");
    }
  }
}

void check_unenforced_limits(const Context& context, Report& report) {
  for_each_declaration(
      context, [&](const Declaration& declaration) { check_never_enforced(context, declaration, report); });
  const TopLevel top(context);
  if (!knows_slurm_conf(context) || !top.is_sound("AccountingStorageEnforce")) return;
  if (!context.cluster.plugins.slurmdbd) {
    if (!context.config.accounts_file || top.plugin("AccountingStorageType") != "none") return;
    report.warning({accounts_file_id, 0, 0},
                   "the cluster has no slurmdbd, so nothing in this file has any effect",
                   "Set `AccountingStorageType=accounting_storage/slurmdbd` in slurm.conf.");
    return;
  }
  check_partition_policy(context, report);
  if (!context.cluster.flags.enforce.limits)
    report_first(context, report, "limits",
                 [](const Declaration&, Attribute attribute) { return facts_of(attribute).is_limit; });
  if (!context.cluster.flags.enforce.qos) {
    report_first(context, report, "qos", [](const Declaration& declaration, Attribute attribute) {
      return attribute == Attribute::qos &&
             declaration.values.names(attribute) != accounting::NameList{std::string(accounting::normal_qos)};
    });
  }
}

}  // namespace

extern const Rule unenforced_limits_rule{
    .name = "unenforced-limits",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "Limits, QOS lists or partition settings are left without effect.",
    .explanation =
        "Limits of associations and of a QOS, a partition's too, count only when `AccountingStorageEnforce` "
        "has `limits` or `safe`. Who may use which QOS counts only with `qos`, and from 23.02 "
        "`AllowAccounts` and `DenyAccounts` only with `associations`, which each of those implies. Slurm "
        "also keeps some limits that it never enforces.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=small\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=small\n",
    .check = check_unenforced_limits,
};

}  // namespace confc::lint
