#include "scheduler/queue/running_jobs.h"

#include <algorithm>

namespace confc::scheduling {

RunningJobs::RunningJobs(Scheduler& scheduler, const ScheduleSettings& settings)
    : scheduler_(scheduler),
      settings_(settings),
      preemption_(scheduler, settings),
      nodes_(scheduler.cluster().nodes.size()),
      shared_(nodes_.size()),
      preemptable_(preemption_.size()) {
  find_islands();
  find_kinds();
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    const NodeKind& kind = kind_of(node);
    shared_[node] = {kind.capacity.memory, kind.capacity.gpus};
    add_cpus(node, kind.capacity.cpus);
    if (kind.island >= islands_.size()) continue;
    NodeSpan& span = islands_[kind.island].span;
    span = {span.end == 0 ? node : span.first, node + 1};
    islands_[kind.island].has_weights |= kind.weight != weight(span.first);
  }
}

void RunningJobs::find_kinds() {
  const Cluster& cluster = scheduler_.cluster();
  std::vector<NodeKind> own(nodes_.size());
  for (std::uint32_t index = 0; index < cluster.partitions.size(); ++index) {
    const OverSubscribe& sharing = cluster.partitions[index].over_subscribe;
    const bool overbooks = sharing.mode != OverSubscribe::Mode::no && sharing.count > 1;
    islands_[island_index(index)].overbooks |= overbooks;
    for (const NodeId node : cluster.partitions[index].nodes) {
      own[node].island = island_index(index);
      own[node].overbooks |= overbooks;
    }
  }
  constexpr std::uint64_t most = std::uint64_t{1} << 48;
  for (NodeId node = 0; node < own.size(); ++node) {
    const NodeGroup& group = cluster.group_of(node);
    NodeKind& kind = own[node];
    kind.capacity = {group.cpus, static_cast<std::int64_t>(std::min(group.real_memory, most)),
                     static_cast<std::int64_t>(std::min(scheduler_.gres_total(node, "gpu"), most))};
    kind.weight = group.weight;
    kind.end = node;
    if (kinds_.empty() || kinds_.back() != kind) kinds_.push_back(kind);
    ++kinds_.back().end;
    kind_of_.push_back(static_cast<std::uint32_t>(kinds_.size() - 1));
  }
}

void RunningJobs::find_islands() {
  std::vector<Bits> groups;
  for (std::uint32_t partition = 0; partition < settings_.partitions.size(); ++partition) {
    Bits nodes = scheduler_.partition_nodes(partition);
    for (const Bits& group : groups) {
      if (group.intersects(nodes)) nodes |= group;
    }
    std::erase_if(groups, [&](const Bits& group) { return group.intersects(nodes); });
    groups.push_back(std::move(nodes));
  }
  for (std::uint32_t partition = 0; partition < settings_.partitions.size(); ++partition) {
    const auto home = std::ranges::find_if(
        groups, [&](const Bits& group) { return group.contains(scheduler_.partition_nodes(partition)); });
    island_of_partition_.push_back(static_cast<std::uint32_t>(home - groups.begin()));
  }
  for (Bits& group : groups) islands_.push_back({.nodes = std::move(group), .open = Bits(nodes_.size())});
}

inline void RunningJobs::add_cpus(NodeId node, std::int64_t cpus) {
  const std::int64_t before = free_cpus(node);
  nodes_[node].free_cpus = static_cast<std::int32_t>(before + cpus);
  const NodeKind& kind = kind_of(node);
  if (kind.island >= islands_.size()) return;
  Island& island = islands_[kind.island];
  const int was_open = island.open.test(node) ? 1 : 0;
  const int is_open = (before + cpus > 0 || kind.overbooks) && scheduler_.usable_nodes().test(node) ? 1 : 0;
  island.open_nodes += is_open - was_open;
  island.open_cpus +=
      is_open * std::max<std::int64_t>(before + cpus, 0) - was_open * std::max<std::int64_t>(before, 0);
  island.open.set(node, is_open != 0);
}

