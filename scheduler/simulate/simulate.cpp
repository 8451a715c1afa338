#include "scheduler/simulate/simulate.h"

#include <algorithm>

#include <fmt/format.h>

#include "scheduler/queue/backfill/backfill.h"
#include "scheduler/queue/job_life.h"
#include "scheduler/queue/preemption.h"

namespace confc::scheduling {
namespace {

SimTime next_multiple(SimTime time, SimTime interval) { return (time + interval - 1) / interval * interval; }

std::vector<std::uint32_t> submission_order(const Workload& workload) {
  std::vector<std::uint32_t> groups;
  for (std::uint32_t group = 0; group < workload.groups.size(); ++group) {
    if (workload.groups[group].count > 0) groups.push_back(group);
  }
  std::ranges::stable_sort(
      groups, {}, [&](std::uint32_t group) { return workload.jobs[workload.groups[group].first].submit; });
  return groups;
}

class Simulation {
 public:
  Simulation(const Cluster& cluster, const Workload& workload, const SimulationOptions& options)
      : workload_(workload), options_(options), settings_(schedule_settings(cluster)), scheduler_(cluster) {}

  SimulationOutcome run() {
    ledger_.outcome().begin = submissions_.empty() ? 0 : next_submission();
    for (std::size_t turn = 1; next_time() <= std::min(options_.until, never - 1); ++turn) {
      now_ = next_time();
      step();
      if (options_.progress && turn % 1024 == 0) options_.progress(submitted_jobs_ - queue_.size());
    }
    return finish();
  }

 private:
  // The last job of a partition that did not fit. It will not until its island or the jobs ahead change.
  struct Failure {
    JobIndex job = no_index;
    std::uint64_t epoch = 0;
    std::uint64_t ahead = 0;
    PendingReason reason = PendingReason::none;
  };

  SimTime next_submission() const {
    if (submitted_ == submissions_.size()) return never;
    return workload_.jobs[workload_.groups[submissions_[submitted_]].first].submit;
  }

  SimTime next_time() const {
    return std::min(
        {life_.next_event(), next_submission(), power_.next_change(), backfill_at_, full_pass_at_});
  }

  void step() {
    queue_.advance(now_);
    const bool nodes_freed = power_.advance(now_);
    if (life_.advance(now_) || nodes_freed) schedule(settings_.queue_depth);
    // Each job is scheduled before the next is submitted, as when sbatch is called for one after another.
    while (next_submission() == now_) {
      const std::uint32_t group = submissions_[submitted_++];
      life_.submit(group);
      submitted_jobs_ += workload_.groups[group].count;
      backfill_.earn_work(workload_.groups[group].count);
      schedule(settings_.queue_depth);
    }
    if (life_.next_event() == now_) return;
    if (full_pass_at_ == now_) {
      full_pass_at_ = never;
      schedule(workload_.jobs.size() * settings_.partitions.size());
    }
    if (backfill_at_ == now_) run_backfill();
    power_.suspend_idle_nodes();
  }

  void schedule(std::size_t depth) {
    life_.resume_suspended();
    life_.queue_released();
    do {
      start_in_order(depth);
      life_.resume_suspended();
    } while (life_.queue_released());
    want_backfill();
  }

  // Backfill runs at its interval, but only when something has changed since its last pass.
  void want_backfill() {
    if (!settings_.backfill.enabled || queue_.empty()) return;
    backfill_at_ = next_multiple(std::max(now_, last_backfill_ + 1), settings_.backfill.interval);
  }

  void run_backfill() {
    backfill_at_ = never;
    last_backfill_ = now_;
    const std::size_t started =
        backfill_.run(queue_, now_, [&](const Waiting& waiting, Allocation allocation) {
          ledger_[waiting.job].backfilled = true;
          life_.start(waiting.job, *waiting.candidate, std::move(allocation));
        });
    if (started > 0) schedule(settings_.queue_depth);
  }

