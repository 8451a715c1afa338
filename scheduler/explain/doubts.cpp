#include "scheduler/explain/doubts.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/model/topology.h"
#include "compiler/source/text.h"
#include "scheduler/select/topology.h"

namespace confc {
namespace {

void add_doubt(Doubts& doubts, std::string doubt) {
  if (std::ranges::find(doubts, doubt) == doubts.end()) doubts.push_back(std::move(doubt));
}

bool has_gres_and_mincpus(const Resources& asked) {
  return !asked.gres.empty() && asked.min_cpus_per_node > asked.cpus_per_task;
}

bool has_several_sizes(const Cluster& cluster, const Partition& partition) {
  return std::ranges::any_of(partition.nodes, [&](NodeId node) {
    return cluster.group_of(node).cpus != cluster.group_of(*partition.nodes.begin()).cpus;
  });
}

Doubts doubts_in(const Cluster& cluster, const Partition& partition,
                 const std::vector<bool>& restricts_cores) {
  Doubts doubts;
  if (const std::string topology = unmodelled_topology(cluster, partition); !topology.empty())
    doubts.push_back(topology + " is not modelled");
  if (std::ranges::any_of(partition.nodes, [&](NodeId node) { return restricts_cores[node]; }))
    doubts.emplace_back("RestrictedCoresPerGPU is not modelled");
  if (const std::string_view hosts = partition.settings.text("AllocNodes");
      !hosts.empty() && !iequals(hosts, "ALL"))
    doubts.push_back(fmt::format("it is rejected unless it is submitted on {}, as AllocNodes says", hosts));
  const auto reserves_cores = [&](NodeId node) {
    const auto& settings = cluster.group_of(node).settings;
    return settings.number("CoreSpecCount").value_or(0) > 0 || settings.find("CpuSpecList") != nullptr;
  };
  const auto splits_sockets = [&](const Partition& other) {
    return other.resources.unit != ConsumableUnit::socket && other.nodes.intersects(partition.nodes);
  };
  if (partition.resources.unit != ConsumableUnit::socket) return doubts;
  if (std::ranges::any_of(partition.nodes, reserves_cores))
    doubts.emplace_back("under CR_Socket, Slurm may also give out a socket that has reserved cores");
  if (std::ranges::any_of(cluster.partitions, splits_sockets))
    doubts.emplace_back("under CR_Socket, Slurm may also give it cores that a job of another partition has");
  return doubts;
}

}  // namespace

std::string unmodelled_topology(const Cluster& cluster, const Partition& partition) {
  const ClusterTopology& topologies = cluster.topology();
  const Topology& topology = topologies.of(partition);
  if (topology.kind == Topology::Kind::tree && cluster.config->option("TopologyParam", "Dragonfly"))
    return "TopologyParam=Dragonfly";
  const bool is_followed = topology.kind != Topology::Kind::flat && scheduling::model_of(topology.kind);
  if (is_followed) return {};
  if (topologies.from_yaml) {
    if (topology.kind == Topology::Kind::flat) return {};
    return fmt::format("the {} topology `{}` in topology.yaml", unit_noun(topology.kind), topology.name);
  }
  if (cluster.plugins.topology == TopologyPlugin::flat) return {};
  return fmt::format("TopologyPlugin={}", cluster.config->value("TopologyPlugin"));
}

DoubtFinder::DoubtFinder(const Cluster& cluster) : cluster_(cluster) {
  const Config& config = *cluster.config;
  for (const auto& [key, is_set] : {std::pair{"JobSubmitPlugins", !cluster.plugins.job_submit.empty()},
                                    {"CliFilterPlugins", !cluster.plugins.cli_filter.empty()}}) {
    if (is_set) of_every_job_.push_back(fmt::format("{}={} may change or reject it", key, config.value(key)));
  }
  for (const auto& [key, item] : {std::pair{"SchedulerParameters", "extra_constraints"},
                                  {"SlurmctldParameters", "max_powered_nodes"}}) {
    if (config.option(key, item)) of_every_job_.push_back(fmt::format("{} is not modelled", item));
  }
  skips_constraint_test_ = config.option("SchedulerParameters", "ignore_constraint_validation").has_value();
  allows_unknown_licenses_ = config.option("SchedulerParameters", "allow_zero_lic").has_value();
  stops_at_limits_ = config.option("SchedulerParameters", "assoc_limit_stop").has_value();
  partition_depth_ =
      parse_decimal(config.option("SchedulerParameters", "partition_job_depth").value_or("")).value_or(0);
  most_jobs_ = config.number("MaxJobCount");
  const std::string_view labels = config.value("MCSPlugin");
  has_labels_ = !labels.empty() && !labels.ends_with("none");
  const std::string_view when = config.value("MCSParameters");
  keeps_labels_apart_ = has_labels_ && icontains(when, "select") && !icontains(when, "noselect") &&
                        !icontains(when, "ondemandselect");
  changes_features_ = !config.value("NodeFeaturesPlugins").empty();
  std::vector<bool> restricts_cores(cluster.nodes.size());
  for (const NodeGroup& group : cluster.groups) {
    if (group.settings.number("RestrictedCoresPerGPU").value_or(0) == 0) continue;
    for (const NodeId node : group.nodes) restricts_cores[node] = true;
  }
  for (const Partition& partition : cluster.partitions) {
    by_partition_.push_back(doubts_in(cluster, partition, restricts_cores));
    miscounts_cpus_.push_back(partition.least_loaded && cluster.release() >= Release::v25_11 &&
                              has_several_sizes(cluster, partition));
  }
}

void DoubtFinder::add_for_component(const Resources& asked, Doubts& doubts) const {
  const auto add_partition = [&](const Partition* partition) {
    if (!partition) return;
    const auto at = static_cast<std::size_t>(partition - cluster_.partitions.data());
    for (const std::string& doubt : by_partition_[at]) add_doubt(doubts, doubt);
    if (miscounts_cpus_[at] && asked.tasks > 1U && asked.max_nodes != 1U)
      add_doubt(doubts, "under LLN on nodes of several sizes, Slurm may miscount its CPUs and hold it");
  };
  if (asked.partitions.empty()) add_partition(cluster_.default_partition());
  for (const std::string& name : asked.partitions) add_partition(cluster_.find_partition(name));

  const bool has_label = asked.sharing == SharingOption::mcs || !asked.mcs_label.empty();
  if (keeps_labels_apart_ || (has_labels_ && has_label)) add_doubt(doubts, "MCS labels are not modelled");
  if (changes_features_ && (!asked.constraint.empty() || !asked.prefer.empty()))
    add_doubt(doubts, "NodeFeaturesPlugins may reboot nodes into other features");
  if (skips_constraint_test_ && !asked.constraint.empty())
    add_doubt(doubts, "ignore_constraint_validation is not modelled");
  if (allows_unknown_licenses_ && !asked.licenses.empty())
    add_doubt(doubts, "allow_zero_lic is not modelled");
  const bool has_total = std::ranges::count(asked.gres, GresRequest::Per::job, &GresRequest::per) > 0;
  if (has_total && asked.segment != 0 && asked.segment < asked.min_nodes)
    add_doubt(doubts, "with --segment, Slurm wants all of --gpus in the first segment, and may hold it back");
  if (asked.spread && has_total)
    add_doubt(doubts, "with --spread-job and --gpus, Slurm may share out the tasks otherwise");
  if (asked.cpus_per_gpu && asked.gres.size() > 1 && cluster_.release() >= Release::v24_05 &&
      cluster_.release() < Release::v26_05)
    add_doubt(doubts, "with --cpus-per-gpu and a second GRES, Slurm may take its CPUs from more nodes");
  const auto has_type_per_task = [](const GresRequest& gres) {
    return gres.per == GresRequest::Per::task && !gres.type.empty();
  };
  if (asked.cpus_per_gpu > 1U && cluster_.release() < Release::v23_02 &&
      std::ranges::any_of(asked.gres, has_type_per_task))
    add_doubt(doubts, "with --cpus-per-gpu and a type in --gpus-per-task, Slurm may give it more GPUs");
  if (asked.licenses.find_first_of("@|") != std::string::npos)
    add_doubt(doubts, "remote licenses and alternative ones are not modelled");
}

bool fate_raises_doubts(const JobRequest& request) {
  return request.time_min || request.leader().partitions.size() > 1 ||
         has_gres_and_mincpus(request.leader()) || request.leader().tasks_per_gpu ||
         !request.leader().licenses.empty() || request.owner.qos.find(',') != std::string::npos;
}

const Doubts& DoubtFinder::of(const Submission& submission, PlacedAs placed) {
  Doubts doubts;
  const JobRequest& request = submission.request;
  if (placed.lacks_its_time && cluster_.plugins.scheduler == SchedulerPlugin::backfill && request.time_min &&
      *request.time_min < request.time_limit.value_or(unlimited)) {
    doubts.push_back(fmt::format("backfill may start it with less time, down to --time-min={}",
                                 format_minutes(*request.time_min)));
  }
  if (placed.waits && request.owner.qos.find(',') != std::string::npos &&
      request.leader().partitions.size() < 2 && cluster_.plugins.priority == PriorityPlugin::multifactor)
    add_doubt(doubts, "while it waits, Slurm ranks it by the lowest of its QOS, and may let later jobs pass");
  if (placed.waits && !request.leader().licenses.empty() && cluster_.flags.enforce.limits &&
      cluster_.release() < Release::v23_02)
    add_doubt(doubts, "if it lacks licenses and is over a limit too, squeue may show either");
  if (placed.waits && has_gres_and_mincpus(request.leader()) && cluster_.release() >= Release::v26_05)
    add_doubt(doubts, "if --mincpus is more than the CPUs of its GPUs, Slurm may hold it or give it fewer");
  if (placed.spans_nodes && request.leader().tasks_per_gpu && cluster_.release() < Release::v23_02)
    add_doubt(doubts, "with --ntasks-per-gpu, Slurm may share out the CPUs otherwise, or reject it");
  if (placed.waits && request.leader().partitions.size() > 1 && stops_at_limits_)
    add_doubt(doubts, "under assoc_limit_stop, it may hold back later jobs whichever limit holds it");
  if (partition_depth_ != 0 && placed.jobs_waiting >= partition_depth_)
    add_doubt(doubts, "beyond partition_job_depth waiting jobs, only backfill may start it");
  if (placed.jobs_known > most_jobs_)
    add_doubt(doubts, "beyond MaxJobCount, sbatch waits for jobs to end and then gives up");
  if (request.array && !request.time_limit && request.leader().partitions.size() > 1)
    add_doubt(doubts, "its later tasks get the time limit of the partition in which the first starts");
  for (const std::string& option : submission.unmodelled) add_doubt(doubts, option + " is not modelled");
  for (const Resources& component : request.components) add_for_component(component, doubts);
  if (doubts.empty()) return of_every_job_;
  doubts.insert(doubts.begin(), of_every_job_.begin(), of_every_job_.end());
  return *known_.insert(std::move(doubts)).first;
}

const Doubts& DoubtFinder::with(Doubts doubts, std::string_view more) {
  doubts.emplace_back(more);
  return *known_.insert(std::move(doubts)).first;
}

}  // namespace confc
