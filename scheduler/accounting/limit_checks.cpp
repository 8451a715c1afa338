#include "scheduler/accounting/limit_checks.h"

#include <algorithm>
#include <utility>

#include "scheduler/select/search.h"

namespace confc::scheduling {
namespace {

BrokenLimit first_broken(const std::vector<LimitInForce>& limits, const JobAmounts& job) {
  for (const LimitInForce& limit : limits) {
    if (const LimitReading reading = limit.read(job); reading.is_broken) return {&limit, reading};
  }
  return {};
}

// Whether a job that breaks the limit with what it asks for does so on any nodes.
bool is_settled_by_request(const SiteRules& site, const LimitInForce& limit, const Demand& demand) {
  if (!limit.limit->only_grows)
    return limit.kind == TresKind::gres && demand.gres.empty() && !demand.takes_whole_nodes;
  if (limit.kind == TresKind::node) return limit.limit->order.caps_nodes == 0 || !limit.limit->counts_others;
  const bool knows_memory =
      demand.rules->counts_memory && (counts_memory_of_gpus(site, demand) || demand.memory.megabytes != 0);
  return knows_memory || (limit.kind != TresKind::memory && limit.kind != TresKind::billing);
}

}  // namespace

LimitChecks::TresEstimate& LimitChecks::estimate(const PartitionCandidate& job) const {
  if (job.demand_id >= estimates_.size()) estimates_.resize(job.demand_id + 1);
  TresEstimate& known = estimates_[job.demand_id];
  if (known.requested.empty())
    policy_.tres.count_request(*job.demand, job.demand->min_nodes, known.requested);
  return known;
}

const TresCounts& LimitChecks::counts_on_idle(const PartitionCandidate& job) const {
  TresEstimate& known = estimate(job);
  if (known.on_idle.empty()) {
    const Demand& demand = *job.demand;
    const auto found = find_allocation(policy_.site, occupancy_, demand, *demand.eligible, Moment::when_idle);
    policy_.tres.count_request(demand, found ? std::ssize(found->nodes) : demand.goal.min_nodes,
                               known.on_idle);
    if (found) known.cpus_on_idle = bounded(found->cpus());
    // With --exclusive it would get the GRES of those nodes too.
    if (found && demand.takes_whole_nodes) {
      policy_.tres.count_allocation(*found, scratch_);
      std::copy(scratch_.begin() + billing_tres + 1, scratch_.end(),
                known.on_idle.begin() + billing_tres + 1);
      known.on_idle[billing_tres] = policy_.tres.billing(known.on_idle, job.partition);
    }
  }
  return known.on_idle;
}

const TresCounts& LimitChecks::counts_with(const PartitionCandidate& job, Count cpus) const {
  scratch_ = counts_on_idle(job);
  if (job.demand->memory.per_cpu && scratch_[cpu_tres] > 0)
    scratch_[memory_tres] = times(scratch_[memory_tres] / scratch_[cpu_tres], cpus);
  scratch_[cpu_tres] = cpus;
  scratch_[billing_tres] = policy_.tres.billing(scratch_, job.partition);
  return scratch_;
}

JobAmounts LimitChecks::amounts_of(const PartitionCandidate& job, const TresCounts& tres) const {
  const JobCharge& charge = *job.charge;
  const bool has_default = job.time_source == JobTime::Source::partition &&
                           policy_.site.cluster.partitions[job.partition].default_time;
  return {.tres = tres,
          .time = {job.time_limit, has_default ? JobTime::Source::asked : job.time_source},
          .time_factor = charge.has(accounting::QosFlag::usage_factor_safe) ? charge.usage_factor() : 1,
          .is_free = charge.usage_factor() == 0,
          .is_safe = policy_.site.cluster.flags.enforce.safe,
          .required = job.demand->goal.required};
}

BrokenLimit LimitChecks::on_submission(const PartitionCandidate& job, Count tasks, JobTime& time) const {
  const JobCharge& charge = *job.charge;
  if (charge.on_submission.empty()) return {};
  TresCounts& submitted = estimate(job).submitted;
  if (submitted.empty()) policy_.tres.count_submission(*job.demand, submitted);
  LimitTrial trial{.job = {.tres = submitted, .time = time, .tasks = tasks},
                   .is_strict = charge.denies_on_limit,
                   .partition_max_time = policy_.site.cluster.partitions[job.partition].max_time};
  for (const LimitInForce& limit : charge.on_submission) {
    if (const auto reading = limit.limit->try_submission(limit, trial)) return {&limit, *reading};
  }
  time = trial.job.time;
  return {};
}

BrokenLimit LimitChecks::before_selection(const PartitionCandidate& job) const {
  const JobCharge* charge = job.charge;
  if (!charge) return {};
  if (!charge->before_selection.empty()) {
    if (const BrokenLimit broken = first_broken(charge->before_selection, amounts_of(job, scratch_)))
      return broken;
  }
  if (charge->node_cap && !charge->forbidden && job.least_nodes > charge->node_cap->value)
    return {&*charge->node_cap, {0, job.least_nodes, true}};
  return {};
}

BrokenLimit LimitChecks::after_selection(const PartitionCandidate& job, const Allocation* allocation) const {
  if (!job.charge || job.charge->after_selection.empty()) return {};
  if (!allocation) return first_broken(job.charge->after_selection, amounts_of(job, counts_on_idle(job)));

  // A job that asks for any GPU passes a limit on one type, although it counts against it once it runs.
  const TresCatalog& tres = policy_.tres;
  const TresCounts& asked = requested(job);
  tres.count_allocation(*allocation, scratch_);
  if (!job.demand->gres.empty() && !job.demand->takes_whole_nodes) {
    for (TresIndex index = billing_tres + 1; index < tres.size(); ++index) {
      if (asked[index] == 0) scratch_[index] = 0;
    }
    scratch_[billing_tres] = tres.billing(scratch_, job.partition);
  }
  JobAmounts amounts = amounts_of(job, scratch_);
  amounts.allocation = allocation;
  return first_broken(job.charge->after_selection, amounts);
}

BrokenLimit LimitChecks::with_cpus(const PartitionCandidate& job, Count cpus) const {
  if (!job.charge || job.charge->after_selection.empty()) return {};
  return first_broken(job.charge->after_selection, amounts_of(job, counts_with(job, cpus)));
}

BrokenLimit LimitChecks::on_any_nodes(const PartitionCandidate& job) const {
  if (!job.charge || job.charge->after_selection.empty()) return {};
  const JobAmounts amounts = amounts_of(job, requested(job));
  for (const LimitInForce& limit : job.charge->after_selection) {
    const LimitReading reading = limit.read(amounts);
    if (reading.is_broken && is_settled_by_request(policy_.site, limit, *job.demand))
      return {&limit, reading};
  }
  return {};
}

BrokenLimit LimitChecks::for_good(const PartitionCandidate& job) const {
  if (!job.charge) return {};
  UsageCounts nothing;
  nothing.tres.resize(policy_.tres.size());
  for (const auto* limits : {&job.charge->before_selection, &job.charge->after_selection}) {
    for (const LimitInForce& limit : *limits) {
      LimitInForce alone = limit;
      alone.usage = &nothing;
      const LimitReading reading = alone.read(amounts_of(job, counts_on_idle(job)));
      if (reading.is_broken) return {&limit, reading};
    }
  }
  return {};
}

BrokenLimit LimitChecks::by_name(const PartitionCandidate& job, std::string_view reason) const {
  for (const auto* limits : {&job.charge->before_selection, &job.charge->after_selection}) {
    for (const LimitInForce& limit : *limits) {
      if (limit.reason() != reason) continue;
      LimitReading reading = limit.read(amounts_of(job, counts_on_idle(job)));
      if (const Count cpus = estimate(job).cpus_on_idle; !reading.is_broken && cpus > 0)
        reading = limit.read(amounts_of(job, counts_with(job, cpus)));
      if (reading.is_broken) return {&limit, reading};
    }
  }
  return {};
}

// Slurm splits each NodeName line into the nodes in use and the rest. A line with none in use stays as it is.
Bits LimitChecks::nodes_to_avoid(const PartitionCandidate& job) const {
  if (!job.charge || !job.charge->node_cap) return {};
  const Cluster& cluster = policy_.site.cluster;
  Bits used(cluster.nodes.size());
  bool has_group = false;
  for (const LimitInForce& limit : job.charge->after_selection) {
    if (limit.tres != node_tres || limit.limit->order.caps_nodes == 0 || !limit.usage) continue;
    if (limit.limit->attribute == accounting::Attribute::grp_tres && std::exchange(has_group, true)) continue;
    for (const auto& [node, jobs] : limit.usage->jobs_on_node) used.set(node);
  }
  used &= *job.demand->eligible;
  if (used.none()) return {};
  Bits others(used.size());
  for (const NodeId node : used) {
    if (others.test(node)) continue;
    for (const NodeId neighbour : cluster.group_of(node).nodes) others.set(neighbour);
  }
  return others - used;
}

// A job that waits counts in the QOS of each of its partitions, and once it starts only in that of one. Of
// its own QOS it counts in the first, whichever it starts under.
void LimitChecks::count_submitted(const AdmittedJob& job, const PartitionCandidate* but, Count tasks) {
  const JobCharge& first = *job.candidates.front().charge;
  seen_.clear();
  if (but) {
    const auto kept = std::ranges::find_if(job.candidates, [&](const PartitionCandidate& candidate) {
      return candidate.charge->qos == first.qos && candidate.partition == but->partition;
    });
    seen_ = (kept == job.candidates.end() ? *but : *kept).charge->counted_in;
  }
  for (const PartitionCandidate& candidate : job.candidates) {
    if (candidate.charge->qos != first.qos) continue;
    for (UsageCounts* counts : candidate.charge->counted_in) {
      if (std::ranges::find(seen_, counts) != seen_.end()) continue;
      counts->submitted += tasks;
      seen_.push_back(counts);
    }
  }
}

void LimitChecks::observe(const JobNews& news) {
  if (!news.job || !news.job->candidates.front().charge) return;
  const int sign = news.milestone == Milestone::submitted || news.milestone == Milestone::started ? 1 : -1;
  if (!news.candidate) return count_submitted(*news.job, nullptr, sign * Count{news.tasks});

  if (news.job->candidates.size() > 1) count_submitted(*news.job, news.candidate, -sign);
  const JobCharge& charge = *news.candidate->charge;
  if (!charge.association) return;
  policy_.tres.count_allocation(*news.allocation, scratch_);
  const UsageClock& clock = policy_.usage.clock();
  const SimTime since = std::max(news.allocated, clock.last_calculation());
  const RunChange change{.sign = sign,
                         .usage_factor = charge.usage_factor(),
                         .unbooked_since = since,
                         .now = news.time,
                         .limit_end = std::min(news.limit_end, limit_seconds(UINT32_MAX - 1)),
                         .faded_seconds = clock.faded(news.time - since)};
  for (UsageCounts* counts : charge.counted_in) counts->count_run(*news.allocation, scratch_, change);
  policy_.usage.bill(*charge.association, scratch_[billing_tres], change);
}

}  // namespace confc::scheduling
