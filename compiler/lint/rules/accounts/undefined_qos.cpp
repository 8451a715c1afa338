#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_undefined_qos(const Context& context, Report& report) {
  using accounting::Attribute;
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr || !declared->lists_qos) return;
  NameSuggester suggester(declared->qos, "Add a QOS line for it to accounts.cfg.");
  const auto is_defined = [&](std::string_view name) {
    return name == accounting::normal_qos || declared->find_qos(name) != nullptr;
  };
  const auto message = [](std::string_view name) {
    return fmt::format("there is no QOS `{}`", printable(name));
  };

  for_each_declaration(context, [&](const Declaration& declaration) {
    const auto require = [&](Attribute attribute, std::string_view name) {
      if (name.starts_with('+') || name.starts_with('-')) name.remove_prefix(1);
      if (!is_defined(name))
        report.error(place_of(context, declaration, attribute), {}, message(name),
                     suggester.remedy_for(name));
    };
    if (declaration.values.has(Attribute::default_qos))
      require(Attribute::default_qos, declaration.values.text(Attribute::default_qos));
    for (const Attribute attribute : {Attribute::qos, Attribute::preempt, Attribute::allowed_qos}) {
      for (const std::string& name : declaration.values.names(attribute)) require(attribute, name);
    }
  });

  if (!context.cluster.plugins.slurmdbd) return;
  for (const std::string_view key : {"QOS", "AllowQos", "DenyQos"}) {
    for (const Setting* setting : settings_in_use(context.cluster.partitions, key)) {
      for (const std::string_view name : split(setting->value)) {
        if (is_defined(to_lower(name)) || (key == "AllowQos" && iequals(name, "ALL"))) continue;
        Finding& finding = report.warning(item_span(context.config, *setting, name), message(name),
                                          suggester.remedy_for(name));
        if (key == "QOS" || context.release >= Release::v25_11) make_error(finding, stops_slurmctld);
      }
    }
  }
}

}  // namespace

extern const Rule undefined_qos_rule{
    .name = "undefined-qos",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A QOS is named, and accounts.cfg does not define it.",
    .explanation =
        "sacctmgr refuses a QOS that the database lacks. As a partition's `QOS` it stops the controller, and "
        "from 25.11 in `AllowQos` or `DenyQos` too. A file without QOS lines says nothing of which exist, "
        "and `normal` always does.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=hihg\n"
        "--- accounts.cfg\n"
        "QOS - 'high'\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=high\n"
        "--- accounts.cfg\n"
        "QOS - 'high'\n",
    .check = check_undefined_qos,
};

}  // namespace confc::lint
