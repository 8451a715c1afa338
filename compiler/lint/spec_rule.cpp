#include "compiler/lint/spec_rule.h"

#include "compiler/lint/template_rules.h"

namespace confc::lint {

const Rule invalid_spec_rule{
    .name = "invalid-spec",
    .summary = "A spec does not compile.",
    .explanation =
        "It is not YAML, has an unknown key or a value of the wrong kind, names something that it does not "
        "define, or contradicts itself. The other rules run once it compiles. This rule cannot be turned "
        "off.",
    .bad = "version: 1\nnode_sets:\n  n[1-4]: {memroy: 64GiB}\n",
    .good = "version: 1\nnode_sets:\n  n[1-4]: {memory: 64GiB}\n",
};

const Rule* find_any_rule(std::string_view name) {
  for (const Rule* rule : {&invalid_spec_rule, &invalid_template_rule, &joined_lines_rule}) {
    if (rule->name == name) return rule;
  }
  return find_rule(name);
}

}  // namespace confc::lint
