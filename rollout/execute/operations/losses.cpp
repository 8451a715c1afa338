#include "rollout/execute/operations/losses.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/execute/operations/node_health.h"
#include "rollout/execute/operations/questions.h"

namespace confc::rollout {
namespace {

using live::JobState;

constexpr std::size_t max_described_losses = 10;
constexpr std::string_view requeued_fate = "was requeued";
// Each costs a call, and so many requeues at once are no coincidence.
constexpr int max_jobs_looked_into = 200;

// Until its nodes have cleaned up, only the reason tells.
bool lost_its_place(const LiveJob& job) {
  const bool ending = job.state == JobState::completing || job.state == JobState::failed;
  return job.state == JobState::node_fail ||
         (ending && (job.reason == "NodeDown" || job.reason == "PartitionDown"));
}

bool failed_by_itself(const LiveJob& job) {
  return job.reason == "NonZeroExitCode" || job.reason.starts_with("RaisedSignal") ||
         job.reason == "JobLaunchFailure" || job.reason == "OutOfMemory";
}

// "41_" for a task or the tasks of array 41; empty for another job.
std::string_view array_of(const LiveJob& job) {
  return std::string_view(job.shown_id).substr(0, job.shown_id.find('_') + 1);
}

// Whether a list such as "1-9,18" has the number.
bool lists(std::string_view ranges, std::optional<std::uint64_t> number) {
  return std::ranges::any_of(split(ranges), [&](std::string_view range) {
    const auto ends = split(range, "-");
    return !ends.empty() && number && parse_decimal(ends.front()) <= number &&
           number <= parse_decimal(ends.back());
  });
}

class LossFinder {
 public:
  LossFinder(const Snapshot& before, const Snapshot& after, const JobDetails& details)
      : before_(before), after_(after), details_(details) {
    const std::uint64_t memory =
        parse_decimal(split_fields(after.settings.value("MinJobAge"), ' ').front()).value_or(0);
    forgetful_ = memory != 0 && after.settings.time >= before.settings.time + memory;
    for (const LiveJob& job : before.jobs) was_.emplace(job.id, &job);
    for (const LiveJob& job : after.jobs) {
      is_.emplace(job.id, &job);
      // squeue folds a task that is requeued into the row of its array's waiting tasks.
      if (!forgetful_ && job.pending() && job.shown_id.find("_[") != std::string::npos)
        is_.emplace(array_of(job), &job);
      const auto old = was_.find(job.id);
      if (!job.running() || (old != was_.end() && old->second->running())) continue;
      for (std::string& node : names_in(job.nodes)) newly_taken_.insert(std::move(node));
    }
  }

  std::vector<Loss> find() const {
    std::vector<Loss> losses;
    for (const LiveJob& job : before_.jobs) {
      if ((!job.running() && !job.pending()) || job.name == proof_job) continue;
      const auto now = is_.find(is_.contains(job.id) ? std::string_view(job.id) : array_of(job));
      if (now != is_.end()) {
        if (std::string fate = fate_of(job, *now->second); !fate.empty())
          losses.push_back({job, std::move(fate)});
      } else if (forgetful_) {
        losses.push_back({job, "has ended, and Slurm has forgotten how (MinJobAge)", false});
      } else {
        losses.push_back({job, "is gone from the queue"});
      }
    }
    for (const LiveJob& job : after_.jobs) {
      if (!was_.contains(job.id) && lost_its_place(job) && job.name != proof_job)
        losses.push_back({job, "ended as NODE_FAIL"});
    }
    return losses;
  }

 private:
  std::string fate_of(const LiveJob& then, const LiveJob& now) const {
    if (lost_its_place(now)) return "ended as NODE_FAIL";
    if (now.state == JobState::failed && !failed_by_itself(now))
      return fmt::format("failed ({})", now.reason);
    const bool requeued =
        then.running() && (now.pending() || (now.running() && now.submit_time != then.submit_time));
    return requeued && !was_preempted(then) && !requeued_itself(then) ? std::string(requeued_fate) : "";
  }

  // Slurm keeps no trace of it. Either the job that preempted has taken a node, or GraceTime had brought the
  // job's end forward.
  bool was_preempted(const LiveJob& job) const {
    const std::string_view preemption = after_.settings.value("PreemptType");
    if (preemption.empty() || preemption == "preempt/none") return false;
    return (job.end_time != 0 && job.end_time <= after_.settings.time) ||
           std::ranges::any_of(names_in(job.nodes),
                               [&](const std::string& node) { return newly_taken_.contains(node); });
  }

  // A scrontab job waits again whenever it ends, and so does one whose exit code is in RequeueExit.
  bool requeued_itself(const LiveJob& job) const {
    const bool nodes_live = std::ranges::all_of(names_in(job.nodes), [&](const std::string& name) {
      return after_.node(name) != nullptr && !after_.node(name)->down();
    });
    const auto record = nodes_live ? details_(job) : std::nullopt;
    if (!record) return false;
    const auto code = parse_decimal(split_fields(record->field("ExitCode"), ':').front());
    return record->field("CronJob") == "Yes" || lists(after_.settings.value("RequeueExit"), code) ||
           lists(after_.settings.value("RequeueExitHold"), code);
  }

