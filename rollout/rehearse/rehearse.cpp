#include "rollout/rehearse/rehearse.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/diff/diff.h"
#include "rollout/observe/query.h"
#include "rollout/plan/plan.h"
#include "rollout/rehearse/compare.h"
#include "rollout/rehearse/log.h"
#include "rollout/rehearse/request.h"
#include "rollout/rehearse/submissions.h"
#include "rollout/rehearse/transcript.h"

namespace confc::rollout {
namespace {

bool concerns_controller(const FleetFacts& facts, const FileWork& work) {
  const Versions& versions = facts.versions;
  if (!versions.before || versions.pending_on_disk || !facts.slurm) return true;
  if (facts.site.last_run && !facts.site.last_run->unsettled.empty()) return true;
  const auto read_there = [&](const std::string& name) {
    const auto use = versions.use_of(name);
    return !use || use->where != workspace::FileUse::Where::nodes || use->served;
  };
  return std::ranges::any_of(work.writes, read_there, &FileWrite::name) ||
         std::ranges::any_of(work.removals, read_there);
}

// Whether the change is of a kind that jobs in the queue can feel. Only then is it worth seconds to wait for
// the scheduler, or for the newest jobs to be saved.
bool bears_on_queue(const FleetFacts& facts) {
  const Versions& versions = facts.versions;
  if (!versions.before || !facts.slurm || versions.before_is_guess) return true;
  std::uint64_t jobs = 0;
  for (const LiveJob& job : facts.slurm->jobs) jobs += job.tasks().value_or(1000);
  if (jobs >= versions.after.config->number("MaxJobCount")) return true;
  return std::ranges::any_of(diff::compare(*versions.before, versions.after), [](const diff::Change& change) {
    if (change.area == diff::Change::Area::cgroup || change.subject == "MaxJobCount") return false;
    if (change.area == diff::Change::Area::setting) {
      return change.may_lose_jobs || change.subject == "Licenses" || change.subject == "GresTypes" ||
             change.subject.starts_with("Accounting") || change.subject.starts_with("MaxMem");
    }
    const bool grows =
        change.kind == diff::Change::Kind::added &&
        (change.subject == "NodeName" || change.subject == "PartitionName" || change.subject == "Nodes");
    return change.may_lose_jobs || !grows;
  });
}

Seconds rehearsal_limit(const RunOptions& options) {
  return options.timeout.count() > 0 ? std::max(options.timeout, Seconds{10}) : Seconds{60};
}

// Rehearses again, and otherwise, for as long as an attempt shows more of its own making than of the change.
class Rehearser {
 public:
  Rehearser(Hosts& hosts, RehearsalRequest request)
      : hosts_(hosts), request_(std::move(request)), facts_(request_.facts) {}

  Rehearsal run() {
    const bool felt = bears_on_queue(facts_);
    staging_.schedules = felt;
    for (;;) {
      const Result<Transcript> transcript = attempt_once();
      if (!transcript) return {.outcome = Rehearsal::Outcome::failed, .why = transcript.error().cause};
      if (!transcript->unable.empty())
        return {.outcome = Rehearsal::Outcome::rules_alone, .why = transcript->unable};
      Rehearsal rehearsal = judge(*transcript);
      if (!staging_.without_database && needs_database(*transcript)) {
        staging_.without_database = true;
      } else if (!staging_.without_jobs && drain_may_help(rehearsal)) {
        staging_.without_jobs = true;
      } else if (felt && may_await_saving(*transcript) && is_behind(*transcript, rehearsal)) {
        ++savings_awaited_;
        staging_.stale = transcript->saved;
      } else {
        return rehearsal;
      }
    }
  }

 private:
  Result<Transcript> attempt_once() {
    const Reply reply =
        hosts_.ask(facts_.site.head, {rehearsal_op(request_, staging_)}, request_.limit + Seconds{15});
    if (!reply.ok()) return fail(reply.problem);
    auto transcript = read_transcript(reply.answers.front(), request_.mark);
    if (transcript && transcript->unable.empty() && transcript->saved.empty())
      return fail("its report is incomplete");
    return transcript;
  }

  Rehearsal judge(const Transcript& transcript) const {
    Rehearsal rehearsal{.outcome = Rehearsal::Outcome::held, .test_user = transcript.user};
    if (transcript.before && !transcript.before->answered())
      rehearsal.old_fault = last_words(*transcript.before, facts_);
    if (!transcript.after.answered()) {
      rehearsal.outcome = Rehearsal::Outcome::died;
      rehearsal.why = last_words(transcript.after, facts_);
      if (ran_out_of_memory(transcript.after))
        rehearsal.why += fmt::format("\nthe copy may take {} MB", transcript.memory_kb / 1024);
      return rehearsal;
    }
    if (!staging_.without_jobs) compare_copies(transcript, facts_, rehearsal);
    rehearsal.new_errors = new_errors(transcript, facts_);
    rehearsal.test_jobs = judge_submissions(request_.jobs, transcript, facts_);
    if (staging_.without_database) {
      rehearsal.limits.emplace_back(
          "It ran without accounts and QOS, since slurmctld has not yet saved those that the files need.");
    }
    if (staging_.without_jobs)
      rehearsal.limits.emplace_back(
          "It ran without the jobs, as after the drain. For them, the rules decide.");
    return rehearsal;
  }

