#include "scheduler/admission/intake.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/limit_text.h"
#include "scheduler/admission/lookup.h"

namespace confc::scheduling {
namespace {

using accounting::QosFlag;

// A job without --time takes the DefaultTime of its first partition.
JobTime time_asked(const JobRequest& request, const Partition& first) {
  const std::optional<std::uint64_t> minutes = request.time_limit ? request.time_limit : first.default_time;
  return minutes ? JobTime{*minutes} : JobTime{unlimited, JobTime::Source::partition};
}

std::uint32_t rank_of(const PartitionRules& rules, const JobCharge* charge, bool has_reservation) {
  const std::uint32_t by_preemption = charge && charge->qos ? charge->qos->preemption_rank : 0;
  return by_preemption << PartitionCandidate::preemption_rank_shift | (has_reservation ? 1U : 0U) << 16U |
         rules.tier;
}

std::optional<Breach> foreign_node_breach(const Demand& demand) {
  if (!demand.names_foreign_node()) return std::nullopt;
  return Breach{PendingReason::bad_constraints, "Requested nodes not in this partition",
                fmt::format("-w names a node that `{}` does not have", demand.rules->partition->name)};
}

}  // namespace

std::string lack_of_size(std::string_view first_partition) {
  return fmt::format("as `{}` comes first and is closed to it, Slurm finds no size for it unless it has -N",
                     first_partition);
}

Result<JobIntake::Reservations> JobIntake::reservations_named(const JobRequest& request) const {
  Reservations all;
  if (request.reservation.empty() || !policy_.site.cluster.reservations) return all;
  for (const std::string_view name : split(request.reservation)) {
    all.push_back(policy_.reservations.find(name));
    if (all.back()) continue;
    const bool is_listed = policy_.site.cluster.reservations->find(name) != nullptr;
    return refuse("Requested reservation is invalid",
                  is_listed ? fmt::format("reservation `{}` is over", name)
                            : fmt::format("there is no reservation `{}`", name));
  }
  std::ranges::stable_sort(all, {},
                           [&](const ReservationRules* one) { return one->times.at(policy_.now).begin; });
  return all;
}

Result<void> JobIntake::find_charges(const JobRequest& request,
                                     const std::vector<std::uint32_t>& partitions) {
  found_charges_.clear();
  for (const std::uint32_t partition : partitions) {
    const ChargeBook::Charges& charges = charges_.find(request.owner, partition);
    if (!charges && found_charges_.empty()) return fail(charges.error());
    if (!charges || (!found_charges_.empty() && found_charges_[0]->association &&
                     charges->front()->association != found_charges_[0]->association)) {
      return refuse("Multiple partition job request not supported when a partition is set in the association",
                    fmt::format("user `{}` has an association of its own for one of these partitions",
                                request.owner.user));
    }
    found_charges_.insert(found_charges_.end(), charges->begin(), charges->end());
  }
  for (const JobCharge* charge : found_charges_) {
    if (!charge->has(QosFlag::requires_reservation) || !request.reservation.empty()) continue;
    if (!loses_faulty_list(policy_.site, request.owner)) {
      return refuse("Invalid qos specification",
                    fmt::format("QOS `{}` has RequiresReservation, so the job must name a --reservation",
                                charge->qos->name()));
    }
    found_charges_.clear();
    for (const std::uint32_t partition : partitions)
      found_charges_.push_back(charges_.find_without_qos(request.owner, partition)->front());
    break;
  }
  return {};
}

Result<void> JobIntake::add_option(const JobRequest& request, KnownResources& known, std::size_t at,
                                   JobOption option) {
  SizeTerms terms{.is_root = request.owner.user == "root", .names_reservation = !request.reservation.empty()};
  if (const JobCharge* charge = option.charge) {
    terms.waives_min_nodes = charge->has(QosFlag::partition_min_nodes);
    terms.waives_max_nodes = charge->has(QosFlag::partition_max_nodes);
    if (charge->node_cap) terms.most_nodes = charge->node_cap->value;
  }
  if (const ReservationRules* reservation = option.reservation) {
    terms.reservation = reservation->id + 1;
    if (reservation->confines_jobs()) terms.within = &reservation->nodes;
  }
  const Applications& all = admission_.applications(known, terms);
  if (!all) return fail(all.error());
  option.application = &(*all)[at];
  // A reservation attracts even a job whose -w names other nodes, which that attempt then keeps from it.
  if (!option.is_attracted || option.application->can_choose || option.application->demand->goal.required)
    options_.push_back(option);
  return {};
}

// The options of the job's first QOS and reservation come first, one for each partition.
Result<void> JobIntake::add_options(const JobRequest& request, KnownResources& known,
                                    const Reservations& reservations) {
  const std::size_t partitions = known.partitions->size();
  const std::size_t qos_count = std::max<std::size_t>(found_charges_.size() / partitions, 1);
  const auto add_all = [&](const ReservationRules* reservation, bool is_attracted) -> Result<void> {
    for (std::size_t qos = 0; qos < qos_count; ++qos) {
      for (std::size_t at = 0; at < partitions; ++at) {
        const JobCharge* charge = found_charges_.empty() ? nullptr : found_charges_[at * qos_count + qos];
        if (is_attracted && !policy_.reservations.admits(*reservation, *charge, true)) continue;
        if (auto added = add_option(request, known, at, {nullptr, charge, reservation, is_attracted}); !added)
          return added;
      }
    }
    return {};
  };
  Result<void> added = reservations.empty() ? add_all(nullptr, false) : Result<void>();
  for (const ReservationRules* reservation : reservations) {
    if (added) added = add_all(reservation, false);
  }
  for (const ReservationRules& reservation : policy_.reservations.all()) {
    if (added && reservation.is_magnetic && request.reservation.empty()) added = add_all(&reservation, true);
  }
  return added;
}

Result<void> JobIntake::list_options(const JobRequest& request, const Reservations& reservations) {
  options_.clear();
  KnownResources* known = nullptr;
  if (request.leader().partitions.empty() && !reservations.empty() && reservations.front()->partition) {
    Resources moved = request.leader();
    moved.partitions = {policy_.site.cluster.partitions[*reservations.front()->partition].name};
    known = &admission_.know(moved);
  } else {
    known = &admission_.know(request.leader());
  }
  if (!known->partitions) return fail(known->partitions.error());
  if (!policy_.is_empty()) {
    if (auto found = find_charges(request, *known->partitions); !found) return found;
  }
  return add_options(request, *known, reservations);
}

// Of several QOS, the last decides whom the job goes ahead of.
PartitionCandidate JobIntake::candidate_of(const JobOption& option) const {
  const Demand& demand = *option.application->demand;
  const auto partitions = static_cast<std::uint32_t>(policy_.site.partitions.size());
  return {.demand_id = option.application->demand_id,
          .partition = demand.partition,
          .barred = demand.rules->starts_jobs ? PendingReason::none : PendingReason::partition_down,
          .demand = &demand,
          .least_nodes = static_cast<std::uint32_t>(demand.goal.min_nodes),
          .least_cpus = static_cast<std::uint64_t>(demand.goal.cpus),
          .ranked_cpus = static_cast<std::uint64_t>(demand.submitted_cpus),
          .charge = option.charge,
          .reservation = option.reservation,
          .first_demand = options_.front().application->demand,
          .line = option.reservation ? partitions + option.reservation->id : demand.partition,
          .rank = rank_of(*demand.rules, options_.back().charge, option.reservation != nullptr),
          .is_attracted = option.is_attracted};
}

Result<AdmittedJob> JobIntake::meet_partitions(const JobRequest& request, JobTime time) {
  const EnforcePartLimits enforcement = policy_.site.cluster.flags.part_limits;
  AdmittedJob job;
  job.candidates.reserve(options_.size());
  std::optional<Breach> first_breach;
  std::size_t broken = 0;
  std::size_t named = 0;
  for (const JobOption& option : options_) {
    const Partition& partition = *option.application->demand->rules->partition;
    const JobCharge* charge = option.charge;
    const bool waives_time = charge && charge->has(QosFlag::partition_time_limit);
    const bool has_time = time.source != JobTime::Source::partition && !waives_time;
    std::optional<Breach> breach = admission_.breach_of(
        *option.application, request,
        has_time ? std::optional(request.time_min.value_or(time.minutes)) : std::nullopt);
    if (charge && charge->forbidden &&
        (charge->forbidden->refuses || (!breach && enforcement != EnforcePartLimits::no))) {
      breach = charge->forbidden;
      breach->reason = PendingReason::partition_config;
    }
    if (!breach && enforcement != EnforcePartLimits::no && !option.is_attracted)
      breach = foreign_node_breach(*option.application->demand);
    if (breach && is_refused(*breach, enforcement, request.leader()))
      return refuse(breach->message, breach->detail);
    if (job.candidates.empty()) {
      job.lacks_size = breach && breach->refuses && !request.leader().max_nodes;
    } else if (job.lacks_size && !(breach && breach->refuses)) {
      breach = Breach{PendingReason::partition_node_limit};
    }

    PartitionCandidate& candidate = job.candidates.emplace_back(candidate_of(option));
    const std::uint64_t minutes = time.source == JobTime::Source::partition
                                      ? partition.default_time.value_or(partition.max_time)
                                      : time.minutes;
    candidate.time_limit = breach || waives_time ? minutes : std::min(minutes, partition.max_time);
    candidate.time_source = time.source;
    if (breach) candidate.barred = breach->reason;
    if (option.is_attracted) continue;
    ++named;
    if (breach && broken++ == 0) first_breach = std::move(breach);
  }
  if (is_enforced(enforcement, broken, named)) return refuse(first_breach->message, first_breach->detail);
  return job;
}

// The job's first QOS is asked, in each partition, about what the job asks of the first.
Result<JobTime> JobIntake::meet_limits(JobTime time, Count tasks) const {
  const JobOption& first = options_.front();
  PartitionCandidate candidate = candidate_of(first);
  for (const JobOption& option : options_) {
    if (option.charge->qos != first.charge->qos || option.reservation != first.reservation) break;
    candidate.charge = option.charge;
    candidate.partition = option.charge->partition;
    if (const BrokenLimit broken = checks_.on_submission(candidate, tasks, time)) {
      LimitText text = describe_limit(policy_, *candidate.charge, broken);
      return refuse(
          text.reason +
              ": Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)",
          std::move(text.sentence));
    }
  }
  return time;
}

// The partitions are asked before the limits, and again after them, since a limit may give the job its time.
Result<AdmittedJob> JobIntake::meet_policy(const JobRequest& request, const Arrival& arrival) {
  const JobOption& first = options_.front();
  const JobTime asked = time_asked(request, *first.application->demand->rules->partition);
  Result<AdmittedJob> job = meet_partitions(request, asked);
  // A size that Slurm derives, as nodes from -n, breaks a partition's limit only after the limits were asked.
  const auto fails_late = [](const JobOption& option) { return option.application->size_breach.has_value(); };
  const bool one_will_do = policy_.site.cluster.flags.part_limits == EnforcePartLimits::any;
  if (!first.charge || arrival.is_accepted) return job;
  if (!job && !(one_will_do ? std::ranges::any_of(options_, fails_late) : fails_late(first))) return job;
  const Result<JobTime> time = meet_limits(asked, arrival.tasks);
  if (!time) return fail(time.error());
  if (!job || *time == asked) return job;
  job = meet_partitions(request, *time);
  if (job) return job;
  return refuse(
      "Requested partition configuration not available now",
      fmt::format("without --time it takes the longest that its limits allow, so it {}", job.error().remedy));
}

// Under EnforcePartLimits this comes before the limits of associations and QOS, and otherwise after them.
Result<void> JobIntake::check_tasks(bool lacks_size) const {
  const Demand& demand = *options_.front().application->demand;
  if (!policy_.site.policy.needs_task_per_node || demand.tasks == 0) return {};
  if (!lacks_size && demand.tasks >= demand.min_nodes) return {};
  return refuse("Task count specification invalid",
                lacks_size ? lack_of_size(demand.rules->partition->name)
                           : fmt::format("{} cannot use {}", counted(demand.tasks, "task"),
                                         counted(demand.min_nodes, "node")));
}

Result<void> JobIntake::check_reservations() const {
  for (const JobOption& option : options_) {
    const ReservationRules* reservation = option.reservation;
    if (!reservation || policy_.reservations.admits(*reservation, *option.charge, false)) continue;
    return refuse("Access denied to requested reservation",
                  fmt::format("reservation `{}` is {}", reservation->name(), who_may_use(*reservation)));
  }
  return {};
}

Result<AdmittedJob> JobIntake::admit(const JobRequest& request, const Arrival& arrival) {
  if (request.array) {
    if (auto allowed = check_array(policy_.site, *request.array); !allowed) return fail(allowed.error());
  }
  const Result<Reservations> reservations = reservations_named(request);
  if (auto listed = list_options(request, reservations.value_or(Reservations())); !listed)
    return fail(listed.error());
  const JobCharge* charge = options_.front().charge;
  const bool is_operator =
      arrival.is_accepted || request.owner.user == "root" || (charge && charge->is_operator);
  if (request.nice < 0 && !is_operator && policy_.accounts.is_known() && !charge->stands_in)
    return refuse("Invalid --nice value", "only an operator may raise a job's priority");

  if (policy_.site.cluster.flags.part_limits != EnforcePartLimits::no) {
    if (auto enough = check_tasks(false); !enough) return fail(enough.error());
  }
  Result<AdmittedJob> job = meet_policy(request, arrival);
  if (!job) return job;
  if (auto enough = check_tasks(job->lacks_size); !enough) return fail(enough.error());
  if (!reservations) return fail(reservations.error());
  if (auto allowed = check_reservations(); !allowed) return fail(allowed.error());
  if (auto suited = check_nodes(request, arrival.is_accepted, *job); !suited) return fail(suited.error());
  drop_small_magnets(*job);
  if (is_operator && request.priority != 0U) job->priority = request.priority;
  job->names_unknown_reservation = !request.reservation.empty() && reservations->empty();
  return job;
}

PartitionCandidate JobIntake::running_candidate(const JobRequest& request, std::uint32_t partition) {
  const JobCharge* charge = policy_.is_empty() ? nullptr : &charges_.of_running(request.owner, partition);
  const ReservationRules* reservation = policy_.reservations.find(request.reservation);
  return {.partition = partition,
          .time_limit = request.time_limit.value_or(unlimited),
          .barred = PendingReason::partition_config,
          .charge = charge,
          .reservation = reservation,
          .line = partition,
          .rank = rank_of(policy_.site.partitions[partition], charge, reservation != nullptr)};
}

}  // namespace confc::scheduling
