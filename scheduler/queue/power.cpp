#include "scheduler/queue/power.h"

#include <algorithm>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// Empty when unset; `never` for INFINITE, NONE and -1.
std::optional<SimTime> power_time(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto seconds = parse_decimal(text);
  return seconds && *seconds < ~0U ? static_cast<SimTime>(*seconds) : never;
}

std::uint64_t power_rate(const Scheduler& scheduler, std::string_view key) {
  const std::uint64_t rate = scheduler.cluster().config->number(key);
  return rate > 0xffff ? 0 : rate;
}

Bits named_nodes(const Cluster& cluster, std::string_view list) {
  Bits nodes(cluster.nodes.size());
  for (const std::string& name : expand_hosts(list).value_or(std::vector<std::string>())) {
    if (const auto node = cluster.find_node(name)) nodes.set(*node);
    for (const NodeSet& set : cluster.node_sets) {
      if (set.name == name) nodes |= Bits::of(nodes.size(), set.nodes);
    }
  }
  return nodes;
}

}  // namespace

SimTime RateLimit::next_turn(SimTime now) const {
  if (per_minute_ == 0) return now;
  return std::max(now, (booked_ + 60 + per_minute_ - 1) / per_minute_ - 60);
}

void RateLimit::take(SimTime time) { booked_ = std::max(booked_, time * per_minute_) + 60; }

PowerManager::PowerManager(Scheduler& scheduler, RunningJobs& running_jobs, std::optional<SimTime> boot_time)
    : scheduler_(scheduler),
      running_jobs_(running_jobs),
      boot_time_(boot_time),
      resume_rate_(power_rate(scheduler, "ResumeRate")),
      suspend_rate_(power_rate(scheduler, "SuspendRate")),
      nodes_(scheduler.cluster().nodes.size()),
      due_(nodes_.size()) {
  const Config& config = *scheduler.cluster().config;
  if (!config.value("SuspendProgram").empty() && !config.value("ResumeProgram").empty()) {
    read_times();
    read_exclusions();
  }
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    PowerNode& node = nodes_[id];
    node.usable = scheduler.usable_nodes().test(id);
    if (scheduler.power(id) == NodePower::off) node.phase = Phase::off;
    node.dynamic = node.phase == Phase::off || (node.usable && node.suspend_time != never);
    has_dynamic_nodes_ |= node.dynamic;
    if (node.phase == Phase::on) watch_idle(id);
  }
}

void PowerManager::set_node(NodeId id, bool usable, NodePower power) {
  PowerNode& node = nodes_[id];
  node.usable = usable;
  running_jobs_.set_usable(id, usable);
  scheduler_.set_power(id, power);
  node.phase = power == NodePower::on ? Phase::on : power == NodePower::off ? Phase::off : Phase::booting;
  node.dynamic = power != NodePower::on || (usable && node.suspend_time != never);
  has_dynamic_nodes_ |= node.dynamic;
  if (node.phase == Phase::on) watch_idle(id);
  if (node.phase != Phase::booting) return;
  node.ready = boot_time_.value_or(0);
  phase_timers_.emplace(node.ready, id);
}

void PowerManager::set_out_of_service(NodeId id, bool is_out) {
  PowerNode& node = nodes_[id];
  node.is_out = is_out;
  running_jobs_.set_usable(id, node.usable && !is_out && node.phase != Phase::going_down);
}

// A node takes the longest time that any of its partitions sets, and else the cluster's.
void PowerManager::read_times() {
  const Cluster& cluster = scheduler_.cluster();
  for (const auto& [key, field] : {std::pair{"SuspendTime", &PowerNode::suspend_time},
                                   {"SuspendTimeout", &PowerNode::suspend_timeout},
                                   {"ResumeTimeout", &PowerNode::resume_timeout}}) {
    std::vector<std::optional<SimTime>> own(nodes_.size());
    for (const Partition& partition : cluster.partitions) {
      const auto time = power_time(partition.settings.text(key));
      for (const NodeId node : partition.nodes) own[node] = std::max(own[node], time);
    }
    const SimTime shared = power_time(cluster.config->value(key)).value_or(never);
    for (NodeId node = 0; node < nodes_.size(); ++node) nodes_[node].*field = own[node].value_or(shared);
  }
}

void PowerManager::read_exclusions() {
  const Cluster& cluster = scheduler_.cluster();
  std::string_view list = cluster.config->value("SuspendExcNodes");
  for (std::size_t colon = list.find(':'); colon != std::string_view::npos; colon = list.find(':')) {
    const std::size_t comma = std::min(list.find(',', colon), list.size());
    spares_.push_back({named_nodes(cluster, list.substr(0, colon)),
                       parse_decimal(list.substr(colon + 1, comma - colon - 1)).value_or(0)});
    list.remove_prefix(std::min(comma + 1, list.size()));
  }
  Bits always_up = named_nodes(cluster, list);
  for (const std::string_view name : split(cluster.config->value("SuspendExcParts"))) {
    if (const Partition* partition = cluster.find_partition(name))
      always_up |= Bits::of(nodes_.size(), partition->nodes);
  }
  for (const NodeId node : always_up) nodes_[node].suspend_time = never;
}