  void begin_walk() {
    available_ = scheduler_.usable_nodes();
    ahead_ = 0;
    queue_.begin_walk();
  }

  // Starts jobs in the queue's order. One that must wait keeps later jobs off its partition's nodes.
  // `depth` limits the jobs that are passed over without doing so.
  void start_in_order(std::size_t depth) {
    if (queue_.empty()) return;
    begin_walk();
    while (const Waiting* waiting = queue_.next()) {
      const PendingReason reason = try_to_start(*waiting);
      if (reason == PendingReason::none || hold_back(*waiting, reason)) continue;
      if (--depth > 0) continue;
      full_pass_at_ = next_multiple(now_ + 1, settings_.full_pass_interval);
      break;
    }
  }

  // Returns whether the job closes its whole partition.
  bool hold_back(const Waiting& waiting, PendingReason reason) {
    const PartitionCandidate& job = *waiting.candidate;
    if (!holds_back_queue(reason)) return false;
    ahead_ = (ahead_ * 1'000'003 + waiting.job + 1) * 1'000'003 + job.partition;
    // A job that names all its nodes waits for those alone.
    const Bits& required = scheduler_.required_nodes(job);
    if (reason != PendingReason::nodes_unavailable && required.any() && required.count() >= job.least_nodes) {
      available_ -= required;
      return false;
    }
    available_ -= scheduler_.partition_nodes(job.partition);
    queue_.skip_partition(job.partition);
    return true;
  }

  PendingReason reason_to_wait(const PartitionCandidate& job, PendingReason refusal) const {
    if (!scheduler_.usable_nodes().contains(scheduler_.required_nodes(job))) return refusal;
    const bool has_too_few =
        available_.count_common(scheduler_.partition_nodes(job.partition)) < job.least_nodes;
    return has_too_few ? PendingReason::nodes_unavailable : refusal;
  }

  const Bits& nodes_for(const PartitionCandidate& job) {
    if (running_jobs_.suspended().empty()) return available_;
    narrowed_ = available_;
    running_jobs_.keep_for_suspended(scheduler_.partition_tier(job.partition), narrowed_);
    return narrowed_;
  }

  PendingReason try_to_start(const Waiting& waiting) {
    const PartitionCandidate& job = *waiting.candidate;
    Failure& failure = failures_[job.partition];
    if (failure.job == waiting.job && failure.ahead == ahead_ &&
        failure.epoch == running_jobs_.island_of(job.partition).epoch)
      return failure.reason;
    const Bits& nodes = nodes_for(job);
    Selection selection = scheduler_.select(job, &nodes);
    if (!selection && holds_back_queue(selection.error()))
      selection = make_room(job, nodes, selection.error());
    if (!selection) {
      failure = {waiting.job, running_jobs_.island_of(job.partition).epoch, ahead_,
                 reason_to_wait(job, selection.error())};
      return failure.reason;
    }
    life_.start(waiting.job, job, std::move(*selection));
    return PendingReason::none;
  }

  Selection make_room(const PartitionCandidate& job, const Bits& nodes, PendingReason reason) {
    while (auto preemption = preemptor_.find(job, nodes)) {
      if (preemption->victims.empty()) return std::move(preemption->allocation);
      bool are_gone = true;
      bool only_suspended = true;
      for (const RunningJob* victim : preemption->victims) {
        only_suspended &=
            settings_.partitions[victim->allocation.partition].preempt_mode == PreemptMode::suspend;
        are_gone &= life_.preempt(victim->job);
      }
      if (only_suspended) return std::move(preemption->allocation);
      if (!are_gone) break;
      if (Selection selection = scheduler_.select(job, &nodes)) return selection;
    }
    return tl::unexpected(reason);
  }

