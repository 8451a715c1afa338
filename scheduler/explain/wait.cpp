#include "scheduler/explain/wait.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/explain/ahead.h"
#include "scheduler/explain/policy_obstacle.h"
#include "scheduler/explain/why.h"
#include "scheduler/queue/live_dependencies.h"
#include "scheduler/state/site.h"

namespace confc::scheduling {
namespace {

using live::LiveJob;

// Its place among the tasks of 41_[3-9%2].
std::optional<std::uint32_t> place_of_task(const LiveJob& job, std::uint64_t task) {
  const std::vector<std::uint32_t> indices = waiting_tasks_of(job);
  const auto found = std::ranges::find(indices, task);
  return found == indices.end() ? std::nullopt
                                : std::optional(static_cast<std::uint32_t>(found - indices.begin()));
}

std::string dependency_sentence(const live::LiveDependency& dependency) {
  const std::string job = dependency.job.ends_with("_*")
                              ? "every task of " + dependency.job.substr(0, dependency.job.size() - 2)
                              : "job " + dependency.job;
  if (dependency.kind == "singleton") return "it waits for the user's earlier jobs of the same name to end";
  const std::string_view event = dependency.kind == "after"                                       ? "start"
                                 : dependency.kind == "afternotok"                                ? "fail"
                                 : dependency.kind == "afterok" || dependency.kind == "aftercorr" ? "succeed"
                                                                                                  : "end";
  return dependency.failed ? fmt::format("it needed {} to {}, and that can no longer happen", job, event)
                           : fmt::format("it waits for {} to {}", job, event);
}

bool shares_a_license(const LiveJob& job, const LiveJob& other) {
  if (other.licenses.empty()) return false;
  const std::vector<License> wanted = parse_licenses(job.licenses);
  return std::ranges::any_of(parse_licenses(other.licenses), [&](const License& held) {
    return std::ranges::count(wanted, held.name, &License::name) > 0;
  });
}

class WaitInquiry {
 public:
  WaitInquiry(const Cluster& cluster, const live::Snapshot& snapshot, const NamedJob& named)
      : snapshot_(snapshot),
        job_(*named.job),
        nth_task_(named.nth_task),
        forecast_(cluster, snapshot, Ranking::as_slurm) {
    by_record_.resize(engine_.jobs().size());
    for (const AdoptedJob& each : forecast_.adopted()) {
      if (each.job == &job_) adopted_ = &each;
      if (each.record == no_index) continue;
      by_record_[each.record] = &each;
      for (const JobIndex task :
           each.job->pending() ? engine_.split_tasks(*each.submission) : std::span<const JobIndex>()) {
        if (!by_record_[task]) by_record_[task] = &each;
      }
    }
  }

  WaitReport report() && {
    const JobIndex record = record_of_task(engine_, *adopted_, nth_task_);
    engine_.refresh_reasons();
    note_doubts();
    if (!engine_.jobs()[record].admitted) {
      report_.computed_reason = engine_.refusal_of(record);
      report_.causes = {"submitted now, it would be rejected: " +
                        why_never(engine_.scheduler(), request_).value_or(report_.computed_reason)};
      report_.estimate = StartEstimate{};
      return std::move(report_);
    }
    find_jobs_ahead(engine_, by_record_, record, report_);
    note_fair_share(record);
    if (engine_.running(record)) {
      report_.computed_reason = "None";
      if (!snapshot_.hides_jobs)
        report_.causes = {"confc finds nothing that holds it, so Slurm's next pass should start it"};
    } else {
      explain(record);
    }
    std::ranges::stable_sort(report_.awaited, std::greater(), &LiveJob::cpus);
    if (!snapshot_.hides_jobs) estimate();
    return std::move(report_);
  }

 private:
  void note_doubts() {
    if (!adopted_->doubt.empty() && engine_.jobs()[adopted_->record].admitted)
      report_.doubts.push_back(adopted_->doubt);
    if (auto others = summary_of_doubts(forecast_.adopted(), adopted_))
      report_.doubts.push_back(std::move(*others));
  }