  // The first wait may have ended because the reservations were saved, and the jobs not yet.
  bool may_await_saving(const Transcript& transcript) const {
    const auto of_jobs = [](std::string_view times) { return times.substr(0, times.find(',')); };
    return savings_awaited_ == 0 || (savings_awaited_ == 1 && transcript.saved != staging_.stale &&
                                     of_jobs(transcript.saved) == of_jobs(staging_.stale));
  }

  bool needs_database(const Transcript& transcript) const {
    const Versions& versions = facts_.versions;
    return (versions.after.plugins.slurmdbd && misses_database(transcript.after)) ||
           (transcript.before && versions.before->plugins.slurmdbd && misses_database(*transcript.before));
  }

  // slurmctld may have died of, or be filled by, the very jobs that the rollout will wait for.
  bool drain_may_help(const Rehearsal& rehearsal) {
    const bool objects = rehearsal.outcome == Rehearsal::Outcome::died ||
                         std::ranges::count(rehearsal.test_jobs, TestJobResult::Verdict::rejected,
                                            &TestJobResult::verdict) != 0;
    return objects && request_.intent.options.drain && !feared_jobs().empty();
  }

  // Whether the saved state, which is up to five seconds old, may have misled the comparison.
  bool is_behind(const Transcript& transcript, const Rehearsal& rehearsal) {
    if (!facts_.slurm || rehearsal.outcome != Rehearsal::Outcome::held || staging_.without_jobs) return false;
    if (rehearsal.unseen_jobs * 20 > rehearsal.survivors.size()) return true;
    const SealedCopy& copy = transcript.before ? *transcript.before : transcript.after;
    if (std::ranges::any_of(facts_.slurm->reservations, [&](const LiveReservation& each) {
          return !is_own_reservation(each.name) &&
                 std::ranges::count(copy.reservations, each.name, &LiveReservation::name) == 0;
        }))
      return true;
    if (!rehearsal.lost_reservations.empty()) return true;
    // Somebody may just have moved a job out of the way.
    std::size_t expected = 0;
    for (const Casualty& job : rehearsal.lost_jobs) {
      if (!feared_jobs().contains(job.name)) return true;
      ++expected;
    }
    if (rehearsal.unseen_jobs == 0) return false;
    for (const std::string& id : feared_jobs()) expected += rehearsal.survivors.count(id);
    return expected < feared_jobs().size();
  }

  // By the rules alone.
  const std::set<std::string>& feared_jobs() {
    if (!feared_) {
      feared_.emplace();
      for (const JobRisk& risk : draft_plan(facts_, request_.intent).at_risk) feared_->insert(risk.job.id);
    }
    return *feared_;
  }

  Hosts& hosts_;
  const RehearsalRequest request_;
  const FleetFacts& facts_;
  Staging staging_;
  int savings_awaited_ = 0;
  std::optional<std::set<std::string>> feared_;
};

}  // namespace

Rehearsal rehearse(Hosts& hosts, const Intent& intent, const FleetFacts& facts) {
  FileWork work = FilePlanner(facts, intent).plan(*facts.host(facts.site.head), false);
  if (!intent.options.ask_slurm) {
    if (work.empty() && !facts.versions.pending_on_disk) return {};
    return {.outcome = Rehearsal::Outcome::rules_alone, .why = "--no-health-check runs no Slurm program"};
  }
  if (!concerns_controller(facts, work)) return {};
  if (!intent.options.rehearse)
    return {.outcome = Rehearsal::Outcome::rules_alone, .why = "--no-rehearsal was given"};
  const Milliseconds began = hosts.now();
  Rehearsal rehearsal = Rehearser(hosts, {.facts = facts,
                                          .intent = intent,
                                          .work = std::move(work),
                                          .jobs = jobs_to_submit(facts.versions.after, intent.site_jobs),
                                          .mark = remote::random_word(),
                                          .limit = rehearsal_limit(intent.options)})
                            .run();
  rehearsal.host = facts.site.head;
  rehearsal.seconds = static_cast<double>((hosts.now() - began).count()) / 1000;
  return rehearsal;
}

}  // namespace confc::rollout
