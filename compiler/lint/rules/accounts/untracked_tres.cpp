#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool can_be_tres(std::string_view name) {
  const std::size_t slash = name.find('/');
  return slash != std::string_view::npos && slash + 1 < name.size() &&
         std::ranges::count(split("bb,fs,gres,ic,license"), name.substr(0, slash)) > 0;
}

void check_tres_name(const Context& context, const Declaration& declaration, accounting::Attribute attribute,
                     const std::string& name, Report& report) {
  if (is_tracked_tres(context, name)) return;
  if (!can_be_tres(name)) {
    const bool is_gres = name.starts_with("gpu") || context.config.option("GresTypes", name).has_value();
    report.error(place_of(context, declaration, attribute), {},
                 fmt::format("`{}` is not a TRES", printable(name)),
                 is_gres ? fmt::format("Write `gres/{}`.", printable(name))
                         : suggestion(name, {"cpu", "mem", "node", "billing"},
                                      "Use cpu, mem, node, billing, or a name such as gres/gpu."));
    return;
  }
  // A reservation holds licenses and burst buffers whether they are tracked or not.
  if (!knows_slurm_conf(context) ||
      (declaration.entity == accounting::Entity::reservation && !name.starts_with("gres/")))
    return;
  report.warning(place_of(context, declaration, attribute),
                 fmt::format("`{}` is not tracked, so Slurm refuses or ignores it here", printable(name)),
                 fmt::format("Add `{}` to `AccountingStorageTRES` in slurm.conf.", printable(name)));
}

void check_untracked_tres(const Context& context, Report& report) {
  for_each_declaration(context, [&](const Declaration& declaration) {
    for (const auto& [attribute, value] : declaration.values) {
      const auto* amounts = std::get_if<accounting::TresAmounts>(&value);
      if (amounts == nullptr) continue;
      for (const accounting::TresAmount& amount : *amounts)
        check_tres_name(context, declaration, attribute, amount.name, report);
    }
  });
}

}  // namespace

extern const Rule untracked_tres_rule{
    .name = "untracked-tres",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A limit or a reservation names a TRES that Slurm does not track.",
    .explanation =
        "sacctmgr takes a limit only on a TRES that a controller has told the database of: the built-in "
        "ones, and those of `AccountingStorageTRES`. A name that cannot be a TRES is an error. One that is "
        "only not listed is a warning, since the database may know it from earlier.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'high':MaxTRESPerUser=gres/gpu=2\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "AccountingStorageTRES=gres/gpu\n"
        "--- accounts.cfg\n"
        "QOS - 'high':MaxTRESPerUser=gres/gpu=2\n",
    .check = check_untracked_tres,
};

}  // namespace confc::lint
