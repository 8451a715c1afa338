#include "tests/rollout/fake/slurm.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "tests/support/cluster.h"

namespace confc::test {

const Cluster& parsed(const std::string& text) {
  static std::map<std::string, Cluster> clusters;
  const auto found = clusters.find(text);
  if (found != clusters.end()) return found->second;
  return clusters.emplace(text, cluster_of_files({{"slurm.conf", text}}, Release::v22_05)).first->second;
}

void FakeSlurm::load(const std::string& text) {
  conf = text;
  boot_time = time;
  requeues_asked = 0;
  const Cluster& cluster = parsed(text);
  std::erase_if(nodes,
                [&](const auto& node) { return !node.second.dynamic && !cluster.find_node(node.first); });
  for (const confc::Node& node : cluster.nodes)
    nodes.try_emplace(node.name, Node{.powered_down = node.state == NodeState::cloud});
  for (auto& [name, node] : nodes) node.registered = false;
  partitions.clear();
  for (const Partition& partition : cluster.partitions)
    partitions[partition.name] = to_string(partition.state);
  for (FakeJob& job : jobs) {
    const auto gone = [&](const std::string& list) {
      return std::ranges::any_of(live::names_in(list),
                                 [&](const std::string& name) { return !nodes.contains(name); });
    };
    if (!job.running() && !job.pending()) continue;
    if (gone(job.nodes) || gone(job.required_nodes) || !partitions.contains(job.partitions.front()))
      job.state = "NODE_FAIL";
  }
}

void FakeSlurm::register_node(const std::string& name, std::uint64_t memory, int start_time) {
  if (!nodes.contains(name)) return;
  Node& node = nodes[name];
  const auto id = parsed(conf).find_node(name);
  node.registered = true;
  node.start_time = start_time;
  node.invalid = id && parsed(conf).group_of(*id).real_memory > memory;
  if (node.invalid) node.drain_reason = "Low RealMemory";
}

bool FakeSlurm::is_open(const std::string& name) const {
  const auto node = nodes.find(name);
  if (node == nodes.end() || !node->second.registered || node->second.down ||
      !node->second.drain_reason.empty())
    return false;
  return std::ranges::none_of(holds, [&](const auto& hold) {
    return hold.second == "ALL" || std::ranges::count(live::names_in(hold.second), name) != 0;
  });
}

bool FakeSlurm::is_busy(const std::string& node) const {
  return std::ranges::any_of(jobs, [&](const FakeJob& job) {
    return job.running() && (job.nodes == node || (job.nodes.find_first_of(",[") != std::string::npos &&
                                                   std::ranges::count(live::names_in(job.nodes), node) != 0));
  });
}

void FakeSlurm::lose_node(const std::string& node) {
  for (FakeJob& job : jobs) {
    if (job.running() && std::ranges::count(live::names_in(job.nodes), node) != 0) job.state = "NODE_FAIL";
  }
}

remote::Answer FakeSlurm::reserve(const std::vector<std::string>& words) {
  const auto value = [](const std::string& word) { return word.substr(word.find('=') + 1); };
  if (words[1] == "delete") return {holds.erase(value(words[2])) == 0 ? 1 : 0};
  return {holds.emplace(value(words[3]), value(words.back())).second ? 0 : 1};
}

std::string FakeSlurm::show_nodes() const {
  std::string text;
  for (const auto& [name, node] : nodes) {
    std::string state = node.down                                              ? "DOWN"
                        : node.registered || node.dynamic || node.powered_down ? "IDLE"
                                                                               : "UNKNOWN";
    if (state == "IDLE" && is_busy(name)) state = "ALLOCATED";
    if (!node.drain_reason.empty()) state += "+DRAIN";
    if (node.dynamic) state += "+DYNAMIC_NORM";
    if (node.invalid) state += "+INVALID_REG";
    if (node.powering_up) state += "+CLOUD+POWERING_UP";
    if (node.powered_down) state += "+CLOUD+POWERED_DOWN";
    const auto id = parsed(conf).find_node(name);
    const NodeGroup group = id ? parsed(conf).group_of(*id) : NodeGroup{};
    text += fmt::format(
        "NodeName={0} CoresPerSocket={1} CPUTot={2} Gres=(null) NodeAddr={0} NodeHostName={0} RealMemory={3} "
        "State={4} "
        "ThreadsPerCore={5} SlurmdStartTime={6}{7}\n",
        name, group.cores_per_socket, group.cpus, group.real_memory, state, group.threads_per_core,
        node.registered ? std::to_string(node.start_time) : "None",
        node.drain_reason.empty() ? "" : " Reason=" + node.drain_reason + " [root@1]");
  }
  return text;
}

std::string FakeSlurm::show_partitions() const {
  std::string text;
  for (const auto& [name, state] : partitions) {
    const Partition* partition = parsed(conf).find_partition(name);
    text += fmt::format("PartitionName={} MaxTime={} Nodes={} State={}\n", name,
                        format_minutes(partition != nullptr ? partition->max_time : unlimited),
                        partition != nullptr ? parsed(conf).fold(partition->nodes) : "(null)", state);
  }
  return text;
}

std::string FakeSlurm::queue(const std::string& format) const {
  std::string text;
  std::vector<FakeJob> rows{{.id = "JOBID"}};
  rows.insert(rows.end(), jobs.begin(), jobs.end());
  for (const FakeJob& job : rows) {
    const std::map<char, std::string> cells{{'A', job.id},
                                            {'i', job.id},
                                            {'u', job.user},
                                            {'j', job.name},
                                            {'T', job.state},
                                            {'r', job.reason},
                                            {'P', join(job.partitions)},
                                            {'N', job.nodes},
                                            {'n', job.required_nodes},
                                            {'x', job.excluded_nodes},
                                            {'v', job.reservation},
                                            {'a', job.account},
                                            {'q', job.qos},
                                            {'W', job.licenses},
                                            {'V', std::to_string(job.submit_time)},
                                            {'S', std::to_string(job.start_time)},
                                            {'e', std::to_string(job.end_time)},
                                            {'l', job.time_limit}};
    for (std::size_t i = 0; i < format.size(); ++i)
      text += format[i] == '%' ? cells.at(format[++i]) : std::string(1, format[i]);
    text += '\n';
  }
  return text;
}

remote::Answer FakeSlurm::update(const std::vector<std::string>& words) {
  const auto value = [&](std::size_t i) { return words[i].substr(words[i].find('=') + 1); };
  updates.push_back(words[2] + " " + words[3]);
  if (words[2].starts_with("PartitionName=")) {
    if (!partitions.contains(value(2))) return {1, "Invalid partition name specified"};
    partitions[value(2)] = value(3);
    return {};
  }
  for (const std::string& name : live::names_in(value(2))) {
    if (!nodes.contains(name)) return {1, "Invalid node name specified"};
    if (nodes[name].invalid && value(3) != "DRAIN") return {1, "Invalid node state specified"};
    if (nodes[name].powering_up && value(3) == "DRAIN") lose_node(name);
    if (value(3) == "RESUME") nodes[name].down = false;
    nodes[name].drain_reason = value(3) == "DRAIN" ? value(4) : "";
  }
  return {};
}

remote::Answer FakeSlurm::command(const std::vector<std::string>& words, const std::string& on_disk) {
  if (words.back() == "--format=%A") return {};
  if (words.back() == "--format=%A %u") return {0, "1 alice\n"};
  if (words.back().starts_with("--format=")) return {0, queue(words.back().substr(9))};
  if (words.back().starts_with("--Format=")) {
    std::string header = "JOBID";
    for (const std::string_view column : split(words.back())) header += column.substr(column.find(':') + 1);
    return {0, header + "\n"};
  }
  if (words.back() == "reservations") {
    std::string text = reservations;
    for (const auto& [name, list] : holds) text += fmt::format("ReservationName={} Nodes={}\n", name, list);
    return {0, text};
  }
  if (words[1] == "release") {
    jobs.at(std::stoul(words[2]) - 1).reason = "None";
    return {};
  }
  if (words[1] == "create" || words[1] == "delete") return reserve(words);
  if (words.size() == 5 && words[3] == "job")
    return {0, fmt::format("JobId={} {}\n", words[4], jobs.at(std::stoul(words[4]) - 1).details)};
  if (words[1] == "update") return update(words);
  if (words.back() == "nodes") return {0, show_nodes()};
  if (words.back() == "partitions") return {0, show_partitions()};
  if (words.back() != "config") return {};
  std::string text = fmt::format("Configuration data as of {}\nHASH_VAL = {}\n", time,
                                 on_disk == conf ? "Match" : "Different Ours=0x1 Slurmctld=0x2");
  for (const char* key : {"ClusterName", "StateSaveLocation", "SelectType"}) {
    text += fmt::format("{} = {}\n", key, parsed(conf).config->value(key));
  }
  text += fmt::format("BOOT_TIME = {}\n", boot_time);
  for (const auto& [key, value] : settings) text += fmt::format("{} = {}\n", key, value);
  return {0, text};
}

}  // namespace confc::test
