#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "compiler/diff/costs.h"
#include "compiler/source/yaml.h"
#include "embedded/changes_yaml.h"

namespace confc::diff {
namespace {

// "22.05", "..23.02", "23.11.." or "21.08..23.02"
Result<ReleaseSet> read_releases(const Yaml& node) {
  const std::string_view text = node.text;
  const std::size_t dots = text.find("..");
  const std::string_view first = text.substr(0, dots);
  const std::string_view last = dots == std::string_view::npos ? text : text.substr(dots + 2);
  const auto from = first.empty() ? oldest_release : parse_release(first);
  const auto to = last.empty() ? newest_release : parse_release(last);
  if (!from || !to) return fail_at(node, "not a range of releases");
  return ReleaseSet::between(*from, *to);
}

std::optional<Victims> victims_named(std::string_view name) {
  using enum Victims;
  static constexpr std::array<std::pair<std::string_view, Victims>, 10> names{{
      {"true", any},
      {"running", running},
      {"holding GRES", gres_holders},
      {"in namespaces", in_namespaces},
      {"on dynamic nodes", on_dynamic_nodes},
      {"past their time limit", past_time_limit},
      {"past their reservation", past_reservation},
      {"past a budget", past_budget},
      {"preemptable", preemptable},
      {"beyond the count", beyond_job_count},
  }};
  const auto* found = std::ranges::find_if(names, [&](const auto& each) { return each.first == name; });
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

Result<CostRule> read_cost_rule(const Yaml& entry) {
  static constexpr std::array<std::string_view, 11> fields{
      "area", "keys", "releases", "when", "from", "to", "option", "with", "needs", "may_lose_jobs", "why"};
  static constexpr std::array<std::string_view, 12> cases{
      "",       "added",   "removed", "changed",           "raised",       "lowered", "first replaced",
      "unused", "ignored", "unknown", "preemption widens", "budgets begin"};
  static constexpr std::array all_needs{Needs::nothing, Needs::reconfigure, Needs::restart, Needs::manual};
  if (auto checked = check_keys(entry, fields); !checked) return fail(checked.error());
  const auto text = [&](std::string_view name) {
    const Yaml* field = entry.find(name);
    return field == nullptr ? std::string() : field->text;
  };
  CostRule rule{.area = text("area"),
                .when = text("when"),
                .from = text("from"),
                .to = text("to"),
                .option = text("option"),
                .with = text("with"),
                .victims = victims_named(text("may_lose_jobs")),
                .why = text("why")};
  const auto* needs =
      std::ranges::find_if(all_needs, [&](Needs each) { return to_string(each) == text("needs"); });
  if (needs != all_needs.end()) rule.needs = *needs;
  if (rule.why.empty()) return fail_at(entry, "a rule says why");
  if (!rule.needs && !text("needs").empty()) return fail_at(entry, "no such need: " + text("needs"));
  if (!rule.victims && !text("may_lose_jobs").empty())
    return fail_at(entry, "no such jobs: " + text("may_lose_jobs"));
  if (std::ranges::count(cases, rule.when) == 0) return fail_at(entry, "no such case: " + rule.when);
  if (const Yaml* keys = entry.find("keys")) {
    auto names = as_texts(*keys);
    if (!names) return fail(names.error());
    rule.keys = std::move(*names);
  }
  if (const Yaml* releases = entry.find("releases")) {
    const auto set = read_releases(*releases);
    if (!set) return fail(set.error());
    rule.releases = *set;
  }
  return rule;
}

}  // namespace

Result<std::vector<CostRule>> read_cost_rules(std::string_view yaml) {
  const auto document = parse_yaml(yaml, "changes.yaml");
  if (!document) return fail(document.error());
  const Yaml* entries = document->find("rules");
  if (entries == nullptr) return fail_at(*document, "there are no rules");
  std::vector<CostRule> rules;
  for (const Yaml& entry : entries->items) {
    auto rule = read_cost_rule(entry);
    if (!rule) return fail(rule.error());
    rules.push_back(std::move(*rule));
  }
  return rules;
}

const std::vector<CostRule>& cost_rules() {
  static const auto rules = read_cost_rules(embedded::changes_yaml);
  // The text is compiled in, so a fault in it is a fault of the build and not of any input.
  if (!rules) throw std::logic_error("changes.yaml: " + to_string(rules.error()));
  return *rules;
}

}  // namespace confc::diff
