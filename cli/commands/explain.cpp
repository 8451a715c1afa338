#include <algorithm>
#include <array>
#include <ostream>

#include <fmt/format.h>

#include "cli/help.h"
#include "cli/input.h"
#include "cli/render/json.h"
#include "cli/render/style.h"
#include "cli/render/table.h"
#include "compiler/diff/costs.h"
#include "compiler/lint/spec_rule.h"
#include "compiler/schema/choice.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"
#include "compiler/workspace/names.h"
#include "live/reasons.h"

namespace confc::cli {
namespace {

Json rule_json(const lint::Rule& rule) {
  return {{"rule", rule.name},       {"severity", to_string(rule.severity)},
          {"summary", rule.summary}, {"explanation", trim(rule.explanation)},
          {"bad", rule.bad},         {"good", rule.good}};
}

void list_rules(bool as_json, const Console& console) {
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows{{"RULE", "WORST", "FINDS"}};
  for (const lint::Rule* rule : lint::all_rules()) {
    json.push_back(rule_json(*rule));
    rows.push_back(
        {std::string(rule->name), std::string(to_string(rule->severity)), std::string(rule->summary)});
  }
  if (as_json) return print_json(console.out, {{"rules", json}});
  print_table(console.out, rows);
}

void explain_rule(const lint::Rule& rule, bool as_json, const Console& console) {
  if (as_json) return print_json(console.out, {{"rules", Json::array({rule_json(rule)})}});
  console.out << fmt::format("{} ({})\n{}\n{}", styled(console, Style::bold, rule.name),
                             to_string(rule.severity), wrapped(rule.summary), wrapped(rule.explanation));
  for (const auto& [title, example] : {std::pair{"Bad", rule.bad}, {"Good", rule.good}}) {
    console.out << '\n' << title << ":\n";
    for (const std::string_view line : split(example, "\n")) console.out << "    " << line << '\n';
  }
}

Json reason_json(const live::ReasonFacts& reason) {
  constexpr std::array lifts{"by_itself", "by_hand", "ended"};
  return {{"reason", reason.name},
          {"meaning", reason.meaning},
          {"remedy", reason.remedy},
          {"limit", reason.limit.empty() ? Json() : Json(reason.limit)},
          {"lifts", lifts[static_cast<std::size_t>(reason.lifts)]},
          {"releases", to_string(reason.releases)}};
}

std::string reason_text(const live::ReasonFacts& reason, const Console& console) {
  const bool has_ended = reason.lifts == live::ReasonFacts::Lifts::ended;
  std::string text = fmt::format("{} (why a job {}, Slurm {})\n{}\n{}",
                                 styled(console, Style::bold, reason.name), has_ended ? "ended" : "waits",
                                 to_string(reason.releases), wrapped(reason.meaning), wrapped(reason.remedy));
  if (!reason.limit.empty())
    text += "\n" + wrapped("`confc why JOB` tells where the limit is set, and which jobs use it up.");
  return text;
}

// Licenses, Priority and a few more are both a key and a reason.
void explain_keys(const std::vector<const Key*>& keys, const live::ReasonFacts* reason, Release release,
                  bool as_json, const Console& console) {
  Json json = Json::array();
  std::string text;
  for (const Key* key : keys) {
    std::vector<KeyFact> facts = describe(*key, release);
    if (std::string cost = diff::explain_cost(*key, release); !cost.empty())
      facts.push_back({"Change", std::move(cost)});
    json.push_back({{"key", key->name}, {"meaning", key->meaning}});
    text += fmt::format("{}{} (Slurm {})\n{}\n", text.empty() ? "" : "\n",
                        styled(console, Style::bold, key->name), to_string(release), wrapped(key->meaning));
    for (const KeyFact& fact : facts) {
      json.back()[to_lower(fact.label)] = fact.text;
      std::string lines;
      for (const std::string_view line : split(fact.text, "\n")) lines += wrapped(line, 16);
      if (!lines.empty()) text += lines.replace(2, std::min<std::size_t>(fact.label.size(), 13), fact.label);
    }
  }
  Json document{{"slurm_version", to_string(release)}, {"keys", json}};
  if (reason) {
    document["reasons"] = Json::array({reason_json(*reason)});
    text += (text.empty() ? "" : "\n") + reason_text(*reason, console);
  }
  if (as_json) return print_json(console.out, document);
  console.out << text;
}

Result<Release> release_to_explain(const Arguments& arguments) {
  if (arguments.has("--slurm-version")) return workspace::release_named(arguments.value("--slurm-version"));
  return workspace::find_project(disk(), ".").map([](const workspace::Project& project) {
    return project.release.value_or(newest_release);
  });
}

std::string advice_on_name(std::string_view word) {
  std::vector<std::string_view> names = key_names();
  std::vector<std::string_view> takers;
  const auto takes_it = [&](const Key* key) {
    return key->alias_of.empty() && find_choice(*key, word.substr(word.rfind('/') + 1)) != nullptr;
  };
  for (const std::string_view name : names) {
    if (std::ranges::any_of(find_keys(name), takes_it)) takers.push_back(name);
  }
  // A word such as `none` belongs to dozens of keys.
  if (!takers.empty() && takers.size() <= 4) return fmt::format("It is a value of {}.", either_of(takers));
  for (const lint::Rule* rule : lint::all_rules()) names.push_back(rule->name);
  for (const live::ReasonFacts& reason : live::all_reasons()) names.push_back(reason.name);
  return suggestion(word, names, "`confc explain` lists the rules.");
}

Result<Exit> run_explain(const Arguments& arguments, Console& console) {
  const bool as_json = arguments.value("--format") == "json";
  const std::string name = arguments.value("RULE|KEY|REASON");
  const auto release = release_to_explain(arguments);
  if (!release) return fail(release.error());
  if (name.empty()) {
    list_rules(as_json, console);
  } else if (const lint::Rule* rule = lint::find_any_rule(name)) {
    explain_rule(*rule, as_json, console);
  } else if (const auto keys = find_keys(name); !keys.empty() || live::find_reason(name)) {
    explain_keys(keys, live::find_reason(name), *release, as_json, console);
  } else {
    return fail({.cause = fmt::format("`{}` is neither a rule nor a key nor a job's reason", name),
                 .remedy = advice_on_name(name)});
  }
  return Exit::ok;
}

}  // namespace

extern const Command explain_command{
    .name = "explain",
    .summary = "Describe a lint rule, one of Slurm's keys, or why a job waits",
    .description =
        "For a rule, prints why it matters, with a bad and a good example. For a key, prints its meaning, "
        "values, default and releases, and what a change to it needs. For a reason that squeue "
        "gives, prints what it means and what can be done.",
    .example =
        "confc explain undefined-node\nconfc explain SelectType --slurm-version 22.05\n"
        "confc explain AssocMaxJobsLimit",
    .operands =
        [] { return std::vector<Operand>{{"RULE|KEY|REASON", "Without one, the rules are listed", false}}; },
    .options =
        [] {
          return std::vector<Option>{
              format_option(),
              {"--slurm-version", "RELEASE",
               "The Slurm release, such as 24.11. Default: that of .confc.yaml, else the newest"}};
        },
    .run = run_explain,
};

}  // namespace confc::cli
