#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::string_view use_slurmdbd =
    "Set `AccountingStorageType=accounting_storage/slurmdbd`, or delete it.";

void check_stored_resource(const Context& context, const Setting& setting, std::string_view item,
                           bool lacks_database, Report& report) {
  const std::string name = to_lower(item);
  if (std::ranges::count(split("cpu,mem,energy,node,billing,vmem,pages"), name) > 0 ||
      name.starts_with("fs/disk"))
    return;
  const Span span = item_span(context.config, setting, item);
  const std::string kind = name.substr(0, name.find('/'));
  if (kind == name || std::ranges::count(split("bb,fs,gres,ic,license"), kind) == 0) {
    const bool is_gres = context.config.option("GresTypes", name).has_value();
    report.error(
        span, stops_slurmctld, fmt::format("`{}` is not a resource that Slurm can track", item.substr(0, 80)),
        is_gres ? fmt::format("Write `gres/{}`.", name) : "Begin it with gres/, license/, fs/, ic/ or bb/.");
  } else if (name == "bb/cray" && context.release <= Release::v23_11) {
    report.error(span, stops_slurmctld, "`bb/cray` has been renamed", "Write `bb/datawarp`.");
  } else if (lacks_database) {
    report.error(span, stops_slurmctld,
                 fmt::format("`{}` cannot be tracked without slurmdbd", item.substr(0, 80)),
                 std::string(use_slurmdbd));
  }
}

void check_accounting_storage(const Context& context, Report& report) {
  const TopLevel top(context);
  const std::string_view storage = top.plugin("AccountingStorageType");
  if (storage == "mysql") {
    report.error(top.where("AccountingStorageType"), stops_both,
                 "only slurmdbd may use accounting_storage/mysql",
                 "Write `accounting_storage/slurmdbd`, and name the database in slurmdbd.conf.");
  }
  const bool lacks_database = storage == "none";
  if (const Setting* resources = top.find("AccountingStorageTRES")) {
    const std::size_t before = report.findings.size();
    for (const std::string_view item : split(resources->value)) {
      check_stored_resource(context, *resources, item, lacks_database && report.findings.size() == before,
                            report);
    }
  }
  if (!lacks_database) return;
  if (!top.value("AccountingStorageEnforce").empty() && top.is_sound("AccountingStorageEnforce")) {
    report.warning(top.where("AccountingStorageEnforce"), "nothing is enforced without slurmdbd",
                   std::string(use_slurmdbd));
  }
  if (top.plugin("PreemptType") == "qos") {
    report.warning(top.where("PreemptType"), "there is no QOS without slurmdbd, so nothing is preempted",
                   "Set `AccountingStorageType=accounting_storage/slurmdbd`, or use preempt/partition_prio.");
  }
}

}  // namespace

extern const Rule accounting_storage_rule{
    .name = "accounting-storage",
    .summary = "An accounting setting needs slurmdbd.",
    .explanation =
        "The controller reaches the database only through slurmdbd. Without it, limits are not enforced, "
        "and resources other than the built-in ones cannot be tracked.",
    .bad = "AccountingStorageTRES=gres/gpu\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageTRES=gres/gpu\n",
    .check = check_accounting_storage,
};

}  // namespace confc::lint
