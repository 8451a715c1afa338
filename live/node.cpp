#include "live/node.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

// 20.11 says POWER for POWERED_DOWN, and 21.08 DYNAMIC for DYNAMIC_FUTURE.
constexpr std::array<std::pair<std::string_view, bool NodeFlags::*>, 20> state_words{{
    {"UNKNOWN", &NodeFlags::unknown},
    {"ALLOCATED", &NodeFlags::busy},
    {"ALLOCATED", &NodeFlags::full},
    {"MIXED", &NodeFlags::busy},
    {"DOWN", &NodeFlags::down},
    {"FUTURE", &NodeFlags::future},
    {"EXTERNAL", &NodeFlags::external},
    {"DRAIN", &NodeFlags::drain},
    {"FAIL", &NodeFlags::drain},
    {"NOT_RESPONDING", &NodeFlags::not_responding},
    {"INVALID_REG", &NodeFlags::invalid_registration},
    {"CLOUD", &NodeFlags::cloud},
    {"POWER", &NodeFlags::powered_down},
    {"POWERED_DOWN", &NodeFlags::powered_down},
    {"POWERING_DOWN", &NodeFlags::powered_down},
    {"POWERING_UP", &NodeFlags::powering_up},
    {"REBOOT_ISSUED", &NodeFlags::rebooting},
    {"DYNAMIC_NORM", &NodeFlags::dynamic},
    {"DYNAMIC_FUTURE", &NodeFlags::stands_in},
    {"DYNAMIC", &NodeFlags::stands_in},
}};

// Slurm appends " [user@seconds]" to a reason, which may hold brackets of its own.
void read_reason(std::string_view text, LiveNode& node) {
  constexpr std::string_view key = "Reason=";
  if (!text.starts_with(key)) return;
  text.remove_prefix(key.size());
  std::size_t end = text.find(" Comment=");
  for (std::size_t open = text.find(" ["); open != std::string_view::npos; open = text.find(" [", open + 1)) {
    const std::string_view stamp = text.substr(open + 2, text.find(']', open) - open - 2);
    const std::size_t at = stamp.rfind('@');
    if (at == std::string_view::npos || stamp.find('[') != std::string_view::npos ||
        !parse_decimal(stamp.substr(at + 1)))
      continue;
    node.reason_by = stamp.substr(0, at);
    end = open;
    break;
  }
  node.reason = trim(text.substr(0, end));
}

// "gpu:a100:2(IDX:0,3),shard:0(0/4,0/4)"
bool any_gres_used(std::string_view list) {
  std::string counts;
  bool bracketed = false;
  for (const char c : list) {
    if (!bracketed && c != '(') counts += c;
    bracketed = c == '(' || (bracketed && c != ')');
  }
  return !std::ranges::all_of(split(counts), [](std::string_view item) { return item.ends_with(":0"); });
}

std::string hardware_of(const ScontrolRecord& record) {
  std::string text;
  for (const std::string_view key : {"Sockets", "CoresPerSocket", "TmpDisk", "MemSpecLimit",
                                     record.has("CPUSpecList") ? "CPUSpecList" : "CoreSpecCount"}) {
    const std::string_view value = record.field(key);
    if (value.empty() || (value == "0" && key != "CPUSpecList")) continue;
    text.append(text.empty() ? "" : " ").append(key).append("=").append(value);
  }
  return text;
}

LiveNode node_of(const ScontrolRecord& record) {
  LiveNode node{.name = record.name(),
                .hostname = std::string(record.field("NodeHostName")),
                .address = std::string(record.field("NodeAddr")),
                .version = std::string(record.field("Version")),
                .state = read_node_flags(record.field("State")),
                .state_name = std::string(record.field("State")),
                .slurmd_started = record.number("SlurmdStartTime"),
                .cpus = record.number("CPUTot"),
                .threads_per_core = record.number("ThreadsPerCore"),
                .real_memory = record.number("RealMemory"),
                .weight = record.number("Weight"),
                .gres = std::string(record.field("Gres")),
                .gres_in_use = !record.has("GresUsed") || any_gres_used(record.field("GresUsed")),
                .gres_used = std::string(record.field("GresUsed")),
                .cpus_used = record.number("CPUAlloc").value_or(0),
                .memory_used = record.number("AllocMem").value_or(0),
                .hardware = hardware_of(record)};
  if (record.has("AvailableFeatures")) {
    const auto features = split(record.field("AvailableFeatures"));
    node.features.emplace(features.begin(), features.end());
  }
  read_reason(record.free_text(), node);
  return node;
}

}  // namespace

NodeFlags read_node_flags(std::string_view text) {
  // Older releases append a sign, as sinfo does.
  NodeFlags flags{.not_responding = text.find('*') != std::string_view::npos,
                  .powering_up = text.find('#') != std::string_view::npos};
  for (const std::string_view word : split(text, "+*~#%!$@^-")) {
    for (const auto& [name, flag] : state_words) flags.*flag = flags.*flag || word == name;
  }
  return flags;
}

bool LiveNode::rejected() const {
  if (state.invalid_registration) return true;
  // Only the controller's own phrases count: a health script may well say "Low disk space".
  constexpr std::array phrases{"Low RealMemory", "Low CPUs", "Low socket*core", "Low TmpDisk",
                               "CoreSpec differ"};
  const bool about_gres = reason.starts_with("gres/") && (icontains(reason, " count too low") ||
                                                          icontains(reason, " count reported lower") ||
                                                          icontains(reason, " changed and jobs are using"));
  return (state.drain || down()) && (about_gres || std::ranges::any_of(phrases, [&](std::string_view phrase) {
                                       return reason.starts_with(phrase);
                                     }));
}

Result<std::vector<LiveNode>> read_nodes(std::string_view text) {
  std::vector<LiveNode> nodes;
  const auto read = read_records(text, "NodeName", "State",
                                 [&](const ScontrolRecord& record) { nodes.push_back(node_of(record)); });
  if (!read) return fail(read.error());
  return nodes;
}

}  // namespace confc::live