SimTime PowerManager::wake(const Allocation& allocation, SimTime now) {
  if (!has_dynamic_nodes_) return now;
  SimTime ready = now;
  for (const NodeShare& share : allocation.nodes) {
    PowerNode& node = nodes_[share.node];
    due_.reset(share.node);
    if (node.phase == Phase::off) {
      node.phase = Phase::asked;
      node.woken = resume_rate_.next_turn(now);
      node.ready = node.woken + boot_time_.value_or(0);
      resume_rate_.take(node.woken);
      scheduler_.set_power(share.node, NodePower::booting);
      phase_timers_.emplace(node.woken, share.node);
      boots_too_slowly_ |= node.resume_timeout > 0 && boot_time_ > node.resume_timeout;
    }
    ready = std::max(ready, node.ready);
  }
  return boot_time_ ? ready : now;
}

void PowerManager::release(const Allocation& allocation, SimTime now) {
  if (!has_dynamic_nodes_) return;
  for (const NodeShare& share : allocation.nodes) left(share.node, now);
}

void PowerManager::left(NodeId id, SimTime now) {
  if (!has_dynamic_nodes_ || nodes_[id].phase != Phase::on || running_jobs_.job_count(id) > 0) return;
  nodes_[id].idle_since = now;
  watch_idle(id);
  // With one more node idle, one that was kept as a spare may no longer be needed.
  for (const NodeId spared : std::exchange(spared_, {})) watch_idle(spared);
}

// A node has one timer at most. One that rings too early, because the node was used again, is set anew.
void PowerManager::watch_idle(NodeId id) {
  PowerNode& node = nodes_[id];
  if (!node.usable || node.suspend_time == never || std::exchange(node.has_timer, true)) return;
  idle_timers_.emplace(std::max(node.idle_since + node.suspend_time, now_), id);
}

bool PowerManager::is_spare(NodeId id) const {
  return std::ranges::any_of(spares_, [&](const SpareNodes& spare) {
    if (!spare.nodes.test(id)) return false;
    std::uint64_t ahead = 0;
    for (const NodeId other : spare.nodes) {
      if (other == id || ahead == spare.count) break;
      if (nodes_[other].usable && nodes_[other].phase == Phase::on && running_jobs_.job_count(other) == 0)
        ++ahead;
    }
    return ahead < spare.count;
  });
}

void PowerManager::idle_timer_rang(NodeId id, SimTime now) {
  PowerNode& node = nodes_[id];
  node.has_timer = false;
  if (!node.usable || node.phase != Phase::on || running_jobs_.job_count(id) > 0) return;
  if (node.idle_since + node.suspend_time > now) return watch_idle(id);
  if (is_spare(id)) return spared_.push_back(id);
  due_.set(id);
}

bool PowerManager::change_phase(NodeId id, SimTime now) {
  PowerNode& node = nodes_[id];
  if (node.phase == Phase::asked) {
    node.phase = Phase::booting;
    phase_timers_.emplace(node.ready, id);
  } else if (node.phase == Phase::booting) {
    node.phase = Phase::on;
    scheduler_.set_power(id, NodePower::on);
    left(id, now);
  } else {
    node.phase = Phase::off;
    running_jobs_.set_usable(id, !node.is_out);
  }
  return node.phase == Phase::off;
}

SimTime PowerManager::next_change() const {
  return std::min({idle_timers_.empty() ? never : idle_timers_.top().first,
                   phase_timers_.empty() ? never : phase_timers_.top().first,
                   has_due_ ? suspend_rate_.next_turn(now_) : never});
}

bool PowerManager::advance(SimTime now) {
  now_ = now;
  bool freed = false;
  while (!phase_timers_.empty() && phase_timers_.top().first <= now) {
    const NodeId node = phase_timers_.top().second;
    phase_timers_.pop();
    freed |= change_phase(node, now);
  }
  return freed;
}

void PowerManager::suspend_idle_nodes() {
  while (!idle_timers_.empty() && idle_timers_.top().first <= now_) {
    const NodeId node = idle_timers_.top().second;
    idle_timers_.pop();
    idle_timer_rang(node, now_);
    has_due_ = true;
  }
  if (!has_due_) return;
  for (const NodeId id : due_) {
    if (suspend_rate_.next_turn(now_) > now_) return;
    suspend_rate_.take(now_);
    due_.reset(id);
    PowerNode& node = nodes_[id];
    node.phase = Phase::going_down;
    uptimes_.push_back({node.woken, now_, id});
    scheduler_.set_power(id, NodePower::off);
    running_jobs_.set_usable(id, false);
    phase_timers_.emplace(now_ + node.suspend_timeout, id);
  }
  has_due_ = false;
}

std::string_view PowerManager::mark(NodeId node) const {
  const Phase phase = nodes_[node].phase;
  if (phase == Phase::on) return "";
  if (phase == Phase::booting) return "#";
  return phase == Phase::going_down ? "%" : "~";
}

std::vector<Uptime> PowerManager::take_uptimes(SimTime end) {
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const PowerNode& node = nodes_[id];
    const bool is_up = node.phase == Phase::on || node.phase == Phase::booting;
    if (node.dynamic && is_up && node.woken < end) uptimes_.push_back({node.woken, end, id});
  }
  return std::move(uptimes_);
}

}  // namespace confc::scheduling
