#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_undefined_account(const Context& context, Report& report) {
  using accounting::Attribute;
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr || declared->associations.empty()) return;
  NameSuggester suggester(declared->accounts, "Add it to accounts.cfg, or take it out here.");
  const auto is_defined = [&](std::string_view name) { return declared->find_association(name) != nullptr; };

  for_each_declaration(context, [&](const Declaration& declaration) {
    for (const Attribute attribute : {Attribute::coordinator, Attribute::accounts}) {
      for (std::string_view name : declaration.values.names(attribute)) {
        if (name.starts_with('-')) name.remove_prefix(1);
        if (is_defined(name)) continue;
        report.warning(place_of(context, declaration, attribute),
                       fmt::format("there is no account `{}`", printable(name)), suggester.remedy_for(name));
      }
    }
  });
  for (const std::string_view key : {"AllowAccounts", "DenyAccounts"}) {
    for (const Setting* setting : settings_in_use(context.cluster.partitions, key)) {
      for (const std::string_view name : split(setting->value)) {
        if (is_defined(to_lower(name)) || (key == "AllowAccounts" && iequals(name, "ALL"))) continue;
        report.warning(item_span(context.config, *setting, name),
                       fmt::format("there is no account `{}`, so it {} nobody", printable(name),
                                   key == "AllowAccounts" ? "admits" : "keeps out"),
                       suggester.remedy_for(name));
      }
    }
  }
}

}  // namespace

extern const Rule undefined_account_rule{
    .name = "undefined-account",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "An account is named, and accounts.cfg does not define it.",
    .explanation =
        "Slurm takes a misspelt name in `AllowAccounts` without a word, and the group that was meant is "
        "locked out. It is a warning, since another tool may add accounts to the database; `plan` asks the "
        "database itself.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES AllowAccounts=phisics\n"
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics'\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES AllowAccounts=physics\n"
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics'\n",
    .check = check_undefined_account,
};

}  // namespace confc::lint
