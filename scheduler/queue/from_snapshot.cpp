#include "scheduler/queue/from_snapshot.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/reasons.h"
#include "scheduler/job/array.h"
#include "scheduler/job/live_request.h"
#include "scheduler/queue/engine.h"
#include "scheduler/queue/live_allocation.h"
#include "scheduler/queue/live_dependencies.h"

namespace confc::scheduling {
namespace {

using live::LiveJob;

// 0 where Slurm has no time for either.
SimTime seconds_between(std::uint64_t from, std::uint64_t to) {
  return from != 0 && from < to ? static_cast<SimTime>(std::min<std::uint64_t>(to - from, ~0U)) : 0;
}

bool takes_jobs(const live::LiveNode& node) {
  return !node.down() && !node.state.drain && !node.state.invalid_registration &&
         (!node.state.not_responding || node.powered_down());
}

NodePower power_of(const live::LiveNode& node) {
  if (node.state.powering_up || node.state.rebooting) return NodePower::booting;
  return node.state.powered_down ? NodePower::off : NodePower::on;
}

bool is_component(const LiveJob& job) {
  return std::string_view(job.shown_id).substr(job.family().size()).starts_with('+');
}
bool is_throttled(const LiveJob& job) { return job.shown_id.find('%') != std::string::npos; }
bool may_lead(const LiveJob& job) {
  return is_component(job) ? job.shown_id.ends_with("+0") : is_throttled(job);
}

// "41_" for the tasks of an array, and "41+" for the components of a job.
std::string_view kin_of(const LiveJob& job) {
  return std::string_view(job.shown_id).substr(0, job.family().size() + 1);
}

class SnapshotAdopter {
 public:
  SnapshotAdopter(const live::Snapshot& snapshot, QueueEngine& engine, Ranking ranking)
      : snapshot_(snapshot), engine_(engine), ranking_(ranking), dependencies_(snapshot) {}

  std::vector<AdoptedJob> adopt() && {
    std::vector<std::pair<NodeId, const live::LiveNode*>> nodes;
    for (const auto& [name, node] : snapshot_.nodes) {
      if (const auto id = cluster_.find_node(name)) nodes.emplace_back(*id, &node);
    }
    std::vector<const LiveJob*> jobs = oldest_first();
    adopted_.reserve(jobs.size());
    // A drained node keeps its jobs, so the states come after them.
    for (const auto& [id, node] : nodes) engine_.set_node(id, true, NodePower::on);
    std::erase_if(jobs, [&](const LiveJob* job) { return goes_with_another(*job); });
    for (const LiveJob* job : jobs) {
      if (job->running()) adopt_running(*job);
    }
    std::erase_if(jobs, [](const LiveJob* job) { return job->running(); });
    for (const auto& [id, node] : nodes) engine_.set_node(id, takes_jobs(*node), power_of(*node));
    adopt_all_pending(std::move(jobs));
    for (const auto& [id, node] : nodes) {
      if (snapshot_.hides_jobs) adopt_unseen(id, *node);
    }
    return std::move(adopted_);
  }

 private:
  // priority/basic counts down, so that its priorities are the order.
  std::vector<const LiveJob*> oldest_first() {
    const bool is_basic =
        ranking_ == Ranking::as_slurm && cluster_.plugins.priority != PriorityPlugin::multifactor;
    std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, const LiveJob*>> order;
    for (const LiveJob& job : snapshot_.jobs) {
      if (!job.running() && !job.pending()) continue;
      order.emplace_back(is_basic ? ~job.priority : 0, job.submit_time, parse_decimal(job.id).value_or(0),
                         &job);
      has_sprio_ |= !job.priorities.empty();
      if (job.dependency.find("singleton") != std::string::npos) singletons_.insert(job.name);
      if (job.pending() && may_lead(job)) companions_[kin_of(job)];
    }
    std::ranges::sort(order);
    std::vector<const LiveJob*> jobs;
    for (const auto& each : order) jobs.push_back(std::get<const LiveJob*>(each));
    return jobs;
  }

  // Running tasks count against the % of their array, and the components of a job start together.
  bool goes_with_another(const LiveJob& job) {
    const auto family = companions_.find(kin_of(job));
    if (family == companions_.end()) return false;
    if (is_component(job) ? !job.pending() || may_lead(job) : !job.running()) return false;
    family->second.push_back(&job);
    return true;
  }