// Turns idle neighbours into full ones, or back. Returns false, and does nothing, unless all are so and
// usable.
bool RunningJobs::fill_at_once(NodeSpan span, int sign) {
  const NodeKind& kind = kind_of(span.first);
  const std::int64_t before = sign > 0 ? kind.capacity.cpus : 0;
  const std::span uses = std::span(nodes_).subspan(span.first, span.size());
  const Bits& usable = scheduler_.usable_nodes();
  if (kind.island >= islands_.size() || usable.common_until(usable, span.first, span.end) < span.end ||
      !std::ranges::all_of(uses, [&](const NodeUse& use) { return use.free_cpus == before; }))
    return false;
  for (NodeUse& use : uses) use.free_cpus = static_cast<std::int32_t>(kind.capacity.cpus - before);
  Island& island = islands_[kind.island];
  island.open_nodes -= sign * std::int64_t{span.size()};
  island.open_cpus -= sign * kind.capacity.cpus * span.size();
  island.open.set_range(span.first, span.end, sign < 0);
  return true;
}

void RunningJobs::prefetch_nodes(std::span<const NodeRelease> releases) const {
  constexpr std::size_t few = 12;
  if (releases.size() < few) return;
  for (const NodeRelease& release : releases) {
    __builtin_prefetch(&nodes_[release.nodes.first]);
    __builtin_prefetch(&shared_[release.nodes.first].tenants);
  }
  for (const NodeRelease& release : releases) {
    const std::vector<NodeTenant>& tenants = shared_[release.nodes.first].tenants;
    for (std::size_t at = 0; at < tenants.size(); at += 2) __builtin_prefetch(&tenants[at]);
  }
}

void RunningJobs::share(NodeId node, const NodeTenant& tenant, int sign, bool is_planned) {
  SharedUse& use = shared_[node];
  use.free_memory -= sign * tenant.held.memory;
  use.free_gpus -= sign * tenant.held.gpus;
  if (!is_planned) return;
  if (sign > 0) return use.tenants.push_back(tenant);
  *std::ranges::find(use.tenants, tenant) = use.tenants.back();
  use.tenants.pop_back();
}

std::int64_t RunningJobs::gpus_in(const NodeShare& share) const {
  std::int64_t gpus = 0;
  for (const GresShare& gres : share.gres) {
    if (scheduler_.gres_name(gres.pool).name == "gpu") gpus += static_cast<std::int64_t>(gres.count);
  }
  return gpus;
}

NodeAmounts RunningJobs::held(const Allocation& allocation, const NodeShare& share) const {
  const std::int64_t all = capacity(share.node).cpus;
  std::int64_t cpus = all;
  if (allocation.sharing != NodeSharing::whole_node) {
    // A core is never split between jobs, whatever Slurm charges for it.
    const std::uint32_t cores = share.cores.size();
    cpus = cores == 0 ? std::int64_t{share.cpus} : share.cores.count() * all / cores;
  }
  return {cpus, static_cast<std::int64_t>(share.memory), gpus_in(share)};
}

// A job that is suspended leaves the index, but still counts among the jobs of its nodes.
void RunningJobs::index(const RunningJob& running, int sign, int jobs) {
  const Allocation& allocation = running.allocation;
  Island& island = islands_[island_index(allocation.partition)];
  for_each_span(running, [&](NodeSpan span, const NodeAmounts& amounts) {
    const NodeTenant tenant{running.expected_end, amounts};
    const bool is_planned = settings_.backfill.enabled && tenant.end < never;
    const bool fills = !island.overbooks && amounts.cpus == capacity(span.first).cpus;
    const bool is_counted = span.size() > 1 && fill_at_once(span, sign);
    for (NodeId node = span.first; node < span.end; ++node) {
      if (!is_counted) add_cpus(node, -sign * amounts.cpus);
      nodes_[node].jobs += jobs;
      if (fills) {
        nodes_[node].filled_until = sign > 0 ? tenant.end : never;
      } else {
        share(node, tenant, sign, is_planned);
      }
    }
    if (is_planned) releases_.push_back({tenant.end, span});
  });
  if (!releases_.empty()) sign > 0 ? island.releases.add(releases_) : island.releases.remove(releases_);
  releases_.clear();
  const std::pair cost{settings_.preempt_youngest_first ? -running.start : std::ssize(allocation.nodes),
                       running.order};
  if (sign < 0) {
    if (preemption_.any()) preemptable_[preemption_.class_of(*running.candidate)].erase(cost);
    ++island.epoch;
    return;
  }
  if (preemption_.any() && preempt_class(running).action != PreemptAction::off && running.exempt_until == 0)
    preemptable_[preemption_.class_of(*running.candidate)].emplace(cost, &running);
}

