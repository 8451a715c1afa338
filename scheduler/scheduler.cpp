#include "scheduler/scheduler.h"

#include <algorithm>

#include "scheduler/reservations/selection_scope.h"
#include "scheduler/scheduler_state.h"
#include "scheduler/select/filters.h"
#include "scheduler/select/search.h"
#include "scheduler/state/gres_text.h"

namespace confc {
namespace {

using scheduling::Count;
using scheduling::Demand;

Bits usable_pool(const scheduling::Prospect& prospect, const Bits* within) {
  Bits pool = *prospect.demand.eligible;
  filter_nodes(scheduling::FilterStage::state, prospect, pool);
  if (within) pool &= *within;
  return pool;
}

bool may_fit_now(const scheduling::SiteRules& site, const scheduling::Occupancy& occupancy,
                 const Demand& demand) {
  const scheduling::Goal& goal = demand.goal;
  if (demand.sharing == NodeSharing::whole_node && occupancy.vacant_nodes[demand.partition] < goal.min_nodes)
    return false;
  if (occupancy.by_gpus.count_at_least(demand.least_gpus) < goal.min_nodes && demand.least_gpus > 0)
    return false;
  if (demand.rules->counts_memory && occupancy.by_memory.count_at_least(demand.least_memory) < goal.min_nodes)
    return false;
  const bool may_overlap = demand.sharing == NodeSharing::shared_cores ||
                           site.plugin == SelectPlugin::linear || demand.asked->overcommit;
  return may_overlap || (occupancy.free_cpus[demand.partition] >= goal.cpus &&
                         occupancy.by_cores.count_at_least(demand.least_cores) >= goal.min_nodes);
}

const Bits& closed_to(const scheduling::Occupancy& occupancy, NodeSharing sharing) {
  return sharing == NodeSharing::whole_node ? occupancy.running : occupancy.closed;
}

// Where preemption is on, Slurm does not ask.
bool has_closed(const scheduling::SiteRules& site, const scheduling::Occupancy& occupancy,
                NodeSharing sharing, const Bits& nodes) {
  return site.cluster.plugins.preempt == PreemptPlugin::none &&
         nodes.intersects(closed_to(occupancy, sharing));
}

// Slurm stops at the first count of a constraint that fails, and so may never miss the nodes for a later one.
bool stops_at_busy_count(const scheduling::SiteRules& site, const scheduling::Occupancy& occupancy,
                         const Demand& demand, const Bits& pool) {
  if (demand.features->quotas.size() < 2) return false;
  const auto found = find_allocation(site, occupancy, demand, pool, scheduling::Moment::now);
  return !found && found.error() == scheduling::Obstacle::count_busy;
}

// Whether a job that does not fit waits for other jobs to end, or for nodes that it may not have.
PendingReason reason_for_waiting(const scheduling::SiteRules& site, const scheduling::Occupancy& occupancy,
                                 const Demand& demand, const Bits& pool) {
  if (demand.goal.required && !pool.contains(*demand.goal.required))
    return PendingReason::required_node_unavailable;
  return has_closed(site, occupancy, demand.sharing, pool) || pool == *demand.eligible ||
                 could_choose(site, occupancy, demand, pool) ||
                 stops_at_busy_count(site, occupancy, demand, pool)
             ? PendingReason::resources
             : PendingReason::required_node_unavailable;
}

Selection select_at(const scheduling::SiteRules& site, const scheduling::Occupancy& occupancy,
                    const PartitionCandidate& job, const Bits* within, scheduling::Moment moment,
                    bool needs_reason) {
  if (job.barred != PendingReason::none) return tl::unexpected(job.barred);
  const Demand& demand = *job.demand;
  const bool is_now = moment == scheduling::Moment::now;
  if (is_now && !occupancy.has_free(demand.licenses)) return tl::unexpected(PendingReason::licenses);
  if (!is_now || may_fit_now(site, occupancy, demand)) {
    for (const Demand* attempt : {demand.preferred, &demand}) {
      if (!attempt) continue;
      auto found = find_allocation(site, occupancy, *attempt,
                                   usable_pool({site, occupancy, *attempt, {}}, within), moment);
      if (!found) continue;
      found->user = job.user;
      return std::move(*found);
    }
  }
  if (!needs_reason) return tl::unexpected(PendingReason::resources);
  return tl::unexpected(
      reason_for_waiting(site, occupancy, demand, usable_pool({site, occupancy, demand, {}}, within)));
}

bool is_crowded_out(const Scheduler::State& state, const PartitionCandidate& job) {
  return job.reservation && !job.demand->goal.required && state.intake.is_crowded_out(job);
}

Selection select_now(Scheduler::State& state, const PartitionCandidate& job, const Bits* within,
                     bool needs_reason) {
  if (!job.charge || job.barred != PendingReason::none)
    return select_at(state.site, state.occupancy, job, within, scheduling::Moment::now, needs_reason);
  if (job.fits_nowhere) {
    const bool is_covered = state.policy.reservations.is_covered(job, state.policy.now);
    return tl::unexpected(is_covered ? PendingReason::required_node_unavailable
                                     : PendingReason::bad_constraints);
  }
  const scheduling::SelectionScope scope(state.policy, state.checks, state.occupancy, job, within);
  Selection selection =
      select_at(state.site, state.occupancy, job, scope.nodes(), scheduling::Moment::now, needs_reason);
  if (!selection && needs_reason && selection.error() != PendingReason::licenses &&
      is_crowded_out(state, job))
    return tl::unexpected(PendingReason::reservation);
  return selection;
}

}  // namespace

Scheduler::Scheduler(const Cluster& cluster, scheduling::LimitKinds limits)
    : Scheduler(cluster, {}, limits) {}
Scheduler::Scheduler(const Cluster& cluster, const scheduling::StartingState& start,
                     scheduling::LimitKinds limits)
    : state_(std::make_unique<State>(cluster, start, limits)), usable_(&state_->occupancy.usable) {}
Scheduler::Scheduler(Scheduler&& other) noexcept = default;
Scheduler& Scheduler::operator=(Scheduler&& other) noexcept = default;
Scheduler::~Scheduler() = default;

const Cluster& Scheduler::cluster() const { return state_->site.cluster; }

Result<AdmittedJob> Scheduler::admit(const JobRequest& request, const Arrival& arrival) {
  Result<AdmittedJob> job = state_->intake.admit(request, arrival);
  if (job) state_->variants.assign_user(*job, request.owner.user);
  return job;
}

PartitionCandidate Scheduler::running_candidate(const JobRequest& request, std::uint32_t partition) {
  return state_->intake.running_candidate(request, partition);
}

scheduling::LimitSet& Scheduler::limits() { return state_->limits; }

scheduling::LimitChecks& Scheduler::checks() { return state_->checks; }

scheduling::ClusterPolicy& Scheduler::policy() { return state_->policy; }

const scheduling::ClusterPolicy& Scheduler::policy() const { return state_->policy; }

std::uint32_t Scheduler::line_count() const {
  return static_cast<std::uint32_t>(state_->site.partitions.size() +
                                    state_->policy.reservations.all().size());
}

Selection Scheduler::select(const PartitionCandidate& job, const Bits* within) {
  return select_now(*state_, job, within, true);
}

std::optional<Allocation> Scheduler::try_select(const PartitionCandidate& job, const Bits* within) {
  Selection selection = select_now(*state_, job, within, false);
  return selection ? std::optional(std::move(*selection)) : std::nullopt;
}

Selection Scheduler::select_on_idle(const PartitionCandidate& job, const Bits* within) {
  return select_at(state_->site, state_->occupancy, job, within, scheduling::Moment::when_idle, true);
}

std::string_view Scheduler::topology_reason(const PartitionCandidate& job, const Bits* within) const {
  const scheduling::Prospect prospect{state_->site, state_->occupancy, *job.demand, {}};
  if (!prospect.demand.topology || !prospect.site.policy.explains_topology_waits || job.is_tried_in_vain)
    return {};
  // With -w, only a job that shares no node is told, and only while those nodes are idle.
  const Bits* required = prospect.demand.goal.required;
  if (required &&
      (prospect.demand.sharing != NodeSharing::whole_node || !prospect.occupancy.idle.contains(*required)))
    return {};
  const auto found = find_allocation(prospect.site, prospect.occupancy, prospect.demand,
                                     usable_pool(prospect, within), scheduling::Moment::now);
  return found ? "" : waiting_text(found.error());
}

bool Scheduler::fails_in_layout(const PartitionCandidate& job) const {
  const scheduling::Prospect prospect{state_->site, state_->occupancy, *job.demand, {}};
  const Bits room = nodes_left_to(job);
  const auto found = find_allocation(prospect.site, prospect.occupancy, prospect.demand,
                                     usable_pool(prospect, &room), scheduling::Moment::now);
  return !found && found.error() == scheduling::Obstacle::layout;
}

std::uint64_t Scheduler::switch_patience(const PartitionCandidate& job) const {
  return job.demand->most_leaves == 0 ? 0 : static_cast<std::uint64_t>(job.demand->leaf_patience);
}

PartitionCandidate Scheduler::without_switch_limit(const PartitionCandidate& job) {
  return state_->variants.without_switch_limit(job);
}

std::uint32_t Scheduler::user_id(const std::string& name) { return state_->variants.user_id(name); }

bool Scheduler::is_kept_out(const PartitionCandidate& job) const {
  const scheduling::ClusterPolicy& policy = state_->policy;
  return !policy.reservations.all().empty() &&
         state_->admission.is_too_little(*job.demand, policy.reservations.room_for(job, policy.now).nodes);
}

Bits Scheduler::nodes_left_to(const PartitionCandidate& job) const {
  return state_->policy.reservations.room_for(job, state_->policy.now).nodes & *job.demand->eligible;
}

bool Scheduler::has_closed_nodes(NodeSharing sharing, const Bits& nodes) const {
  return has_closed(state_->site, state_->occupancy, sharing, nodes);
}

bool Scheduler::lacks_open_nodes(const PartitionCandidate& job) const {
  const Demand& demand = *job.demand;
  const Bits room = nodes_left_to(job);
  return !names_node_outside(job, room) && has_closed_nodes(demand.sharing, room) &&
         state_->admission.is_too_little(demand, room - closed_to(state_->occupancy, demand.sharing));
}

bool Scheduler::may_fit(const PartitionCandidate& job) const {
  return job.barred == PendingReason::none && may_fit_now(state_->site, state_->occupancy, *job.demand) &&
         state_->occupancy.has_free(job.demand->licenses);
}

const Bits& Scheduler::eligible_nodes(const PartitionCandidate& job) const { return *job.demand->eligible; }

const Bits& Scheduler::required_nodes(const PartitionCandidate& job) const {
  return job.demand->goal.required ? *job.demand->goal.required : state_->no_nodes;
}

bool Scheduler::names_node_outside(const PartitionCandidate& job, const Bits& nodes) const {
  return job.demand->goal.required && !nodes.contains(*job.demand->goal.required);
}

Allocation Scheduler::whole_nodes(std::uint32_t partition, const std::vector<NodeId>& nodes) const {
  Allocation allocation{.partition = partition, .sharing = NodeSharing::whole_node};
  for (const NodeId node : nodes) {
    const scheduling::NodeShape& shape = state_->site.hardware.shape_of(node);
    allocation.nodes.push_back(
        {.node = node,
         .cpus = static_cast<std::uint32_t>(shape.usable_core_count() * shape.cpus_per_core),
         .cores = shape.usable_cores()});
  }
  return allocation;
}

void Scheduler::commit(const Allocation& allocation) { state_->occupancy.hold(allocation, true); }

void Scheduler::release(const Allocation& allocation) { state_->occupancy.hold(allocation, false); }

void Scheduler::suspend(const Allocation& allocation) { state_->occupancy.hold_cores(allocation, false); }

void Scheduler::resume(const Allocation& allocation) { state_->occupancy.hold_cores(allocation, true); }

bool Scheduler::can_resume(const Allocation& allocation) const {
  return std::ranges::all_of(allocation.nodes, [&](const NodeShare& share) {
    return std::ranges::none_of(
        state_->occupancy.load(share.node).tenancies, [&](const scheduling::Tenancy& other) {
          const bool is_other_layer =
              other.partition == allocation.partition && other.layer != allocation.layer;
          return !is_other_layer && other.cores.intersects(share.cores);
        });
  });
}

void Scheduler::set_power(NodeId node, NodePower power) { state_->occupancy.set_power(node, power); }

NodePower Scheduler::power(NodeId node) const { return state_->occupancy.power(node); }

void Scheduler::set_usable(NodeId node, bool usable) { state_->occupancy.usable.set(node, usable); }

const Bits& Scheduler::idle_nodes() const { return state_->occupancy.idle; }

const Bits& Scheduler::partition_nodes(std::uint32_t partition) const {
  return state_->site.partitions[partition].nodes;
}

Bits Scheduler::unreserved_nodes(std::uint32_t partition) const {
  Bits nodes = partition_nodes(partition);
  for (const scheduling::ReservationRules& reservation : state_->policy.reservations.all())
    nodes -= reservation.nodes;
  return nodes;
}

std::uint32_t Scheduler::partition_tier(std::uint32_t partition) const {
  return state_->site.partitions[partition].tier;
}

ShareText Scheduler::describe(const NodeShare& share) const {
  const std::uint32_t threads = state_->site.hardware.shape_of(share.node).threads;
  return {.cpus = share.cores.count() * threads,
          .cpu_ids = share.cores.ranges(threads),
          .gres = gres_text(state_->site, share)};
}

const GresName& Scheduler::gres_name(std::uint32_t pool) const { return state_->site.hardware.pools[pool]; }

std::uint64_t Scheduler::gres_total(NodeId node, std::string_view name) const {
  std::uint64_t total = 0;
  for (const scheduling::NodeDevice& device : state_->site.hardware.shape_of(node).devices) {
    if (gres_name(device.pool).name == name) total += device.count;
  }
  return total;
}

}  // namespace confc