  void note_fair_share(JobIndex record) {
    const JobCharge* charge = engine_.jobs()[record].admitted->candidates.front().charge;
    if (!charge || !charge->association || !report_.computed_priority) return;
    if (!snapshot_.hides("usage"))
      report_.computed_fair_share = engine_.scheduler().policy().fair_share(*charge);
    const accounting::AssociationKey& key = charge->association->source->key;
    for (const live::LiveUsage& usage : snapshot_.usage) {
      if (usage.account == key.account && usage.user == key.user && usage.partition == key.partition)
        report_.fair_share = usage.fair_share;
    }
  }

  void await_running(const std::function<bool(const LiveJob&)>& is_awaited) {
    for (const LiveJob& other : snapshot_.jobs) {
      if (other.running() && is_awaited(other)) report_.awaited.push_back(&other);
    }
  }

  void explain_dependencies() {
    const LiveDependencies all(snapshot_);
    for (const live::LiveDependency& dependency : live::dependencies_in(job_.dependency)) {
      report_.causes.push_back(dependency_sentence(dependency));
      std::ranges::copy(all.jobs_named(dependency), std::back_inserter(report_.awaited));
      if (dependency.kind == "singleton")
        await_running(
            [&](const LiveJob& other) { return other.user == job_.user && other.name == job_.name; });
    }
    if (job_.dependency.find('?') != std::string::npos)
      report_.causes.emplace_back("any one of these is enough");
  }

  void explain_limit(const AdmittedJob& admitted) {
    std::optional<HoldingLimit> holding = limit_named(engine_.scheduler(), admitted, job_.reason);
    for (const PartitionCandidate& candidate : admitted.candidates) {
      if (!holding) holding = limit_holding(engine_.scheduler(), candidate);
    }
    if (!holding) return;
    for (const JobIndex other : jobs_counted(engine_, *holding)) {
      if (by_record_[other]) report_.awaited.push_back(by_record_[other]->job);
    }
    report_.awaited.erase(std::ranges::unique(report_.awaited).begin(), report_.awaited.end());
    report_.limit = std::move(holding->text);
  }

  // Where a partition's own settings bar the job.
  void locate_partitions(const AdmittedJob& admitted) {
    const Cluster& cluster = engine_.scheduler().cluster();
    for (const PartitionCandidate& candidate : admitted.candidates) {
      if (candidate.barred == PendingReason::none || candidate.barred == PendingReason::partition_down)
        continue;
      const Partition& partition = cluster.partitions[candidate.partition];
      const Location at = cluster.config->locate(partition.record->span);
      const auto file = snapshot_.files.find(cluster.config->files[partition.record->span.file].name);
      // A partition that only the controller has is put after the file's last line.
      if (file != snapshot_.files.end() && at.line <= std::ranges::count(file->second, '\n') + 1)
        report_.causes.push_back(fmt::format("`{}` is defined at {}:{}", partition.name, at.file, at.line));
    }
  }

  void explain(JobIndex record) {
    const JobRecord& own = engine_.jobs()[record];
    const PendingReason reason = engine_.reason_of(record);
    // A hold is a fact, of which Slurm knows the kind.
    const bool is_taken_over =
        own.hold == PendingReason::held || own.hold == PendingReason::accounting_policy;
    report_.computed_reason = is_taken_over ? job_.reason : engine_.reason_text_of(record);
    if (reason == PendingReason::dependency || reason == PendingReason::dependency_never_satisfied)
      return explain_dependencies();
    if (reason == PendingReason::array_task_limit) {
      report_.causes = {
          fmt::format("its array may run only {} at once", counted(request_.array->max_running, "task"))};
      return await_running([&](const LiveJob& other) { return other.family() == job_.family(); });
    }
    if (reason == PendingReason::held || reason == PendingReason::begin_time) return;
    explain_limit(*own.admitted);
    if (is_taken_over) {
      if (report_.limit) report_.causes = {report_.limit->sentence};
      return;
    }
    report_.causes = explain_pending(engine_, request_, *own.admitted, job_.reason);
    locate_partitions(*own.admitted);
    if (!report_.limit && reason == PendingReason::licenses)
      await_running([&](const LiveJob& other) { return shares_a_license(job_, other); });
  }