  void explain_waiting_jobs() {
    for (JobIndex job = 0; job < workload_.jobs.size(); ++job) {
      if (queue_.contains(job)) ledger_.set_reason(job, to_string(PendingReason::priority));
    }
    begin_walk();
    while (const Waiting* waiting = queue_.next()) {
      const Selection selection = scheduler_.select(*waiting->candidate, &nodes_for(*waiting->candidate));
      if (selection) continue;
      const PendingReason reason = reason_to_wait(*waiting->candidate, selection.error());
      ledger_.set_reason(waiting->job, to_string(reason));
      hold_back(*waiting, reason);
    }
  }

  std::string node_state(NodeId node) const {
    const std::string_view configured = to_string(scheduler_.cluster().nodes[node].state);
    std::string state = "idle";
    if (running_jobs_.room(node).cpus < running_jobs_.capacity(node).cpus)
      state = running_jobs_.room(node).cpus > 0 ? "mix" : "alloc";
    for (const auto& [word, shown] :
         {std::pair{"DOWN", "down"}, {"DRAIN", "drain"}, {"FAIL", "fail"}, {"FUTURE", "futr"}}) {
      if (configured.starts_with(word)) state = shown;
    }
    return state.append(power_.mark(node));
  }

  SimulationOutcome finish() {
    SimulationOutcome& outcome = ledger_.outcome();
    if (options_.until != never) outcome.end = options_.until;
    explain_waiting_jobs();
    for (JobIndex job = 0; job < workload_.jobs.size(); ++job) {
      if (!has_ended(ledger_[job].state)) ledger_.close_tenure(job, outcome.end);
    }
    outcome.uptimes = power_.take_uptimes(outcome.end);
    for (NodeId node = 0; node < scheduler_.cluster().nodes.size(); ++node) {
      outcome.node_states.push_back(node_state(node));
      outcome.dynamic_nodes.push_back(power_.is_dynamic(node));
      outcome.node_gpus.push_back(scheduler_.gres_total(node, "gpu"));
    }
    outcome.warnings = unmodelled_settings(scheduler_.cluster());
    if (power_.boots_too_slowly()) {
      outcome.warnings.push_back(
          fmt::format("a boot time of {} s is above ResumeTimeout, after which Slurm would mark a node down",
                      options_.boot_time));
    }
    if (backfill_.passes_cut_short() > 0) {
      outcome.warnings.push_back(
          fmt::format("in {} of {} backfill passes, only the front of the queue was given reservations",
                      backfill_.passes_cut_short(), backfill_.passes()));
    }
    return std::move(outcome);
  }

  const Workload& workload_;
  const SimulationOptions& options_;
  const ScheduleSettings settings_;
  Scheduler scheduler_;
  RunningJobs running_jobs_{scheduler_, settings_};
  WaitingQueue queue_{scheduler_, settings_, workload_.jobs.size()};
  PowerManager power_{scheduler_, running_jobs_, options_.boot_time};
  Ledger ledger_{running_jobs_, workload_.jobs.size()};
  JobLife life_{workload_, settings_, scheduler_, running_jobs_, queue_, power_, ledger_};
  Preemptor preemptor_{scheduler_, running_jobs_, settings_};
  Backfill backfill_{scheduler_, running_jobs_, workload_, settings_.backfill};
  const std::vector<std::uint32_t> submissions_ = submission_order(workload_);
  std::size_t submitted_ = 0;
  std::size_t submitted_jobs_ = 0;
  Bits available_;
  std::uint64_t ahead_ = 0;  // a hash of the jobs that have taken nodes out of `available_`
  Bits narrowed_;
  std::vector<Failure> failures_{settings_.partitions.size()};
  SimTime now_ = 0;
  SimTime backfill_at_ = never;
  SimTime last_backfill_ = -1;
  SimTime full_pass_at_ = never;
};

}  // namespace

SimulationOutcome simulate(const Cluster& cluster, const Workload& workload,
                           const SimulationOptions& options) {
  return Simulation(cluster, workload, options).run();
}

}  // namespace confc::scheduling
