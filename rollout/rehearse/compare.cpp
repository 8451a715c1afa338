#include "rollout/rehearse/compare.h"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

const CopiedJob* copied_job(const CopiedJobs& jobs, const std::string& id) {
  const auto found = jobs.find(id);
  return found == jobs.end() ? nullptr : &found->second;
}

// How slurmctld marks a job that its files no longer have room for, unlike one that ends by itself.
bool was_evicted(const CopiedJob& job) {
  return job.ended() &&
         (job.state == "NODE_FAIL" || job.reason == "NodeDown" || job.reason == "PartitionDown");
}

std::string end_of(const CopiedJob& job) {
  if (job.waits()) return "it is requeued";
  const std::string reason = job.reason == "None" ? "" : fmt::format(" ({})", job.reason);
  if (job.state == "COMPLETING") return "it ends or is requeued" + reason;
  return fmt::format("it ends as {}{}", job.state, reason);
}

class JobComparison {
 public:
  JobComparison(const SealedCopy* before, const SealedCopy& after, Rehearsal& rehearsal)
      : before_(before), after_(after), rehearsal_(rehearsal) {}

  void add(const std::string& id, bool running) {
    const CopiedJob* now = copied_job(after_.jobs, id);
    if (before_ == nullptr) return add_without_baseline(id, now);
    const CopiedJob* then = copied_job(before_->jobs, id);
    const bool started_since = then != nullptr && now != nullptr && running && then->waits() && now->waits();
    if (then == nullptr || started_since) {
      ++rehearsal_.unseen_jobs;  // the saved state is older
    } else if (then->ended()) {
      if (now != nullptr && was_evicted(*now)) rehearsal_.doomed_anyway.push_back({id, end_of(*now)});
    } else if (now == nullptr) {
      // squeue folds the waiting tasks of an array into one row.
      if (running || then->array == id || !after_.jobs.contains(then->array))
        rehearsal_.lost_jobs.push_back({id, "slurmctld does not load it"});
    } else if (now->ended() || (running && then->runs() && now->waits())) {
      rehearsal_.lost_jobs.push_back({id, end_of(*now)});
    } else {
      rehearsal_.survivors.emplace(id, running);
      if (!running) add_if_stranded(id, *then, *now);
    }
  }

 private:
  void add_without_baseline(const std::string& id, const CopiedJob* now) {
    if (now == nullptr) {
      ++rehearsal_.unseen_jobs;
    } else if (was_evicted(*now)) {
      rehearsal_.lost_jobs.push_back({id, end_of(*now)});
    } else if (!now->ended()) {
      rehearsal_.survivors.emplace(id, now->runs());
    }
  }

  void add_if_stranded(const std::string& id, const CopiedJob& then, const CopiedJob& now) {
    const CopiedJob* later_then = copied_job(before_->waiting, id);
    const CopiedJob* later_now = copied_job(after_.waiting, id);
    const CopiedJob& last = later_now != nullptr ? *later_now : now;
    if (last.stranded() && !then.stranded() && (later_then == nullptr || !later_then->stranded()))
      rehearsal_.stranded_jobs.push_back({id, "it waits with the reason " + last.reason});
  }

  const SealedCopy* before_;
  const SealedCopy& after_;
  Rehearsal& rehearsal_;
};

void compare_jobs(const SealedCopy* before, const SealedCopy& after, const FleetFacts& facts,
                  Rehearsal& rehearsal) {
  JobComparison comparison(before, after, rehearsal);
  // The saved state may hold jobs that have ended since.
  if (facts.slurm) {
    for (const LiveJob& job : facts.slurm->jobs) {
      if (job.running() || job.pending()) comparison.add(job.id, job.running());
    }
  } else {
    for (const auto& [id, job] : (before != nullptr ? *before : after).jobs) comparison.add(id, job.runs());
  }
  for (auto* list : {&rehearsal.lost_jobs, &rehearsal.doomed_anyway, &rehearsal.stranded_jobs})
    std::ranges::sort(*list, host_less, &Casualty::name);
}

void compare_reservations(const SealedCopy& before, const SealedCopy& after, const FleetFacts& facts,
                          Rehearsal& rehearsal) {
  for (const LiveReservation& then : before.reservations) {
    if (is_own_reservation(then.name) ||
        (facts.slurm &&
         std::ranges::count(facts.slurm->reservations, then.name, &LiveReservation::name) == 0))
      continue;
    const auto now = std::ranges::find(after.reservations, then.name, &LiveReservation::name);
    if (now == after.reservations.end()) {
      rehearsal.lost_reservations.push_back({then.name, "is purged in the rehearsal"});
    } else if (names_in(now->nodes).size() >= names_in(then.nodes).size()) {
      rehearsal.kept_reservations.push_back(then.name);
    }
  }
}

void compare_nodes(const SealedCopy& before, const SealedCopy& after, const FleetFacts& facts,
                   Rehearsal& rehearsal) {
  for (const auto& [name, fault] : before.nodes) {
    const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
    // The diff shows those that the files remove.
    if (!fault.empty() ||
        (!facts.versions.after.find_node(name) && (live == nullptr || !live->state.dynamic)))
      continue;
    const auto now = after.nodes.find(name);
    if (now == after.nodes.end()) {
      rehearsal.lost_nodes.push_back({name, "no partition offers it"});
    } else if (!now->second.empty()) {
      rehearsal.lost_nodes.push_back({name, now->second});
    }
  }
}

}  // namespace

void compare_copies(const Transcript& transcript, const FleetFacts& facts, Rehearsal& rehearsal) {
  const SealedCopy* before =
      transcript.before && transcript.before->answered() ? &*transcript.before : nullptr;
  compare_jobs(before, transcript.after, facts, rehearsal);
  if (before == nullptr) return;
  compare_reservations(*before, transcript.after, facts, rehearsal);
  compare_nodes(*before, transcript.after, facts, rehearsal);
}

}  // namespace confc::rollout
