#include "scheduler/explain/adviser.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

struct ExtraCpus {
  std::string cause;
  std::string remedy;
};

// Why a job has more CPUs than it asked for; empty when its own options explain it.
std::optional<ExtraCpus> extra_cpus(const Cluster& cluster, const Resources& job,
                                    const Allocation& allocation) {
  const bool counts_otherwise = job.sharing == SharingOption::exclusive || job.cpus_per_gpu ||
                                job.tasks_per_gpu || job.specialized_cores || job.specialized_threads != 0 ||
                                job.overcommit;
  const std::uint64_t nodes = allocation.nodes.size();
  const std::uint64_t on_node =
      std::max<std::uint64_t>(job.min_cpus_per_node.value_or(1),
                              std::uint64_t{job.tasks_per_node.value_or(1)} * job.cpus_per_task.value_or(1));
  const std::uint64_t asked = std::max<std::uint64_t>(job.min_cpus, nodes * on_node);
  if (counts_otherwise || allocation.cpus() <= asked) return std::nullopt;

  const Partition& partition = cluster.partitions[allocation.partition];
  const auto is_set = [&](std::string_view key) {
    return partition.settings.number(key).value_or(cluster.config->number(key)) != 0;
  };
  const NodeGroup& node = cluster.group_of(allocation.nodes.front().node);
  const std::string gets =
      fmt::format("the job asks for {} and gets {}", counted(asked, "CPU"), allocation.cpus());
  if (cluster.plugins.select == SelectPlugin::linear ||
      partition.over_subscribe.mode == OverSubscribe::Mode::exclusive)
    return ExtraCpus{fmt::format("{}, as `{}` gives out whole nodes", gets, partition.name),
                     "Use them all, or choose a partition that shares nodes."};
  if (partition.resources.unit == ConsumableUnit::socket)
    return ExtraCpus{gets + ", as CR_Socket gives out whole sockets",
                     "Ask for a multiple of a socket's CPUs."};
  const std::uint64_t threads = partition.resources.unit == ConsumableUnit::core ? node.threads_per_core : 1;
  const bool rounding_explains =
      threads > 1 && (allocation.cpus() < asked + nodes * threads || job.threads_per_core ||
                      job.tasks_per_core || cluster.flags.select.one_task_per_core);
  if (rounding_explains) {
    return ExtraCpus{fmt::format("{}, as whole cores are given out and each has {} threads", gets, threads),
                     "Slurm counts each thread as a CPU, also in what it charges."};
  }
  if (!job.gres.empty() && !job.cpus_per_task && is_set("DefCpuPerGPU"))
    return ExtraCpus{gets + ", as DefCpuPerGPU adds CPUs for each GPU",
                     "Give --cpus-per-task or --cpus-per-gpu."};
  if (is_set("MaxMemPerCPU"))
    return ExtraCpus{gets + ", as MaxMemPerCPU allows its memory only with that many",
                     "Ask for less memory, or use those CPUs too."};
  return std::nullopt;
}

}  // namespace

void JobAdviser::add(const GivenJob& job, const Allocation& allocation) {
  arrays_.add(job);
  for (Diagnostic& note : script_notes(job, cluster_.release())) {
    if (noted_.insert(fmt::format("{}:{}:{}", note.location.file, note.location.line, note.rule)).second)
      notes_.push_back(std::move(note));
  }
  if (allocation.nodes.empty()) return;
  count_unreserved_memory(job, allocation);
  if (!noted_.contains("extra-cpus")) {
    if (auto extra = extra_cpus(cluster_, job.submission->request.leader(), allocation)) {
      noted_.insert("extra-cpus");
      notes_.push_back(job_note("extra-cpus", option_line(job, {"-c", "--cpus", "-n", "--ntasks"}),
                                std::move(extra->cause), std::move(extra->remedy)));
    }
  }
  // Advice on memory is for a job's author, who gives a script or a command line.
  if (!job.script && !job.origin.file.empty()) return;
  auto note = stranded_cores_note(cluster_, job, allocation);
  if (note && noted_.insert(note->location.file).second) notes_.push_back(std::move(*note));
}

void JobAdviser::count_unreserved_memory(const GivenJob& job, const Allocation& allocation) {
  const Resources& asked = job.submission->request.leader();
  if (cluster_.partitions[allocation.partition].resources.memory ||
      allocation.sharing == NodeSharing::whole_node)
    return;
  if (!asked.memory_per_node && !asked.memory_per_cpu && !asked.memory_per_gpu) return;
  if (!first_unreserved_) first_unreserved_ = option_line(job, {"--mem"});
  for (const NodeShare& share : allocation.nodes) {
    const std::uint64_t on_node = asked.memory_per_node == 0U ? cluster_.group_of(share.node).real_memory
                                                              : asked.memory_per_node.value_or(0);
    unreserved_[share.node] += on_node + asked.memory_per_cpu.value_or(0) * share.cpus;
  }
}

std::optional<Diagnostic> JobAdviser::unreserved_memory_note() const {
  if (!first_unreserved_) return std::nullopt;
  const std::string_view parameters = cluster_.config->value("SelectTypeParameters");
  std::string message = fmt::format(
      "under SelectTypeParameters={} memory is not scheduled, so a request for it reserves nothing",
      parameters);
  for (const auto& [node, megabytes] : unreserved_) {
    const std::uint64_t real = cluster_.group_of(node).real_memory;
    if (megabytes <= real) continue;
    message +=
        fmt::format(": {} MB of requests share the {} MB of {}", megabytes, real, cluster_.nodes[node].name);
    break;
  }
  return job_note("memory-not-reserved", *first_unreserved_, std::move(message),
                  "Use CR_Core_Memory or CR_CPU_Memory with a DefMemPerCPU, or ask for --exclusive.");
}

std::vector<Diagnostic> JobAdviser::notes() const {
  std::vector<Diagnostic> notes = notes_;
  if (auto note = unreserved_memory_note()) notes.push_back(std::move(*note));
  for (Diagnostic& note : arrays_.notes()) notes.push_back(std::move(note));
  for (Diagnostic& note : notes) {
    if (note.location.file.empty()) note.location.file = "command line";
  }
  return notes;
}

}  // namespace confc
