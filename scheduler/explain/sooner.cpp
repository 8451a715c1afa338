#include "scheduler/explain/sooner.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/queue/wait_cause.h"
#include "scheduler/simulate/forecast.h"

namespace confc::scheduling {
namespace {

constexpr std::int64_t selection_effort = 40;

// The word of the options that is `name`, or begins with `name=`; empty when there is none.
std::string_view option_word(std::string_view options, std::string_view name) {
  for (const std::string_view word : split(options, " ")) {
    if (word.substr(0, word.find('=')) == name) return word;
  }
  return {};
}

std::string replace_option(live::LiveJob& job, std::string_view name, std::string word) {
  const std::string_view old = option_word(job.options, name);
  job.options.replace(static_cast<std::size_t>(old.data() - job.options.data()), old.size(), word);
  return word;
}

// Where the count begins in --nodes=4 or --gres=gpu:a100:4.
std::size_t count_at(std::string_view word) { return word.find_last_of("=:") + 1; }

}  // namespace

SoonerSearch::SoonerSearch(QueueEngine& engine, const live::LiveJob& job, JobIndex record)
    : engine_(engine),
      job_(job),
      record_(record),
      requests_(engine.scheduler().cluster().release()),
      plan_(engine.scheduler(), engine.running_jobs(), engine.settings().backfill),
      needs_(engine.scheduler(), engine.running_jobs()) {
  const AdmittedJob* admitted = engine.jobs()[record].admitted;
  if (!admitted || engine.jobs()[record].is_component) return;
  constexpr std::uint64_t year = 365 * 1440;
  const std::uint64_t minutes = std::min(admitted->candidates.front().time_limit, year);
  dials_.push_back({std::clamp<std::uint64_t>(minutes / 16, 1, 30), std::max<std::uint64_t>(minutes, 1) - 1,
                    [](std::uint64_t amount, live::LiveJob& changed) {
                      changed.time_limit = amount;
                      return "--time=" + format_minutes(amount);
                    }});
  add_count_dials();
  add_other_dials();
  std::erase_if(dials_, [](const RequestDial& dial) { return dial.most < dial.least; });
}

void SoonerSearch::add_count_dials() {
  const auto count_of = [&](std::string_view name) {
    const std::string_view word = option_word(job_.options, name);
    return parse_decimal(word.substr(count_at(word))).value_or(0);
  };
  const std::uint64_t nodes = count_of("--nodes");
  const std::uint64_t tasks = count_of("--ntasks");
  for (const std::string_view name :
       {"--nodes", "--ntasks", "--ntasks-per-node", "--cpus-per-task", "--gres", "--gpus"}) {
    if (count_of(name) < 2) continue;
    const std::string_view word = option_word(job_.options, name);
    dials_.push_back({1, count_of(name) - 1, [=](std::uint64_t amount, live::LiveJob& changed) {
                        std::string change = replace_option(
                            changed, name, fmt::format("{}{}", word.substr(0, count_at(word)), amount));
                        if (name != "--nodes" || tasks == 0) return change;
                        const std::uint64_t fewer = std::max(amount, tasks * amount / nodes);
                        return change + " " +
                               replace_option(changed, "--ntasks", fmt::format("--ntasks={}", fewer));
                      }});
  }
  const Resources asked = requests_.of(job_).leader();
  for (const auto& [option, size] :
       {std::pair{"--mem", asked.memory_per_node}, {"--mem-per-cpu", asked.memory_per_cpu}}) {
    // In steps of a sixteenth, down to a quarter.
    const std::uint64_t step = size.value_or(0) / 16;
    if (step == 0 || option_word(job_.options, option).empty()) continue;
    dials_.push_back({4, 15, [step, name = option](std::uint64_t amount, live::LiveJob& changed) {
                        return replace_option(changed, name, fmt::format("{}={}M", name, amount * step));
                      }});
  }
}

void SoonerSearch::add_other_dials() {
  if (!option_word(job_.options, "--exclusive").empty()) {
    dials_.push_back({0, 0, [](std::uint64_t, live::LiveJob& changed) {
                        replace_option(changed, "--exclusive", "--quiet");
                        return "no --exclusive";
                      }});
  }
  constexpr std::size_t most_dials = 40;
  for (const Partition& partition : engine_.scheduler().cluster().partitions) {
    // A snapshot does not tell who is in which group.
    const std::string_view groups = partition.settings.text("AllowGroups");
    if (dials_.size() == most_dials || partition.state != PartitionState::up ||
        partition.settings.flag("Hidden") || !(groups.empty() || iequals(groups, "ALL")) ||
        std::ranges::count(job_.partitions, partition.name) > 0)
      continue;
    dials_.push_back({0, 0, [&partition](std::uint64_t, live::LiveJob& changed) {
                        changed.partitions = {partition.name};
                        return "--partition=" + partition.name;
                      }});
  }
}

void SoonerSearch::look(SimTime now) {
  const JobRecord& record = engine_.jobs()[record_];
  const bool waits_for_other = record.hold != PendingReason::none || record.begin > now ||
                               record.reason == PendingReason::dependency ||
                               record.reason == PendingReason::array_task_limit ||
                               record.reason == PendingReason::dependency_never_satisfied;
  if (now < next_look_ || effort_left_ <= 0 || waits_for_other) return;
  now_ = now;
  front_.reset();
  planned_.reset();
  const std::int64_t effort_before = effort_left_;
  std::erase_if(dials_, [&](const RequestDial& dial) {
    if (effort_left_ <= 0 || !would_start(dial, dial.least)) return false;
    std::uint64_t fits = dial.least;
    for (std::uint64_t most = dial.most; fits < most;) {
      const std::uint64_t middle = most - (most - fits) / 2;
      would_start(dial, middle) ? fits = middle : most = middle - 1;
    }
    live::LiveJob changed = job_;
    found_.push_back({dial.set(fits, changed), now});
    return true;
  });
  // Where looking is costly, it is spread over the whole forecast.
  constexpr std::int64_t cheap = 2000;
  if (effort_before - effort_left_ > cheap) next_look_ = now + std::max<SimTime>(300, now / 2);
}

bool SoonerSearch::would_start(const RequestDial& dial, std::uint64_t amount) {
  live::LiveJob changed = job_;
  dial.set(amount, changed);
  const JobRequest request = requests_.of(changed);
  effort_left_ -= 10;
  const Result<AdmittedJob> admitted = engine_.scheduler().admit(request, {.is_accepted = true});
  return admitted && std::ranges::any_of(admitted->candidates, [&](const PartitionCandidate& candidate) {
           return would_start(request, candidate);
         });
}

bool SoonerSearch::would_start(const JobRequest& request, const PartitionCandidate& candidate) {
  Scheduler& scheduler = engine_.scheduler();
  if (!scheduler.may_fit(candidate) ||
      cause_before_selection(scheduler, engine_.owner_of(request), candidate))
    return false;
  effort_left_ -= selection_effort;
  if (!scheduler.select(candidate)) return false;
  const Bits nodes = nodes_left_for(request, candidate);
  return !cause_after_selection(scheduler, candidate, scheduler.select(candidate, &nodes));
}

Bits SoonerSearch::nodes_left_for(const JobRequest& request, const PartitionCandidate& candidate) {
  const BackfillSettings& backfill = engine_.settings().backfill;
  if (!front_) {
    front_ = engine_.queue_order(backfill.max_tested);
    effort_left_ -= std::ssize(*front_) / 4;
  }
  // A job that is as good to within a point is taken to be ahead if it is older.
  const double priority = engine_.priority_of(record_, candidate).total;
  const std::uint32_t rank = engine_.rank_of(candidate);
  const bool has_priorities = priority > 1;
  const auto behind = std::ranges::find_if(*front_, [&](const QueueEntry& entry) {
    if (entry.rank != rank) return entry.rank < rank;
    const bool is_equal = !has_priorities || std::abs(entry.priority - priority) <= 1;
    return is_equal ? entry.order > engine_.jobs()[record_].order : entry.priority < priority;
  });
  // Backfill does not look this far.
  if (behind == front_->end() && front_->size() == backfill.max_tested)
    return engine_.unclaimed_nodes(request, candidate);
  plan_for(engine_.running_jobs().island_index(candidate.partition),
           static_cast<std::size_t>(behind - front_->begin()));
  return free_until(candidate, now_ + backfill.interval + limit_seconds(candidate.time_limit));
}

Bits SoonerSearch::free_until(const PartitionCandidate& job, SimTime end) const {
  Bits nodes = engine_.running_jobs().island_of(job.partition).open - taken_;
  plan_.drop_reserved(nodes, end);
  return nodes;
}

void SoonerSearch::plan_for(std::uint32_t island, std::size_t ahead) {
  if (std::exchange(planned_, std::pair(island, ahead)) == std::pair(island, ahead)) return;
  Scheduler& scheduler = engine_.scheduler();
  const RunningJobs& running = engine_.running_jobs();
  const std::uint64_t work_before = plan_.work();
  plan_.begin(running.islands()[island], now_);
  taken_ = Bits(scheduler.cluster().nodes.size());
  for (const QueueEntry& entry : std::span(*front_).first(ahead)) {
    const PartitionCandidate& other = *entry.candidate;
    if (entry.job == record_ || running.island_index(other.partition) != island ||
        cause_before_selection(scheduler, *engine_.jobs()[entry.job].owner, other) ||
        cause_after_selection(scheduler, other, tl::unexpected(PendingReason::none)))
      continue;
    if (!engine_.settings().backfill.enabled) {
      taken_ |= scheduler.partition_nodes(other.partition);
      continue;
    }
    const SimTime duration = limit_seconds(entry.minutes);
    effort_left_ -= selection_effort;
    if (scheduler.may_fit(other) && plan_.leaves_room(RoomQuestion::of(other, now_ + duration))) {
      const Bits free = free_until(other, now_ + duration);
      if (const Selection selection = scheduler.select(other, &free)) {
        taken_ |= Bits::of(taken_.size(), selection->node_ids());
        continue;
      }
    }
    if (const Need* need = needs_.of(other)) plan_.add(*need, duration, {});
  }
  effort_left_ -= static_cast<std::int64_t>(plan_.work() - work_before) / node_visits_per_microsecond;
}

}  // namespace confc::scheduling
