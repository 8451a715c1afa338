#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "rollout/observe/query.h"
#include "rollout/plan/hazards.h"

// Which of the controller's jobs and reservations stand in the way of a change.
namespace confc::rollout {
namespace {

// A job whose time runs out this soon after the queue was read may be ended while the rollout lasts.
constexpr std::uint64_t rollout_seconds = 180;

// Those of the nodes in a host list that are in `set`, folded.
std::string nodes_among(const std::set<std::string>& set, const std::string& list) {
  if (set.empty()) return {};
  std::vector<std::string> names = names_in(list);
  std::erase_if(names, [&](const std::string& name) { return !set.contains(name); });
  return names.empty() ? "" : fold_host_set(names);
}

// MaxJobCount counts ended jobs that are still remembered, and each task of an array.
std::uint64_t jobs_counted(const Snapshot& live) {
  const std::uint64_t most = parse_decimal(live.settings.value("MaxArraySize")).value_or(1001);
  std::uint64_t count = 0;
  for (const LiveJob& job : live.jobs) count += job.tasks().value_or(most);
  return count;
}

class JobJudge {
 public:
  JobJudge(const Hazards& hazards, const Snapshot& live)
      : hazards_(hazards), live_(live), job_count_(hazards.job_capacity ? jobs_counted(live) : 0) {
    if (hazards.preemption_rights.empty()) return;
    for (const LiveJob& job : live.jobs) {
      if (!job.pending() || job.stuck() || job.reason == "Dependency" || job.reason == "BeginTime") continue;
      for (const std::string& partition : job.partitions) waiting_[partition].emplace(job.qos, job.shown_id);
    }
  }

  std::optional<JobRisk> risk_to(const LiveJob& job) const {
    // From 23.02 `-N1 -w n1,n2` runs on one of the two, and fails when either is removed.
    if (const auto gone = nodes_among(hazards_.removed_nodes, job.required_nodes);
        !gone.empty() && !is_spared(job) &&
        nodes_among(hazards_.removed_nodes, job.running() ? job.nodes : "").empty()) {
      return JobRisk{job, fmt::format("it requires {}, which is removed", gone), job.running()};
    }
    using Check = std::string (JobJudge::*)(const LiveJob&) const;
    for (const Check check : {&JobJudge::lost_partition, &JobJudge::lost_node, &JobJudge::out_of_time,
                              &JobJudge::preemption, &JobJudge::general_harm, &JobJudge::rehearsed_harm}) {
      if (std::string why = (this->*check)(job); !why.empty())
        return JobRisk{job, std::move(why), !job.stuck()};
    }
    return std::nullopt;
  }

 private:
  bool survived(const LiveJob& job) const {
    return hazards_.spared_jobs && hazards_.spared_jobs->contains(job.id);
  }
  // A job that has started since the rehearsal may stand in the way where it did not while it waited.
  bool is_spared(const LiveJob& job) const {
    return survived(job) && hazards_.spared_jobs->at(job.id) == job.running();
  }

  std::string rehearsed_harm(const LiveJob& job) const {
    const auto doomed = hazards_.doomed_jobs.find(job.id);
    return doomed == hazards_.doomed_jobs.end() ? "" : "in the rehearsal " + doomed->second;
  }

  std::string lost_partition(const LiveJob& job) const {
    if (is_spared(job)) return {};
    const auto removed = [&](const std::string& name) { return hazards_.removed_partitions.contains(name); };
    const auto first = std::ranges::find_if(job.partitions, removed);
    if (first == job.partitions.end()) return {};
    if (hazards_.partition_lists_survive && !std::ranges::all_of(job.partitions, removed)) return {};
    return fmt::format("its partition {} is removed", *first);
  }

  std::string lost_node(const LiveJob& job) const {
    if (!job.running()) return {};
    if (const auto gone = nodes_among(hazards_.removed_nodes, job.nodes); !gone.empty())
      return fmt::format("it runs on {}, which is removed", gone);
    for (const std::string& name : names_in(hazards_.altered_nodes.empty() ? "" : job.nodes)) {
      const auto altered = hazards_.altered_nodes.find(name);
      if (altered == hazards_.altered_nodes.end() ||
          (hazards_.reshaped_nodes.contains(name) && is_spared(job)))
        continue;
      // squeue does not show the GPUs that come with --exclusive, so only the node can tell.
      const LiveNode* node = live_.node(name);
      if (!hazards_.gres_only_nodes.contains(name) || node == nullptr || node->gres_in_use)
        return altered->second;
    }
    return {};
  }

  // A clock that is unknown may be any time.
  bool runs_out(std::uint64_t end_time, std::uint64_t grace_minutes) const {
    return live_.settings.time == 0 || end_time + grace_minutes * 60 <= live_.settings.time + rollout_seconds;
  }