const RunningJob& RunningJobs::add(RunningJob running) {
  if (vacant_.empty()) vacant_.push_back(&slots_.emplace_back());
  RunningJob& added = *vacant_.back() = std::move(running);
  vacant_.pop_back();
  if (added.job >= by_job_.size()) by_job_.resize(added.job + 1);
  by_job_[added.job] = &added;
  scheduler_.commit(added.allocation);
  index(added, +1, +1);
  return added;
}

Allocation RunningJobs::remove(JobIndex job) {
  RunningJob& running = job < by_job_.size() ? *by_job_[job] : *epilogs_.extract(job).mapped();
  if (running.suspended) resume(job, running.expected_end);
  scheduler_.release(running.allocation);
  index(running, -1, -1);
  if (job < by_job_.size()) by_job_[job] = nullptr;
  vacant_.push_back(&running);
  running.job = no_index;
  return std::move(running.allocation);
}

std::pair<std::int64_t, std::uint32_t> RunningJobs::suspended_key(const RunningJob& running) const {
  return {-std::int64_t{running.candidate->rank}, running.order};
}

void RunningJobs::suspend(JobIndex job) {
  RunningJob& running = *by_job_[job];
  scheduler_.suspend(running.allocation);
  index(running, -1);
  running.suspended = true;
  suspended_.emplace(suspended_key(running), &running);
}

void RunningJobs::resume(JobIndex job, SimTime expected_end) {
  RunningJob& running = *by_job_[job];
  suspended_.erase(suspended_key(running));
  running.suspended = false;
  running.expected_end = expected_end;
  scheduler_.resume(running.allocation);
  index(running, +1);
  ++islands_[island_index(running.allocation.partition)].epoch;
}

void RunningJobs::end_exemption(JobIndex job) {
  RunningJob& running = *by_job_[job];
  index(running, -1);
  running.exempt_until = 0;
  index(running, +1);
}

JobIndex RunningJobs::begin_epilog(JobIndex job, SimTime until) {
  RunningJob& running = *std::exchange(by_job_[job], nullptr);
  index(running, -1);
  running.job = --last_epilog_;
  running.expected_end = until;
  running.exempt_until = never;
  index(running, +1);
  epilogs_.emplace(running.job, &running);
  return last_epilog_;
}

bool RunningJobs::has_victims_for(const PartitionCandidate& job) const {
  return std::ranges::any_of(preemption_[preemption_.class_of(job)].victims,
                             [&](std::uint32_t other) { return !preemptable_[other].empty(); });
}

void RunningJobs::note_change() {
  for (Island& island : islands_) ++island.epoch;
}

void RunningJobs::set_usable(NodeId node, bool usable) {
  scheduler_.set_usable(node, usable);
  add_cpus(node, 0);
  if (usable && kind_of(node).island < islands_.size()) ++islands_[kind_of(node).island].epoch;
}

std::vector<const RunningJob*> RunningJobs::all() const {
  std::vector<const RunningJob*> jobs;
  for (const RunningJob& running : slots_) {
    if (running.job < by_job_.size()) jobs.push_back(&running);
  }
  std::ranges::sort(jobs, {}, &RunningJob::job);
  return jobs;
}

void RunningJobs::keep_for_suspended(std::uint32_t rank, Bits& nodes) const {
  for (const auto& [key, running] : suspended_) {
    if (-key.first < rank) break;
    for (const NodeShare& share : running->allocation.nodes) nodes.reset(share.node);
  }
}

}  // namespace confc::scheduling