  // The engine files every job under its name, which only --dependency=singleton reads. On a long queue that
  // is too costly to do for the sake of jobs that are yet to be submitted.
  JobRequest request_for(const LiveJob& job) {
    constexpr std::size_t long_queue = 50'000;
    JobRequest request = requests_.of(job);
    if (snapshot_.jobs.size() > long_queue && !singletons_.contains(job.name)) request.name.clear();
    return request;
  }

  // For a snapshot that does not tell the cores.
  std::optional<Allocation> select_on(JobRequest request, const std::vector<NodeId>& nodes) {
    Resources& asked = request.leader();
    asked.required_nodes = cluster_.fold(nodes);
    asked.excluded_nodes = asked.constraint = "";
    asked.min_nodes = asked.max_nodes = static_cast<std::uint32_t>(nodes.size());
    request.time_limit.reset();
    const Result<AdmittedJob> admitted = scheduler_.admit(request, {.is_accepted = true});
    if (!admitted) return std::nullopt;
    // It runs, even if its partition is now down or would not let it start.
    PartitionCandidate candidate = admitted->candidates.front();
    candidate.barred = PendingReason::none;
    Selection selection = scheduler_.select(candidate);
    return selection ? std::optional(std::move(*selection)) : std::nullopt;
  }

  std::optional<Allocation> allocation_of(const JobRequest& request, AdoptedJob& adopted) {
    const LiveJob& job = *adopted.job;
    const Partition* found = job.partitions.empty() ? nullptr : cluster_.find_partition(job.partitions[0]);
    if (!found) {
      adopted.doubt = "the configuration lacks its partition";
      return std::nullopt;
    }
    const auto partition = static_cast<std::uint32_t>(found - cluster_.partitions.data());
    if (auto exact = exact_allocation(scheduler_, job, request, partition)) return exact;
    const std::vector<NodeId> nodes = nodes_named(cluster_, job.nodes);
    if (nodes.empty()) {
      adopted.doubt = "the configuration lacks its nodes";
      return std::nullopt;
    }
    if (auto selected = select_on(request, nodes)) return selected;
    adopted.doubt = "its request does not fit on its nodes, so it is taken to fill them";
    return scheduler_.whole_nodes(partition, nodes);
  }

  void adopt_running(const LiveJob& job, std::optional<SubmissionId> array = std::nullopt) {
    AdoptedJob& adopted = adopted_.emplace_back(AdoptedJob{.job = &job});
    const JobRequest request = request_for(job);
    std::optional<Allocation> allocation = allocation_of(request, adopted);
    if (!allocation && array) allocation = Allocation();
    if (!allocation) return;
    // The end allows for the time that the job was suspended, which the start does not.
    const std::uint64_t minutes = job.time_limit.value_or(unlimited);
    const SimTime limit = limit_seconds(minutes);
    const SimTime ran = limit != never && job.end_time != 0
                            ? limit - std::min(limit, seconds_between(now_, job.end_time))
                            : seconds_between(job.start_time, now_);
    adopted.submission = array ? *array : engine_.enrol();
    if (array) {
      adopted.record = engine_.adopt_task(*array, minutes, std::move(*allocation), ran);
    } else {
      adopted.record = engine_.jobs().records_of(*adopted.submission).first;
      engine_.adopt_running(*adopted.submission, request, std::move(*allocation), ran);
    }
    dependencies_.note(job, adopted.submission);
  }

  void adopt_unseen(NodeId id, const live::LiveNode& node) {
    std::optional<Allocation> allocation = unseen_allocation(scheduler_, id, node);
    if (!allocation) return;
    const JobRequest request{.time_limit = cluster_.partitions[allocation->partition].max_time};
    engine_.adopt_running(engine_.enrol(), request, std::move(*allocation), 0);
  }

  // A job may depend on a younger one, as after a requeue.
  void adopt_all_pending(std::vector<const LiveJob*> jobs) {
    constexpr int rounds = 8;
    for (int round = 1; !jobs.empty(); ++round) {
      std::vector<const LiveJob*> deferred;
      for (const LiveJob* job : jobs) {
        const LiveWait wait = dependencies_.wait_of(*job);
        wait.is_unresolved&& round < rounds ? deferred.push_back(job) : adopt_pending(*job, wait);
      }
      jobs = std::move(deferred);
    }
  }

