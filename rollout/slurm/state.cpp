#include "rollout/slurm/state.h"

#include <algorithm>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// All that follows `key=`. Slurm prints free text last and unquoted, and what looks like a key there is none.
std::string_view text_after_key(std::string_view line, std::string_view key) {
  for (std::size_t space = line.find(' '); space != std::string_view::npos; space = line.find(' ')) {
    line.remove_prefix(space + 1);
    if (line.starts_with(key) && line.substr(key.size()).starts_with('=')) return line.substr(key.size() + 1);
    if (line.starts_with("Reason=") || line.starts_with("Comment=") || line.starts_with("Extra=")) break;
  }
  return {};
}

// Where Slurm has appended " [user@seconds]" to a reason, which may hold brackets of its own.
std::size_t find_reason_stamp(std::string_view text) {
  for (std::size_t open = text.find(" ["); open != std::string_view::npos; open = text.find(" [", open + 1)) {
    const std::string_view stamp = text.substr(open + 2, text.find(']', open) - open - 2);
    const std::size_t at = stamp.rfind('@');
    if (at != std::string_view::npos && stamp.find('[') == std::string_view::npos &&
        parse_decimal(stamp.substr(at + 1))) {
      return open;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::string_view Shown::field(std::string_view key) const {
  std::string_view value = text_after_key(line, key);
  value = value.substr(0, value.find(' '));
  return value == "(null)" ? std::string_view() : value;
}

bool LiveNode::has(std::string_view state) const {
  const auto words = split(field("State"), "+*~#%!$@^-");
  return std::ranges::find(words, state) != words.end();
}

std::string_view LiveNode::reason() const {
  const std::string_view text = text_after_key(line, "Reason");
  const std::size_t stamp = find_reason_stamp(text);
  return trim(text.substr(0, stamp != std::string_view::npos ? stamp : text.find(" Comment=")));
}

// 20.11 says POWER for POWERED_DOWN, and `#` for POWERING_UP.
bool LiveNode::powered_down() const {
  return has("POWERING_DOWN") || has("POWERED_DOWN") || has("POWERING_UP") || has("POWER") ||
         field("State").find('#') != std::string_view::npos;
}

bool LiveNode::dynamic() const { return has("DYNAMIC_NORM"); }

// 21.08 says DYNAMIC.
bool LiveNode::stands_in() const { return has("DYNAMIC_FUTURE") || has("DYNAMIC"); }

bool LiveNode::down() const { return has("DOWN") || has("FUTURE") || has("EXTERNAL"); }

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
         state == "SPECIAL_EXIT" || state == "EXPEDITING";
}

// When Slurm holds a job, the reason is a phrase such as "launch failed requeued held".
bool Job::stuck() const {
  return pending() && (state.ends_with("_HOLD") || state == "SPECIAL_EXIT" || icontains(reason, "held") ||
                       reason.ends_with("NeverSatisfied"));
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
