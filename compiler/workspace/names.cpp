#include "compiler/workspace/names.h"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/lint/spec_rule.h"
#include "compiler/lint/template_rules.h"
#include "compiler/source/text.h"

namespace confc::workspace {

Result<Release> release_named(std::string_view name) {
  if (const auto release = parse_release(name)) return *release;
  std::vector<std::string_view> names;
  for (const Release release : all_releases) names.push_back(to_string(release));
  return fail({.cause = fmt::format("`{}` is not a Slurm release that confc knows", name),
               .remedy = fmt::format("Use one of {}.", fmt::join(names, ", "))});
}

Result<const lint::Rule*> rule_named(std::string_view name) {
  if (const lint::Rule* rule = lint::find_rule(name)) return rule;
  if (name == lint::joined_lines_rule.name) return &lint::joined_lines_rule;
  if (lint::find_any_rule(name) != nullptr)
    return fail(fmt::format("`{}` cannot be turned off or down", name));
  std::vector<std::string_view> names;
  for (const lint::Rule* rule : lint::all_rules()) names.push_back(rule->name);
  return fail({.cause = fmt::format("there is no rule `{}`", name),
               .remedy = suggestion(name, names, "`confc explain` lists the rules.")});
}

}  // namespace confc::workspace