  const Snapshot& before_;
  const Snapshot& after_;
  const JobDetails& details_;
  bool forgetful_ = false;  // enough time has passed for a job to end and be forgotten
  std::unordered_map<std::string_view, const LiveJob*> was_;
  std::unordered_map<std::string_view, const LiveJob*> is_;
  std::unordered_set<std::string> newly_taken_;
};

// Every job is named, but only the first few are described.
std::vector<std::string> describe_losses(const std::vector<Loss>& losses, std::string_view remark) {
  std::vector<std::string> lines;
  std::vector<std::string> rest;
  for (const auto& [job, fate, certain] : losses) {
    if (lines.size() == max_described_losses) {
      rest.push_back(job.shown_id);
    } else {
      lines.push_back(
          printable(fmt::format("job {} ({}, {}) {}{}", job.shown_id, job.user, job.name, fate, remark)));
    }
  }
  if (!rest.empty())
    lines.push_back(printable(fmt::format("and {} more: {}", rest.size(), join(rest, ", "))));
  return lines;
}

// Moves the losses that pass a test to a list of their own.
template <typename Test>
std::vector<Loss> taken_from(std::vector<Loss>& losses, const Test& test) {
  const auto rest = std::ranges::stable_partition(losses, test);
  std::vector<Loss> taken(losses.begin(), rest.begin());
  losses.erase(losses.begin(), rest.begin());
  return taken;
}

// Those of nodes that failed by themselves, or that somebody took down.
std::vector<Loss> take_bystanders_losses(Execution& run, std::vector<Loss>& losses, const Snapshot& now) {
  if (losses.empty() || run.course != Course::forward) return {};
  std::unordered_map<std::string, std::string> failed;
  std::vector<std::string> hosts = run.failures.names();
  for (const auto& [host, why] : run.bystanders.left()) hosts.push_back(host);
  for (const std::string& host : hosts) {
    for (const std::string& node : run.role(host).nodes) failed.emplace(node, host);
  }
  const auto is_excuse = [&](const std::string& name) {
    if (failed.contains(name)) run.endangered.add(failed.at(name), "it has lost a job");
    const LiveNode* node = now.node(name);
    const auto id = run.plan.after.find_node(name);
    const bool by_files = id && is_unusable(run.plan.after.nodes[*id].state);
    return failed.contains(name) || (node != nullptr && !by_files && downed_by_hand(*node));
  };
  return taken_from(
      losses, [&](const Loss& loss) { return std::ranges::any_of(names_in(loss.job.nodes), is_excuse); });
}

// Slurm keeps no record of who requeued which job, but it counts the requests. One may cover a whole array.
std::vector<Loss> take_asked_requeues(Execution& run, std::vector<Loss>& losses, const Snapshot& now) {
  const auto is_requeue = [](const Loss& loss) { return loss.fate == requeued_fate; };
  std::set<std::string_view> needed;
  for (const Loss& loss : losses) {
    if (is_requeue(loss))
      needed.insert(array_of(loss.job).empty() ? std::string_view(loss.job.id) : array_of(loss.job));
  }
  if (needed.empty()) return {};
  const std::uint64_t asked = requeues_asked(run);
  const bool restarted =
      now.settings.boot_time != run.slurm.before->settings.boot_time || asked < run.slurm.requeues_asked;
  if (asked - (restarted ? 0 : run.slurm.requeues_asked) < needed.size()) return {};
  return taken_from(losses, is_requeue);
}

}  // namespace

std::uint64_t requeues_asked(Execution& run) {
  const Reply reply = run.ask_head({attempt({"sdiag"})});
  const std::string_view text = reply.ok() ? std::string_view(reply.answers[0].text) : "";
  const std::size_t count = text.find("count:", text.find("REQUEST_JOB_REQUEUE "));
  if (count == std::string_view::npos) return 0;
  return parse_decimal(split_fields(text.substr(count + 6, 20), ' ').front()).value_or(0);
}

std::vector<Loss> lost_jobs(const Snapshot& before, const Snapshot& after, const JobDetails& details) {
  return LossFinder(before, after, details).find();
}

Problems judge_jobs(Execution& run, const Snapshot& now) {
  if (!run.slurm.before) return {};
  int asked = 0;
  const JobDetails details = [&](const LiveJob& job) -> std::optional<ScontrolRecord> {
    if (asked++ >= max_jobs_looked_into) return std::nullopt;
    const Reply reply = run.ask_head({{Verb::run, {"scontrol", "--oneliner", "show", "job", job.id}}});
    return reply.ok() ? std::optional(ScontrolRecord(trim(reply.answers[0].text))) : std::nullopt;
  };
  std::vector<Loss> unwanted = lost_jobs(*run.slurm.before, now, details);
  std::erase_if(unwanted,
                [&](const Loss& loss) { return !run.slurm.reported_losses.insert(loss.job.id).second; });
  const auto warn = [&](const std::vector<Loss>& losses, std::string_view remark) {
    std::ranges::move(describe_losses(losses, remark), std::back_inserter(run.warnings));
  };
  warn(taken_from(unwanted, [](const Loss& loss) { return !loss.certain; }), "");
  warn(taken_from(unwanted, [&](const Loss& loss) { return run.slurm.forfeited.contains(loss.job.id); }),
       fmt::format(", as {} permits", allow_job_loss));
  warn(take_bystanders_losses(run, unwanted, now), ", with a node that failed or was taken down");
  warn(take_asked_requeues(run, unwanted, now), " at somebody's request");
  if (now.hides_jobs)
    run.warnings.emplace_back("PrivateData hides other users' jobs, so they were not checked");
  return describe_losses(unwanted, "");
}

void warn_of_losses(Execution& run) {
  const auto live =
      controller_answers(run) ? look_patiently(run, Query::state) : fail("slurmctld does not answer");
  const Problems losses =
      live ? judge_jobs(run, *live) : Problems{"whether jobs were lost is unknown: " + live.error().cause};
  run.warnings.insert(run.warnings.end(), losses.begin(), losses.end());
}

}  // namespace confc::rollout
