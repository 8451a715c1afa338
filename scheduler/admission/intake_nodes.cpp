#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/limit_text.h"
#include "scheduler/admission/intake.h"

// JobIntake: whether any nodes could suit a job.
namespace confc::scheduling {
namespace {

// Whether a job that breaks a limit must still have nodes that suit it in order to be queued.
bool is_tested_despite(const Policy& policy, PendingReason reason, std::size_t partitions) {
  if (reason == PendingReason::partition_config && policy.excuses_cpu_count) return false;
  if (reason == PendingReason::partition_node_limit && policy.excuses_node_count) return false;
  return policy.tests_over_any_limit || partitions > 1;
}

bool is_outside_reservation(const PartitionCandidate& job) {
  const ReservationRules* own = job.reservation;
  return own && own->confines_jobs() && !own->nodes.has_in_common(job.demand->rules->nodes, job.least_nodes);
}

}  // namespace

bool JobIntake::is_stopped_before_nodes(const PartitionCandidate& job) const {
  if (!job.charge) return false;
  const BrokenLimit broken = checks_.before_selection(job);
  return (broken && broken.limit->limit->order.before_selection != 0) ||
         policy_.reservations.opens_at(job, policy_.now) != policy_.now;
}

bool JobIntake::is_crowded_out(const PartitionCandidate& job) const {
  if (!job.reservation) return false;
  const Bits room = policy_.reservations.room_for(job, policy_.now).nodes;
  if (job.demand->goal.required && !room.contains(*job.demand->goal.required)) return true;
  return admission_.is_too_little(*job.demand, room) && !policy_.reservations.is_covered(job, policy_.now);
}

// Slurm does not look at the nodes while other reservations cover all of the job's own.
bool JobIntake::is_covered(const PartitionCandidate& job) const {
  return policy_.reservations.is_covered(job, policy_.now) && !job.demand->goal.required;
}

// The nodes that the job would get, with none busy, in the first of its partitions that has them.
// Reservations count only if they leave it enough in some partition.
Count JobIntake::likely_nodes(const AdmittedJob& job) const {
  for (const bool minds_reservations : {true, false}) {
    for (const PartitionCandidate& plain : job.candidates) {
      if (plain.is_attracted) break;
      const Demand& demand = *plain.demand;
      const Count nodes = admission_.nodes_on_idle(
          demand,
          minds_reservations ? policy_.reservations.room_for(plain, policy_.now).nodes : *demand.eligible);
      if (nodes != 0) return nodes;
    }
  }
  return 1;
}

// A MAGNETIC reservation takes a job only if it has as many nodes as the job would get outside it.
void JobIntake::drop_small_magnets(AdmittedJob& job) const {
  if (!job.candidates.back().is_attracted) return;
  const Count nodes = likely_nodes(job);
  std::erase_if(job.candidates, [&](const PartitionCandidate& attracted) {
    const ReservationRules* magnet = attracted.is_attracted ? attracted.reservation : nullptr;
    if (!magnet || magnet->is_flexible || magnet->nodes.none()) return false;
    return !magnet->nodes.has_in_common(policy_.site.partitions[attracted.partition].nodes, nodes);
  });
}

// A job that slurmctld has accepted already outlasts reservations in its way.
JobIntake::Outlook JobIntake::outlook_of(const JobOption& option, const PartitionCandidate& job,
                                         bool is_accepted) const {
  const SiteRules& site = policy_.site;
  const bool is_barred = job.barred != PendingReason::none;
  if (is_barred && site.cluster.flags.part_limits == EnforcePartLimits::any && options_.size() > 1)
    return Outlook::skipped;
  if (is_barred && job.barred != PendingReason::partition_down &&
      !is_tested_despite(site.policy, job.barred, options_.size()))
    return Outlook::excused;
  const bool can_choose = option.application->can_choose;
  const Goal& goal = job.demand->goal;
  const bool is_untried =
      (can_choose && goal.min_nodes > goal.max_nodes) || (job.charge && job.charge->forbidden);
  const bool suits = can_choose ? is_accepted || !is_crowded_out(job) : is_covered(job);
  if ((suits && !is_untried) || is_stopped_before_nodes(job)) return Outlook::hopeful;
  return is_untried ? Outlook::untried : Outlook::hopeless;
}

// Empty unless the job's terms are to blame, which nothing that looks at its resources alone could say.
std::string JobIntake::blame_terms(const JobOption& hopeless) const {
  const Demand& demand = *hopeless.application->demand;
  const Applications& plain = admission_.applications(*demand.asked);
  if (!plain || !std::ranges::all_of(*plain, &Application::can_choose)) return {};
  if (hopeless.application->can_choose)
    return "other reservations take nodes that it needs before it would end";
  if (hopeless.reservation && hopeless.reservation->confines_jobs()) {
    return fmt::format("it does not fit on the nodes that reservation `{}` has in `{}`",
                       hopeless.reservation->name(), demand.rules->partition->name);
  }
  const JobCharge* charge = hopeless.charge;
  if (!charge || !charge->node_cap) return {};
  const LimitText text = describe_limit(policy_, *charge, {&*charge->node_cap, {}});
  return fmt::format("it does not fit on {}, and {} has {}", counted(charge->node_cap->value, "node"),
                     text.holder, text.setting);
}

// Every pass tries a job in each of its partitions. Only once Slurm has found nodes for it in one does it
// leave out those with too few nodes of its reservation.
void JobIntake::queue_where_no_nodes_suit(AdmittedJob& job) const {
  const auto has_named_nodes = [](const PartitionCandidate& candidate) {
    return !candidate.demand->names_foreign_node();
  };
  const bool has_them_somewhere = std::ranges::any_of(job.candidates, has_named_nodes);
  const bool has_found_nodes = std::ranges::any_of(job.candidates, [&](const PartitionCandidate& candidate) {
    return candidate.barred != PendingReason::bad_constraints && !is_covered(candidate);
  });
  for (PartitionCandidate& candidate : job.candidates) {
    if (candidate.barred != PendingReason::bad_constraints) continue;
    if (has_named_nodes(candidate)) {
      candidate.is_tried_in_vain = !has_found_nodes || !is_outside_reservation(candidate);
    } else if (has_them_somewhere) {
      // With -p a,b -w n1 the try in `a`, which lacks n1, keeps n1 from it in `b`.
      candidate.barred =
          candidate.demand->rules->starts_jobs ? PendingReason::none : PendingReason::partition_down;
    }
  }
}

// A job that no nodes suit is rejected, unless slurmctld stops before it finds that out.
Result<void> JobIntake::check_nodes(const JobRequest& request, bool is_accepted, AdmittedJob& job) const {
  if (request.hold) return {};
  const JobOption* hopeless = nullptr;
  bool has_hope = false;
  bool is_all_skipped = true;
  std::size_t at = 0;
  for (; at < options_.size() && !options_[at].is_attracted; ++at) {
    PartitionCandidate& candidate = job.candidates[at];
    const Outlook outlook = outlook_of(options_[at], candidate, is_accepted);
    is_all_skipped &= outlook == Outlook::skipped;
    has_hope |= outlook == Outlook::hopeful ||
                (candidate.barred == PendingReason::partition_down && options_.size() > 1 &&
                 policy_.site.cluster.flags.part_limits == EnforcePartLimits::all);
    if (outlook == Outlook::untried) hopeless = nullptr;
    if (outlook == Outlook::hopeless) hopeless = &options_[at];
    if (options_[at].application->can_choose) continue;
    candidate.fits_nowhere = is_covered(candidate);
    if (candidate.fits_nowhere || candidate.barred != PendingReason::none) continue;
    candidate.barred = PendingReason::bad_constraints;
  }
  has_hope |= job.candidates[at - 1].barred == PendingReason::partition_down &&
              (options_.size() > 1 || policy_.site.policy.queues_anything_while_down);
  if (is_all_skipped && !has_hope && !is_accepted) {
    return refuse(
        "Requested partition configuration not available now",
        "under EnforcePartLimits=ANY, each of its partitions is down or has a limit that it breaks");
  }
  if (hopeless && !has_hope)
    return refuse(std::string(rejection_text(hopeless->application->obstacle)), blame_terms(*hopeless));
  if (request.leader().partitions.size() > 1) queue_where_no_nodes_suit(job);
  return {};
}

}  // namespace confc::scheduling