  std::string out_of_time(const LiveJob& job) const {
    if (!job.running() || job.state_name == "SUSPENDED" || job.partitions.empty()) return {};
    const auto grace = hazards_.over_time_limits.find(job.partitions.front());
    if (grace != hazards_.over_time_limits.end() && job.time_limit != unlimited &&
        runs_out(job.end_time, grace->second)) {
      return fmt::format("it is at or past its time limit, and OverTimeLimit falls to {}", grace->second);
    }
    if (!hazards_.reservation_overrun || job.reservation.empty()) return {};
    const auto booked = std::ranges::find(live_.reservations, job.reservation, &LiveReservation::name);
    if (booked != live_.reservations.end() &&
        (booked->flexible || !runs_out(booked->end_time, *hazards_.reservation_overrun)))
      return {};
    return fmt::format("it is at or past the end of reservation {}, and ResvOverRun falls to {}",
                       job.reservation, *hazards_.reservation_overrun);
  }

  std::string preemption(const LiveJob& job) const {
    if (!job.running() || job.partitions.empty()) return {};
    for (const diff::PreemptionRight& right : hazards_.preemption_rights) {
      const auto waiting = waiting_.find(right.preemptor);
      if (right.victim != job.partitions.front() || waiting == waiting_.end()) continue;
      for (const auto& [qos, id] : waiting->second) {
        if (!right.by_qos || qos != job.qos) return fmt::format("the pending job {} may now preempt it", id);
      }
    }
    return {};
  }

  std::string general_harm(const LiveJob& job) const {
    if (!hazards_.everything.empty()) return hazards_.everything;
    // Which jobs are dropped depends on their order in the saved state, which Slurm does not show.
    if (hazards_.job_capacity && job_count_ > *hazards_.job_capacity && !survived(job)) {
      return fmt::format("slurmctld has {}, and under the new MaxJobCount would load only {}",
                         counted(job_count_, "job"), *hazards_.job_capacity);
    }
    if (!job.running()) return {};
    if (!hazards_.running.empty() || hazards_.hidden_partitions.empty() || survived(job))
      return hazards_.running;
    if (std::string seen = rehearsed_harm(job); !seen.empty())
      return fmt::format("it was also submitted to {}, and {}", fmt::join(hazards_.hidden_partitions, " or "),
                         seen);
    return fmt::format("it may also have been submitted to {}, which Slurm does not show",
                       fmt::join(hazards_.hidden_partitions, " or "));
  }

  const Hazards& hazards_;
  const Snapshot& live_;
  std::uint64_t job_count_;
  // By partition and QOS, a job that only waits for its turn.
  std::map<std::string, std::map<std::string, std::string>> waiting_;
};

// What the change does to a reservation; empty for nothing.
std::string harm_to(const LiveReservation& reservation, const Hazards& hazards) {
  if (hazards.removed_partitions.contains(reservation.partition))
    return fmt::format("would be deleted with its partition {}", reservation.partition);
  // slurmctld skips the other names of that list when they are unknown, but not the last.
  if (!reservation.allowed_partitions.empty()) {
    const std::string& last = reservation.allowed_partitions.back();
    if (const std::string name = last.substr(last.starts_with('-') ? 1 : 0);
        hazards.removed_partitions.contains(name))
      return fmt::format("would be deleted, since its AllowedPartitions names {}", name);
  }
  for (const auto& [name, count] : diff::license_counts(reservation.licenses)) {
    const auto left = hazards.lowered_licenses.find(name);
    if (left != hazards.lowered_licenses.end() && left->second < count)
      return fmt::format("would be deleted, since it holds {}:{} and Licenses leaves {}", name, count,
                         left->second);
  }
  const std::string lost = nodes_among(hazards.removed_nodes, reservation.nodes);
  if (reservation.holds_cores) {
    if (!lost.empty()) return "would be deleted with " + lost;
    const std::string shrunk = nodes_among(hazards.shrunk_nodes, reservation.nodes);
    return shrunk.empty() ? "" : "may be deleted with the cores that it holds on " + shrunk;
  }
  if (lost.empty() || reservation.follows_nodes) return {};
  const bool all = names_in(lost).size() == names_in(reservation.nodes).size();
  return fmt::format("{} {}", all ? "would be deleted with" : "would lose", lost);
}

}  // namespace

std::vector<JobRisk> jobs_at_risk(const Hazards& hazards, const Snapshot& live) {
  std::vector<JobRisk> risks;
  if (hazards.empty()) return risks;
  const JobJudge judge(hazards, live);
  for (const LiveJob& job : live.jobs) {
    if (!job.running() && !job.pending()) continue;
    if (auto risk = judge.risk_to(job)) risks.push_back(std::move(*risk));
  }
  std::ranges::sort(risks, [](const JobRisk& a, const JobRisk& b) { return host_less(a.job.id, b.job.id); });
  return risks;
}

std::vector<ReservationRisk> reservations_at_risk(const Hazards& hazards, const Snapshot& live) {
  std::vector<ReservationRisk> risks;
  for (const LiveReservation& reservation : live.reservations) {
    if (is_own_reservation(reservation.name) || hazards.spared_reservations.contains(reservation.name))
      continue;
    std::string harm = harm_to(reservation, hazards);
    if (harm.empty() && hazards.doomed_reservations.contains(reservation.name))
      harm = hazards.doomed_reservations.at(reservation.name);
    if (!harm.empty()) risks.push_back({reservation.name, std::move(harm)});
  }
  return risks;
}

}  // namespace confc::rollout
