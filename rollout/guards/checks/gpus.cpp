#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "compiler/model/gres.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {
namespace {

// slurmd would wait for a missing device, so those are looked for first. `--` ends them.
constexpr std::string_view device_script = R"(missing=
while [ "$1" != -- ]; do [ -e "$1" ] || missing="$missing $1"; shift; done
shift
[ -z "$missing" ] || { echo "missing:$missing"; exit 1; }
"$@")";

constexpr std::array<std::string_view, 4> gres_settings{"GresTypes", "PluginDir", "SelectType",
                                                        "SlurmdParameters"};

// A slurm.conf and a gres.conf that describe one node's generic resources and nothing else.
TrialFiles gres_excerpt(const Cluster& cluster, NodeId node) {
  const ClusterGres& gres = cluster.gres();
  const Config& config = *cluster.config;
  std::string conf = excerpt_of(cluster, gres_settings) + "NodeName=" + cluster.nodes[node].name;
  for (const std::string_view key :
       {"CPUs", "Boards", "Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore", "Gres"}) {
    if (const Setting* setting = cluster.group_of(node).settings.find(key)) {
      conf += fmt::format(" {}", config.text(setting->span()));
    }
  }
  std::string lines;
  for (const Setting& setting : config.gres.settings.all)
    lines += fmt::format("{}\n", config.text(setting.span()));
  for (const std::uint32_t line : gres.of(node).lines)
    lines += fmt::format("{}\n", config.text(gres.lines[line].record->span));
  return {conf + "\n", lines};
}

// From 23.11 `slurmd -G` loads the authentication and cgroup plugins before it looks for devices.
void add_plugin_settings(const Cluster& cluster, TrialFiles& files) {
  const Config& config = *cluster.config;
  if (cluster.plugins.auth == AuthPlugin::slurm) {
    // Otherwise it would take over the socket through which the node's commands authenticate.
    files.slurm_conf += "AuthType=auth/slurm\nCredType=cred/slurm\nAuthInfo=disable_sack\n";
  } else {
    for (const std::string_view key : {"AuthType", "AuthInfo"}) {
      if (const Setting* setting = config.slurm.settings.find(key))
        files.slurm_conf += fmt::format("{}\n", config.text(setting->span()));
    }
  }
  for (const Setting& setting : config.cgroup.settings.all)
    files.cgroup_conf += fmt::format("{}\n", config.text(setting.span()));
}

// The first of the host's nodes that has generic resources.
std::optional<NodeId> node_with_gres(const Versions& versions, const HostFacts& host) {
  for (const std::string& name : host.nodes) {
    const auto node = versions.after.find_node(name);
    if (node && !versions.after.gres().of(*node).resources.empty()) return node;
  }
  return std::nullopt;
}

// Waking the GPU driver takes seconds, so slurmd is asked only about a description that changes.
bool needs_trial(const Versions& versions, NodeId node) {
  if (versions.after.gres().of(node).find("gpu") == nullptr) return false;
  const auto old =
      versions.before ? versions.before->find_node(versions.after.nodes[node].name) : std::nullopt;
  return !old || gres_excerpt(versions.after, node) != gres_excerpt(*versions.before, *old);
}

std::vector<Op> ask_gpus(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  const Versions& versions = facts.versions;
  const auto node = node_with_gres(versions, host);
  if (!node) return {};
  const NodeGres& gres = versions.after.gres().of(*node);
  std::vector<std::string> words{"sh", "-c", std::string(device_script), "sh"};
  for (const GresResource& resource : gres.resources) {
    for (const GresDevice& device : resource.devices) {
      if (device.file.starts_with('/') && std::ranges::count(words, device.file) == 0)
        words.push_back(device.file);
    }
  }
  const std::size_t devices = words.size() - 4;
  words.emplace_back("--");
  if (needs_trial(versions, *node)) {
    const std::string& name = versions.after.nodes[*node].name;
    TrialFiles files = gres_excerpt(versions.after, *node);
    add_plugin_settings(versions.after, files);
    const Op question = trial(files, {program_of(host, slurmd), "-G", "-N", name});
    words.insert(words.end(), question.words.begin(), question.words.end());
    return {attempt(std::move(words))};
  }
  if (devices == 0) return {};
  words.insert(words.end(), {"echo", "unchanged"});
  return {attempt(std::move(words))};
}

// What is wrong by the answer to ask_gpus; empty for nothing.
std::string gpu_shortfall(const Versions& versions, NodeId node, const Answer& answer) {
  constexpr std::string_view missing = "missing: ";
  if (answer.text.starts_with(missing)) {
    return printable(
        fmt::format("gres.conf names {}, which the host lacks", trim(answer.text.substr(missing.size()))));
  }
  if (!needs_trial(versions, node)) {
    const bool sound = answer.status == 0 && answer.text == "unchanged\n";
    return sound ? "" : "cannot tell whether it has the devices of gres.conf: " + useless("sh", answer);
  }
  if (answer.status != 0) return "on the new GPU settings " + useless("slurmd -G", answer);
  if (versions.after.flags.config_overrides) return {};
  std::uint64_t found = 0;
  for (const std::string_view line : split(answer.text, "\n")) {
    const ScontrolRecord shown(line);
    if (line.find("Gres Name=gpu ") != std::string_view::npos)
      found += parse_gres_count(shown.field("Count")).value_or(0);
  }
  const std::uint64_t declared = versions.after.gres().of(node).find("gpu")->count;
  if (found >= declared) return {};
  if (answer.text.find("Gres Name=") == std::string::npos && !trim(answer.text).empty())
    return fmt::format("Gres declares {}, but {}", counted(declared, "GPU"), useless("slurmd -G", answer));
  return fmt::format("Gres declares {}, but `slurmd -G` finds {}", counted(declared, "GPU"), found);
}

void check_gpus(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.method == Method::none || plan.method == Method::accounts_only) return;
  Tally worse;
  Tally already;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    const std::span<const Answer> answers = facts.hosts[i].answers("gpus");
    if (answers.empty() || !plan.hosts[i].daemons[slurmd].should_run) continue;
    const NodeId node = *node_with_gres(facts.versions, facts.hosts[i]);
    const std::string lack = gpu_shortfall(facts.versions, node, answers[0]);
    const std::string& name = plan.after.nodes[node].name;
    if (!lack.empty()) (is_out_of_use(facts, name) ? already : worse).add(name, lack);
  }
  for (const std::string& line : worse.lines()) {
    objections.refuse(
        line, "slurmd would not start, or Slurm would drain these nodes. Check the GPU driver there.");
  }
  for (const std::string& line : already.lines()) objections.warn(line + ", so it stays out of use");
}

}  // namespace

extern const Guard gpus_guard{
    .name = "gpus",
    .override_flag = "--allow-missing-gpus",
    .override_help = "Configure GPUs or other devices that a host lacks",
    .asks_slurm = true,
    .check = check_gpus,
    .probe = ask_gpus,
};

}  // namespace confc::rollout