  PendingReason stuck_reason(const LiveJob& job, const LiveWait& wait) {
    if (wait.stuck_on != PendingReason::none) return wait.stuck_on;
    if (job.stuck()) return PendingReason::held;
    auto [known, is_new] = reasons_.try_emplace(job.reason);
    if (is_new) known->second = live::find_reason(job.reason);
    const live::ReasonFacts* facts = known->second;
    if (!facts) return PendingReason::none;
    const bool sees_limits = cluster_.accounting && !snapshot_.hides_jobs && !snapshot_.hides("usage");
    if (!facts->limit.empty() && !sees_limits) return PendingReason::accounting_policy;
    const bool is_held =
        facts->name == "JobHoldMaxRequeue" || facts->name.starts_with("BurstBuffer") ||
        (facts->name.starts_with("Reservation") && facts->lifts == live::ReasonFacts::Lifts::by_hand);
    return is_held ? PendingReason::held : PendingReason::none;
  }

  JobRequest pending_request(const LiveJob& job, std::span<const LiveJob* const> components) {
    JobRequest request = request_for(job);
    // For a job with -n and no -N, the number of nodes is only squeue's estimate.
    if (job.options.empty() && !job.request.max_nodes && !scheduler_.admit(request, {.is_accepted = true}))
      request.leader().max_nodes.reset();
    const std::uint64_t begin =
        job.eligible_time == 0 && job.reason == "BeginTime" ? job.start_time : job.eligible_time;
    // A job that was submitted while the snapshot was taken is eligible in the future too.
    if (job.reason == "BeginTime" || job.reason == "Dependency")
      request.begin = static_cast<std::uint64_t>(seconds_between(now_, begin));
    if (!job.priorities.empty()) request.nice -= job.priorities.front().site;
    for (const LiveJob* component : components) {
      JobRequest part = requests_.of(*component);
      request.components.push_back(std::move(part.leader()));
      request.later_terms.push_back({part.time_limit, part.time_min, part.owner, part.reservation});
    }
    return request;
  }

  void adopt_pending(const LiveJob& job, const LiveWait& wait) {
    const auto family = companions_.find(kin_of(job));
    const bool leads = family != companions_.end() && may_lead(job);
    const std::vector<const LiveJob*> others =
        leads ? std::exchange(family->second, {}) : std::vector<const LiveJob*>();
    const bool has_components = is_component(job);
    JobRequest request = pending_request(job, std::span(others).first(has_components ? others.size() : 0));
    request.dependencies = wait.dependencies;
    const SubmissionId id = engine_.enrol();
    AdoptedJob adopted{
        .job = &job,
        .submission = id,
        .record = engine_.jobs().records_of(id).first,
        .tasks = request.array ? task_count(request.array, cluster_.config->number("MaxArraySize")) : 1,
        .running_tasks = has_components ? 0 : static_cast<std::uint32_t>(others.size()),
        .waited = seconds_between(job.options.empty() ? job.submit_time : job.accrue_time, now_)};
    const JobCourse course{.tasks_per_record = adopted.tasks + adopted.running_tasks,
                           .waited = adopted.waited,
                           .stuck_on = stuck_reason(job, wait)};
    const Result<void> accepted = engine_.adopt_pending(id, request, course);
    dependencies_.note(job, accepted ? std::optional(id) : std::nullopt);
    if (!accepted) {
      adopted.doubt = "the configuration rejects it: " + accepted.error().cause;
      adopted.running_tasks = 0;
    } else if (!job.options.empty() && !requests_.is_whole(job)) {
      adopted.doubt = "confc cannot read its request, and takes it for one CPU";
    }
    if (accepted) align_priority(adopted);
    adopted_.push_back(adopted);
    for (std::size_t at = 0; at < others.size(); ++at) {
      if (!has_components) {
        adopt_running(*others[at], accepted ? std::optional(id) : std::nullopt);
        continue;
      }
      adopted_.push_back({.job = others[at],
                          .submission = id,
                          .record = accepted ? engine_.components(id)[at + 1] : adopted.record});
      dependencies_.note(*others[at], accepted ? std::optional(id) : std::nullopt);
    }
  }