  void estimate() {
    const auto record = [&] { return record_of_task(engine_, *adopted_, nth_task_); };
    const double work_at_first = work_ahead(engine_, record());
    SoonerSearch search(engine_, job_, adopted_->record);
    do {
      if (forecast_.start_of(record()) != never) break;
      if (nth_task_ == 0) search.look(forecast_.now());
    } while (forecast_.step());
    StartEstimate estimate = forecast_.estimate_of(record());
    // The pace of the queue says nothing of when a limit lifts.
    if (estimate.kind == StartEstimate::Kind::not_before && !report_.limit) {
      const double left = work_ahead(engine_, record());
      constexpr double longest = 10.0 * 365 * 86400;
      if (left > 0 && left < work_at_first) {
        const double time = static_cast<double>(estimate.time) * work_at_first / (work_at_first - left);
        estimate = {StartEstimate::Kind::extrapolated, static_cast<SimTime>(std::min(time, longest))};
      }
    }
    report_.estimate = estimate;
    constexpr SimTime worthwhile = 60;
    for (const SmallerRequest& smaller : search.found()) {
      if (estimate.kind != StartEstimate::Kind::simulated || smaller.start + worthwhile < estimate.time)
        report_.sooner.push_back(smaller);
    }
  }

  const live::Snapshot& snapshot_;
  const LiveJob& job_;
  const std::uint32_t nth_task_;
  Forecast forecast_;
  QueueEngine& engine_ = forecast_.engine();
  const JobRequest request_ = request_of(job_, engine_.scheduler().cluster().release());
  const AdoptedJob* adopted_ = nullptr;
  std::vector<const AdoptedJob*> by_record_;  // as of time 0; null for what stands for hidden jobs
  WaitReport report_;
};

}  // namespace

Result<NamedJob> find_job(const live::Snapshot& snapshot, std::string_view name) {
  const std::string_view number = name.substr(0, name.find_first_of("_+"));
  if (!parse_decimal(number)) {
    return fail({.cause = fmt::format("`{}` is not a job's number", printable(name)),
                 .remedy = "Give it as squeue prints it, such as 41 or 41_3."});
  }
  const std::string_view rest = name.substr(number.size());
  const std::optional<std::uint64_t> task =
      rest.starts_with('_') ? parse_decimal(rest.substr(1)) : std::nullopt;
  // An array's own number stands for the task that is least far along.
  const auto progress = [](const LiveJob* job) {
    return job ? (job->pending() ? 0 : (job->running() ? 1 : 2)) : 3;
  };
  const LiveJob* best = nullptr;
  for (const LiveJob& job : snapshot.jobs) {
    if (job.shown_id == name || (job.id == name && job.family() != name)) return NamedJob{&job};
    if (job.family() != number) continue;
    if (const auto place = task ? place_of_task(job, *task) : std::nullopt) return NamedJob{&job, *place};
    const bool is_better =
        progress(&job) < progress(best) || (progress(&job) == progress(best) && job.id == number);
    if ((rest.empty() || rest.starts_with("_[")) && is_better) best = &job;
  }
  if (best) return NamedJob{best};
  return fail({.cause = fmt::format("there is no job {}", printable(name)),
               .remedy = snapshot.hides_jobs
                             ? "PrivateData hides other users' jobs."
                             : "Slurm forgets a job some minutes after its end; sacct may know it."});
}

WaitReport explain_wait(const Cluster& cluster, const live::Snapshot& snapshot, const NamedJob& named) {
  return WaitInquiry(cluster, snapshot, named).report();
}

}  // namespace confc::scheduling
