#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::string_view select_key = "SelectTypeParameters";

bool is_processor_unit(std::string_view word) {
  return !iequals(word, "CR_CORE_DEFAULT_DIST_BLOCK") &&
         (istarts_with(word, "CR_CPU") || istarts_with(word, "CR_Core") || istarts_with(word, "CR_Socket"));
}

void report_several_units(const Setting& setting, std::span<const std::string_view> units, Report& report) {
  Finding& finding =
      report.error(setting.value_span, stops_both,
                   fmt::format("`{}` and `{}` cannot be combined", units[0], units[1]), "Keep one of them.");
  if (units.size() != 2 || is_processor_unit(units[0]) == is_processor_unit(units[1])) return;
  const std::string_view unit = is_processor_unit(units[0]) ? units[0] : units[1];
  std::vector<std::string> words{fmt::format("{}{}", unit, icontains(unit, "_Memory") ? "" : "_Memory")};
  finding.remedy = fmt::format("Write `{}`.", words.front());
  for (const std::string_view word : split(setting.value)) {
    if (word != units[0] && word != units[1]) words.emplace_back(word);
  }
  finding.with_fix({"write " + words.front(), {replace_value(setting, join(words))}, true});
}

void check_select_parameters(const Context& context, Report& report) {
  const TopLevel top(context);
  const Setting* setting = top.find(select_key);
  if (setting == nullptr || !top.is_sound(select_key)) return;
  std::vector<std::string_view> units = split(setting->value);
  std::erase_if(
      units, [](std::string_view word) { return !is_processor_unit(word) && !iequals(word, "CR_Memory"); });
  if (units.size() > 1) return report_several_units(*setting, units, report);

  const bool counts_processors = !units.empty() && is_processor_unit(units.front());
  const std::string_view plugin = top.plugin("SelectType");
  if (counts_processors && istarts_with(units.front(), "CR_CPU") &&
      top.has(select_key, "CR_ONE_TASK_PER_CORE")) {
    report.error(setting->value_span, stops_both,
                 fmt::format("`CR_ONE_TASK_PER_CORE` cannot be combined with `{}`", units.front()),
                 "Use `CR_Core` or `CR_Core_Memory` with it.");
  } else if (plugin == "linear" && counts_processors) {
    const bool is_default = top.lacks("SelectType");
    Finding& finding = report.error(top.where(select_key, units.front()), stops_slurmctld,
                                    fmt::format("select/linear{} hands out whole nodes, and cannot use `{}`",
                                                is_default ? ", the default SelectType," : "", units.front()),
                                    "Set `SelectType=select/cons_tres` to share nodes, or delete it.");
    if (is_default) finding.accepted_by(ReleaseSet::since(Release::v23_11));
  } else if (plugin == "cray_aries" && counts_processors && !top.mentions(select_key, "OTHER_CONS_")) {
    report.error(setting->value_span, stops_slurmctld,
                 fmt::format("select/cray_aries hands out whole nodes, and cannot use `{}`", units.front()),
                 "Add `OTHER_CONS_TRES`, or delete it.");
  } else if (plugin.starts_with("cons_") && !counts_processors &&
             (!setting->value.empty() || context.release >= Release::v24_05)) {
    Finding& finding = report.error(setting->value_span, stops_slurmctld,
                                    fmt::format("select/{} needs a unit of CPUs, cores or sockets", plugin),
                                    units.empty() ? "Add `CR_Core` or `CR_Core_Memory`."
                                                  : "Write `CR_Core_Memory` in place of `CR_Memory`.");
    if (top.lacks("SelectType")) finding.accepted_by(ReleaseSet::before(Release::v23_11));
  }
}

}  // namespace

extern const Rule select_parameters_rule{
    .name = "select-parameters",
    .summary = "SelectTypeParameters does not fit SelectType, or contradicts itself.",
    .explanation =
        "Under cons_tres and cons_res the list needs exactly one of CR_CPU, CR_Core and CR_Socket, each "
        "with or without `_Memory`. Under select/linear, which hands out whole nodes, the only unit is "
        "CR_Memory.",
    .bad =
        "SelectType=select/cons_tres\n"
        "SelectTypeParameters=CR_Core,CR_Memory\n",
    .good =
        "SelectType=select/cons_tres\n"
        "SelectTypeParameters=CR_Core_Memory\n",
    .check = check_select_parameters,
};

}  // namespace confc::lint
