#include "rollout/slurm/state.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::rollout {

std::string_view Shown::field(std::string_view key) const {
  const std::size_t found = line.find(fmt::format(" {}=", key));
  if (found == std::string::npos) return {};
  std::string_view value = std::string_view(line).substr(found + key.size() + 2);
  value = value.substr(0, value.find(' '));
  return value == "(null)" ? std::string_view() : value;
}

bool LiveNode::has(std::string_view state) const {
  const auto words = split(field("State"), "+*~#%!$@^-");
  return std::ranges::find(words, state) != words.end();
}

std::string_view LiveNode::reason() const {
  constexpr std::string_view key = " Reason=";
  const std::size_t found = line.find(key);
  if (found == std::string::npos) return {};
  const std::string_view text = std::string_view(line).substr(found + key.size());
  return trim(text.substr(0, text.find(" [")));
}

bool LiveNode::powered_down() const {
  return has("POWER") || has("POWERED_DOWN") || has("POWERING_DOWN") || has("POWERING_UP");
}

bool LiveNode::dynamic() const { return has("DYNAMIC_NORM"); }

bool LiveNode::down() const { return has("DOWN") || has("FUTURE"); }

bool LiveNode::responding() const {
  return !has("UNKNOWN") && !has("NOT_RESPONDING") && field("State").find('*') == std::string_view::npos;
}

bool LiveNode::drained() const { return has("DRAIN") || has("FAIL"); }

bool LiveNode::drained_by_us() const { return drained() && reason().starts_with(drain_reason); }

bool LiveNode::drained_by_hand() const { return drained() && !drained_by_us() && !rejected(); }

bool LiveNode::rejected() const {
  if (has("INVALID_REG")) return true;
  const std::string_view why = reason();
  return (drained() || down()) &&
         (why.starts_with("Low ") || why.starts_with("gres/") || icontains(why, "CoreSpec differ"));
}

bool Job::running() const {
  return state == "RUNNING" || state == "SUSPENDED" || state == "CONFIGURING" || state == "STOPPED" ||
         state == "SIGNALING" || state == "RESIZING";
}

bool Job::pending() const {
  return state == "PENDING" || state.starts_with("REQUEUE") || state == "RESV_DEL_HOLD" ||
         state == "SPECIAL_EXIT";
}

const LiveNode* SlurmState::node(std::string_view name) const {
  const auto found = nodes.find(name);
  return found == nodes.end() ? nullptr : &found->second;
}

const Shown* SlurmState::partition(std::string_view name) const {
  const auto found = std::ranges::find(partitions, name, &Shown::name);
  return found == partitions.end() ? nullptr : &*found;
}

std::string_view SlurmState::setting(std::string_view name) const {
  const auto found = settings.find(to_lower(name));
  return found == settings.end() || found->second == "(null)" ? std::string_view() : found->second;
}

std::vector<std::string> names_in(std::string_view list) {
  if (list.empty()) return {};
  return expand_hosts(list).value_or(std::vector<std::string>{});
}

}  // namespace confc::rollout
