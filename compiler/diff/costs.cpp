#include "compiler/diff/costs.h"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "compiler/schema/describe.h"
#include "compiler/schema/key.h"
#include "compiler/schema/value.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

bool covers(const CostRule& rule, Change::Area area, std::string_view subject, Release release) {
  return rule.releases.contains(release) && (rule.area.empty() || rule.area == to_string(area)) &&
         (rule.keys.empty() || std::ranges::count(rule.keys, subject) != 0);
}

bool has_option(const std::optional<std::string>& list, std::string_view option) {
  const std::string text = list.value_or("");
  return std::ranges::any_of(split(text), [&](std::string_view item) { return iequals(item, option); });
}

// With or without the kind before a plugin's name.
bool value_is(const std::optional<std::string>& value, std::string_view wanted) {
  return wanted.empty() || (value && iequals(std::string_view(*value).substr(value->rfind('/') + 1), wanted));
}

bool is_less(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  const auto size = [](const std::optional<std::string>& text) {
    if (!text) return std::optional<std::uint64_t>();
    return text->find_first_of(":-") == std::string::npos ? parse_number(*text) : parse_minutes(*text);
  };
  return size(a) && size(b) && *size(a) < *size(b);
}

std::string first_item(const std::optional<std::string>& list) {
  return list ? list->substr(0, list->find(',')) : "";
}

bool is_lowered(const Change& change) {
  if (change.subject != "Licenses") return is_less(change.new_value, change.old_value);
  return !lowered_licenses(change.old_value.value_or(""), change.new_value.value_or("")).empty();
}

bool grants_preemption(const Change& change, std::span<const PreemptionRight> rights) {
  return std::ranges::any_of(rights, [&](const PreemptionRight& right) {
    return change.partition.empty() || change.partition == right.preemptor ||
           change.partition == right.victim;
  });
}

// Either the cluster begins to enforce them, or a partition gets a QOS that may have some.
bool brings_budgets(const Change& change, const Circumstances& circumstances) {
  if (circumstances.after == nullptr || !ends_jobs_over_budget(*circumstances.after)) return false;
  return change.partition.empty() ? !ends_jobs_over_budget(*circumstances.before)
                                  : change.new_value.has_value();
}

bool case_holds(std::string_view when, const Change& change, const Circumstances& circumstances) {
  if (when == "unused") return circumstances.standing == Standing::unused;
  if (when == "ignored") return circumstances.standing == Standing::ignored;
  if (when == "unknown") return circumstances.standing == Standing::unknown && change.new_value;
  if (when == "first replaced") return first_item(change.old_value) != first_item(change.new_value);
  if (when == "raised") return is_less(change.old_value, change.new_value);
  if (when == "lowered") return is_lowered(change);
  if (when == "preemption widens") return grants_preemption(change, circumstances.new_rights);
  if (when == "budgets begin") return brings_budgets(change, circumstances);
  return when.empty() || when == to_string(change.kind);
}

bool is_configured(std::string_view pair, const Cluster* cluster) {
  if (pair.empty()) return true;
  const std::size_t sign = pair.find('=');
  return cluster != nullptr && cluster->config->option(pair.substr(0, sign), pair.substr(sign + 1));
}

bool conditions_hold(const CostRule& rule, const Change& change, const Circumstances& circumstances) {
  return case_holds(rule.when, change, circumstances) && value_is(change.old_value, rule.from) &&
         value_is(change.new_value, rule.to) && is_configured(rule.with, circumstances.after) &&
         (rule.option.empty() ||
          has_option(change.old_value, rule.option) != has_option(change.new_value, rule.option));
}

std::optional<Change::Area> area_of(Scope scope) {
  switch (scope) {
    case Scope::slurm:
    case Scope::frontend:
    case Scope::power_action:
      return Change::Area::setting;
    case Scope::node:
    case Scope::down_nodes:
      return Change::Area::node;
    case Scope::partition:
    case Scope::node_set:
      return Change::Area::partition;
    case Scope::gres:
    case Scope::gres_line:
      return Change::Area::gres;
    case Scope::topology:
    case Scope::switch_line:
    case Scope::block:
    case Scope::ring:
      return Change::Area::topology;
    case Scope::cgroup:
      return Change::Area::cgroup;
    case Scope::slurmdbd:
      return std::nullopt;
    default:
      return Change::Area::file;
  }
}

// The subject under which a diff reports a change to the key.
std::string_view subject_of(const Key& key) {
  if (area_of(key.scope) == Change::Area::file) return file_name(key.scope);
  if (key.name == "ControlMachine" || key.name == "ControlAddr" || key.name == "BackupController" ||
      key.name == "BackupAddr") {
    return "SlurmctldHost";
  }
  if (key.name == "SocketsPerBoard") return "Sockets";
  if (key.name == "DownNodes") return "State";
  if (key.name == "NodeSet" || key.scope == Scope::node_set) return "Nodes";
  if (key.name == "CPUs" && key.scope == Scope::gres_line) return "Cores";
  return key.alias_of.empty() ? key.name : key.alias_of;
}

std::string condition_of(const CostRule& rule) {
  std::vector<std::string> parts;
  if (!rule.when.empty() && rule.when != "ignored") parts.push_back("when " + rule.when);
  if (!rule.from.empty()) parts.push_back("from " + rule.from);
  if (!rule.to.empty()) parts.push_back("to " + rule.to);
  if (!rule.option.empty()) parts.push_back("for " + rule.option);
  if (!rule.with.empty()) parts.push_back("with " + rule.with);
  return join(parts, " ");
}

}  // namespace

void assign_cost(Change& change, const Circumstances& circumstances) {
  const std::string subject =
      change.area == Change::Area::file ? file_name_of(change.subject) : change.subject;
  std::string warning;
  for (const CostRule& rule : cost_rules()) {
    if (!covers(rule, change.area, subject, circumstances.release) ||
        !conditions_hold(rule, change, circumstances))
      continue;
    if (rule.victims) {
      change.may_lose_jobs = true;
      change.victims = *rule.victims;
    }
    if (!rule.needs) {
      warning = " " + rule.why;
      continue;
    }
    change.needs = *rule.needs;
    change.why = rule.why + warning;
    return;
  }
}

std::string explain_cost(const Key& key, Release release) {
  const auto area = area_of(key.opens.value_or(key.scope));
  std::vector<std::string> lines;
  std::vector<std::string> warnings;
  std::set<std::string> seen;
  for (const CostRule& rule : cost_rules()) {
    if (!area || !covers(rule, *area, subject_of(key), release) || rule.when == "unknown") continue;
    if (rule.when == "unused" && *area == Change::Area::file) continue;
    if (rule.when == "ignored" && !key.ignored.contains(release)) continue;
    const std::string condition = condition_of(rule);
    if (!rule.needs) {
      warnings.push_back(fmt::format("{}: {}{}", condition, rule.victims ? "may lose jobs. " : "", rule.why));
      continue;
    }
    if (!seen.insert(condition).second) continue;
    const std::string lead = condition.empty() && !lines.empty() ? "otherwise" : condition;
    lines.push_back(fmt::format("{}{}{}{}. {}", lead, lead.empty() ? "" : ": ", to_string(*rule.needs),
                                rule.victims ? ", may lose jobs" : "", rule.why));
    if (condition.empty()) break;
  }
  lines.insert(lines.end(), warnings.begin(), warnings.end());
  return join(lines, "\n");
}

}  // namespace confc::diff
