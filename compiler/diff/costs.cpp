#include "compiler/diff/costs.h"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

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

bool case_holds(std::string_view when, const Change& change, Standing standing) {
  if (when == "unused") return standing == Standing::unused;
  if (when == "ignored") return standing == Standing::ignored;
  if (when == "unknown") return standing == Standing::unknown && change.new_value;
  if (when == "first replaced") return first_item(change.old_value) != first_item(change.new_value);
  if (when == "raised") return is_less(change.old_value, change.new_value);
  if (when == "lowered") return is_less(change.new_value, change.old_value);
  return when.empty() || when == to_string(change.kind);
}

bool is_configured(std::string_view pair, const Config* config) {
  if (pair.empty()) return true;
  const std::size_t sign = pair.find('=');
  return config != nullptr && config->option(pair.substr(0, sign), pair.substr(sign + 1));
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
      break;
  }
  return std::nullopt;
}

// The subject under which a diff reports a change to the key.
std::string_view subject_of(const Key& key) {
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
  for (const CostRule& rule : cost_rules()) {
    if (covers(rule, change.area, subject, circumstances.release) &&
        case_holds(rule.when, change, circumstances.standing) && value_is(change.old_value, rule.from) &&
        value_is(change.new_value, rule.to) && is_configured(rule.with, circumstances.config) &&
        (rule.option.empty() ||
         has_option(change.old_value, rule.option) != has_option(change.new_value, rule.option))) {
      change.needs = rule.needs;
      change.may_lose_jobs = rule.may_lose_jobs;
      change.why = rule.why;
      return;
    }
  }
}

std::string explain_cost(const Key& key, Release release) {
  const auto area = area_of(key.opens.value_or(key.scope));
  std::vector<std::string> lines;
  std::set<std::string> seen;
  for (const CostRule& rule : cost_rules()) {
    if (!area || !covers(rule, *area, subject_of(key), release) || rule.when == "unknown") continue;
    if (rule.when == "ignored" && !key.ignored.contains(release)) continue;
    const std::string condition = condition_of(rule);
    if (!seen.insert(condition).second) continue;
    const std::string lead = condition.empty() && !lines.empty() ? "otherwise" : condition;
    lines.push_back(fmt::format("{}{}{}{}. {}", lead, lead.empty() ? "" : ": ", to_string(rule.needs),
                                rule.may_lose_jobs ? ", may lose jobs" : "", rule.why));
    if (condition.empty()) break;
  }
  return join(lines, "\n");
}

}  // namespace confc::diff