  // Age is left out, since Slurm's is up to PriorityCalcPeriod old. sprio has no row for a priority that an
  // administrator has set, which no configuration changes.
  void align_priority(AdoptedJob& adopted) {
    const LiveJob& job = *adopted.job;
    const bool is_set = has_sprio_ && job.priorities.empty() && job.accrue_time != 0 && job.priority != 0 &&
                        job.eligible_time != 0 && job.eligible_time <= now_;
    if (cluster_.plugins.priority != PriorityPlugin::multifactor ||
        (ranking_ == Ranking::computed && !is_set))
      return;
    const PartitionCandidate& candidate = engine_.jobs()[adopted.record].admitted->candidates.front();
    const live::LivePriority* row = job.priority_in(cluster_.partitions[candidate.partition].name);
    if (!row && !is_set) return;
    const PriorityParts parts = engine_.priority_of(adopted.record, candidate);
    double extra = (row ? static_cast<double>(row->total) - static_cast<double>(row->age)
                        : static_cast<double>(job.priority)) -
                   parts.total;
    for (const auto& [name, points] : parts.factors) extra += row && name == "age" ? points : 0;
    constexpr double rounding = 2;
    if (parts.total == 0 || std::abs(parts.nice) > 1'000'000'000 || std::abs(extra) <= rounding) return;
    adopted.extra_priority = static_cast<std::int32_t>(std::clamp<double>(extra, -1e9, 1e9));
    engine_.add_nice(adopted.record, -adopted.extra_priority);
  }

  const live::Snapshot& snapshot_;
  QueueEngine& engine_;
  const Ranking ranking_;
  Scheduler& scheduler_ = engine_.scheduler();
  const Cluster& cluster_ = scheduler_.cluster();
  const std::uint64_t now_ = snapshot_.settings.time;
  LiveRequests requests_{cluster_.release()};
  LiveDependencies dependencies_;
  // By kin_of() a throttled array or a heterogeneous job that waits.
  std::unordered_map<std::string_view, std::vector<const LiveJob*>> companions_;
  std::unordered_map<std::string_view, const live::ReasonFacts*> reasons_;
  std::unordered_set<std::string_view> singletons_;  // the names of jobs with that dependency
  bool has_sprio_ = false;
  std::vector<AdoptedJob> adopted_;
};

}  // namespace

StartingState starting_state(const live::Snapshot& snapshot) {
  StartingState state{.time = static_cast<std::int64_t>(snapshot.settings.time),
                      .utc_offset = snapshot.utc_offset};
  for (const live::LiveUsage& usage : snapshot.usage) {
    PastUsage& past = usage.qos.empty()
                          ? state.association_usage[{usage.account, usage.user, usage.partition}]
                          : state.qos_usage[usage.qos];
    past = {.raw = usage.raw,
            .tres_minutes = {usage.tres_minutes.begin(), usage.tres_minutes.end()},
            .wall_minutes = usage.wall_minutes};
  }
  return state;
}

std::vector<AdoptedJob> adopt_snapshot(const live::Snapshot& snapshot, QueueEngine& engine, Ranking ranking) {
  return SnapshotAdopter(snapshot, engine, ranking).adopt();
}

std::vector<AdoptedJob> start_from(const live::Snapshot& snapshot, QueueEngine& engine, Ranking ranking) {
  std::vector<AdoptedJob> adopted = adopt_snapshot(snapshot, engine, ranking);
  engine.schedule();
  return adopted;
}

std::optional<std::string> summary_of_doubts(std::span<const AdoptedJob> jobs, const AdoptedJob* spared) {
  const auto has_doubt = [&](const AdoptedJob& job) { return !job.doubt.empty() && &job != spared; };
  const auto first = std::ranges::find_if(jobs, has_doubt);
  if (first == jobs.end()) return std::nullopt;
  return fmt::format("the answer may be off because of {} of the snapshot, such as {}: {}",
                     counted(static_cast<std::uint64_t>(std::ranges::count_if(jobs, has_doubt)), "job"),
                     first->job->shown_id, first->doubt);
}

JobIndex record_of_task(const QueueEngine& engine, const AdoptedJob& job, std::uint32_t nth) {
  if (!job.submission || job.job->running()) return job.record;
  const std::span<const JobIndex> split = engine.split_tasks(*job.submission);
  return job.running_tasks + nth < split.size() ? split[job.running_tasks + nth] : job.record;
}

}  // namespace confc::scheduling
