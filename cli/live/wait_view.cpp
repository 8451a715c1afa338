#include "cli/live/wait_view.h"

#include <algorithm>
#include <array>
#include <functional>
#include <ostream>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "cli/help.h"
#include "cli/live/source.h"
#include "cli/render/style.h"
#include "cli/simulation/tables.h"
#include "compiler/accounting/model.h"
#include "compiler/source/text.h"
#include "live/priority.h"
#include "live/reasons.h"

namespace confc::cli {
namespace {

using live::LiveJob;
using live::LivePriority;
using scheduling::StartEstimate;
using scheduling::WaitReport;

constexpr std::size_t most_jobs_shown = 5;
constexpr std::size_t most_jobs_in_json = 100;

SimTime seconds_until(const live::Snapshot& snapshot, std::uint64_t time) {
  return static_cast<SimTime>(std::min<std::uint64_t>(time, std::uint64_t{1} << 40)) -
         static_cast<SimTime>(snapshot.settings.time);
}

std::string minute_text(const live::Snapshot& snapshot, SimTime later) {
  std::string text = cluster_time(snapshot, later);
  return text.erase(text.size() - 3);
}

std::string moment_text(const live::Snapshot& snapshot, SimTime later) {
  return later <= 0 ? "now"
                    : fmt::format("in {}, at {}", brief_duration(later), minute_text(snapshot, later));
}

std::string as_sentence(std::string text) {
  if (!text.empty() && !text.starts_with("confc")) text.replace(0, 1, to_upper(text.substr(0, 1)));
  return text + ".";
}

// ReqNodeNotAvail goes on with the nodes, and Resources may be put in a topology's words.
bool is_same_reason(const std::string& one, const std::string& other) {
  return one == other || (live::find_reason(one) && live::find_reason(one) == live::find_reason(other));
}

std::string factor_words(std::string_view factor) {
  if (factor == "rank") return "a higher PriorityTier, a reservation or the right to preempt";
  return std::string(factor == "order" ? "earlier submission" : factor);
}

std::string task_name(const WaitView& view) {
  return view.nth_task == 0
             ? view.job.shown_id
             : fmt::format("{}_{}", view.job.family(), waiting_tasks_of(view.job)[view.nth_task]);
}

class WaitPrinter {
 public:
  WaitPrinter(const WaitView& view, Console& console)
      : snapshot_(view.snapshot), job_(view.job), name_(task_name(view)), console_(console) {}

  void print_other_state() {
    const live::ReasonFacts* facts = live::find_reason(job_.reason);
    if (job_.running()) {
      heading(
          fmt::format("Job {} does not wait: it is {} on {}.", job_.shown_id, job_.state_name, job_.nodes));
      say(fmt::format(
          "It started at {}{}.", minute_text(snapshot_, seconds_until(snapshot_, job_.start_time)),
          has_end(job_)
              ? ", and its time is up " + moment_text(snapshot_, seconds_until(snapshot_, job_.end_time))
              : ""));
    } else {
      heading(fmt::format("Job {} has ended: {}.", job_.shown_id, job_.state_name));
    }
    if (facts && facts->name != "None")
      say(fmt::format("{}: {} {}", job_.reason, facts->meaning, remedy_of(*facts)));
  }

  void print(const WaitReport& report) {
    heading(fmt::format("Job {} ({}) of {} waits in {}: {}", name_, job_.name, job_.user,
                        join(job_.partitions), job_.reason));
    print_causes(report);
    if (!report.awaited.empty()) print_awaited(report);
    if (report.ahead_count > 0 && !report.limit) print_ahead(report);
    console_.out << '\n';
    print_estimate(report);
    if (!report.sooner.empty()) {
      TextTable rows;
      for (const auto& [change, start] : report.sooner)
        rows.push_back({change.starts_with("no ") ? "without " + change.substr(3) : "with " + change,
                        moment_text(snapshot_, start)});
      console_.out << "\nIt would start sooner\n";
      print_indented(console_.out, rows);
    }
    for (const std::string& doubt : report.doubts)
      console_.out << '\n' << wrapped(printable(as_sentence(doubt)));
  }

 private:
  static bool has_end(const LiveJob& job) {
    return job.running() && job.end_time != 0 && job.time_limit != unlimited;
  }

  std::string remedy_of(const live::ReasonFacts& facts) const {
    std::string text = facts.remedy;
    for (std::size_t at = text.find("JOB"); at != std::string::npos; at = text.find("JOB"))
      text.replace(at, 3, job_.id);
    return text;
  }

  void heading(const std::string& text) {
    console_.out << styled(console_, Style::bold, printable(text)) << '\n';
  }
  void say(const std::string& text) { console_.out << wrapped(printable(text), 2); }

  void print_causes(const WaitReport& report) {
    const live::ReasonFacts* facts = live::find_reason(job_.reason);
    const bool agrees = is_same_reason(job_.reason, report.computed_reason);
    if (facts && (report.causes.empty() || !agrees)) say(facts->meaning);
    if (!agrees && !report.causes.empty() && report.computed_reason != "None" && !snapshot_.hides_jobs)
      say(fmt::format("Slurm does not renew every reason on every pass. As things stand, confc finds {}.",
                      report.computed_reason));
    for (const std::string& cause : report.causes) say(as_sentence(cause));
    if (facts && facts->lifts == live::ReasonFacts::Lifts::by_hand) say(remedy_of(*facts));
  }

  void print_awaited(const WaitReport& report) {
    console_.out << (report.limit ? "\nThese jobs count against that limit:\n"
                                  : "\nIt waits for these jobs:\n");
    TextTable rows{{"JOB", "USER", "ACCOUNT", "STATE", "CPUS", "TIME_LEFT"}};
    for (const LiveJob* other :
         std::span(report.awaited).first(std::min(report.awaited.size(), most_jobs_shown))) {
      rows.push_back({other->shown_id, other->user, other->account.empty() ? "-" : other->account,
                      other->state_name, std::to_string(other->cpus),
                      has_end(*other)
                          ? brief_duration(std::max<SimTime>(seconds_until(snapshot_, other->end_time), 0))
                          : "-"});
    }
    print_indented(console_.out, rows, report.awaited.size() + 1 - rows.size());
  }

  void print_ahead(const WaitReport& report) {
    std::vector<std::pair<std::size_t, std::string_view>> factors;
    for (const auto& [factor, count] : report.led_by) factors.emplace_back(count, factor);
    std::ranges::sort(factors, std::greater());
    std::vector<std::string> parts;
    for (const auto& [count, factor] : factors)
      parts.push_back(
          fmt::format("{}by {}", factors.size() == 1 ? "" : fmt::format("{} ", count), factor_words(factor)));
    const LivePriority* own = job_.priority_in(report.partition);
    console_.out << '\n'
                 << wrapped(printable(fmt::format(
                        "{} ahead of it for the nodes of {}, chiefly {}. Its priority is {}{}.",
                        counted(report.ahead_count, "job") + (report.ahead_count == 1 ? " is" : " are"),
                        report.partition, join(parts, ", "),
                        own ? std::to_string(own->total) : std::to_string(job_.priority), own_factors(own))));
    TextTable rows{{"JOB", "USER", "PRIORITY", "LEAD"}};
    for (const scheduling::JobAhead& ahead :
         std::span(report.ahead).first(std::min(report.ahead.size(), most_jobs_shown))) {
      std::vector<std::string> leads;
      if (ahead.outranks) leads.emplace_back("ranks higher");
      for (const auto& [factor, points] : ahead.leads)
        leads.push_back(fmt::format("{} {:+}", factor, points));
      rows.push_back({ahead.job->shown_id, ahead.job->user, std::to_string(ahead.priority),
                      leads.empty() ? "submitted earlier" : join(leads, ", ")});
    }
    print_indented(console_.out, rows, report.ahead_count + 1 - rows.size());
  }

  std::string own_factors(const LivePriority* row) const {
    std::vector<std::string> parts;
    for (const auto& [name, points] : live::priority_factors) {
      if (row && row->*points != 0) parts.push_back(fmt::format("{} {}", name, row->*points));
    }
    if (job_.nice != 0) parts.push_back(fmt::format("nice {}", -job_.nice));
    return parts.empty() ? "" : ": " + join(parts, ", ");
  }

  void print_estimate(const WaitReport& report) {
    std::string text = "Without the other users' jobs, confc cannot tell when it will start.";
    if (report.estimate && report.estimate->kind == StartEstimate::Kind::not_by_itself) {
      const live::ReasonFacts* facts = live::find_reason(report.computed_reason);
      text = !facts || facts->lifts == live::ReasonFacts::Lifts::by_hand
                 ? "It will not start until somebody acts."
                 : "No start is in sight: the ends of the jobs that have a time limit do not let it start.";
    } else if (report.estimate) {
      text = fmt::format(
          "Expected start: {}. That is if every job runs to its time limit and no new one goes ahead.",
          estimate_text(snapshot_, *report.estimate));
    }
    const SimTime slurms = seconds_until(snapshot_, job_.start_time);
    constexpr SimTime near = 120;
    if (slurms > 0 && !(report.estimate && std::abs(report.estimate->time - slurms) < near))
      text += fmt::format(" Slurm's own estimate is {}.", minute_text(snapshot_, slurms));
    console_.out << wrapped(text);
  }

  const live::Snapshot& snapshot_;
  const LiveJob& job_;
  const std::string name_;
  Console& console_;
};

Json time_or_null(std::uint64_t time) { return time == 0 ? Json() : Json(time); }

Json points_json(const LivePriority* row) {
  if (!row) return {};
  return {{"total", row->total},
          {"age", row->age},
          {"association", row->association},
          {"fair_share", row->fair_share},
          {"job_size", row->job_size},
          {"partition", row->partition_factor},
          {"qos", row->qos},
          {"tres", row->tres},
          {"site", row->site}};
}

Json awaited_json(const WaitReport& report) {
  Json list = Json::array();
  for (const LiveJob* job :
       std::span(report.awaited).first(std::min(report.awaited.size(), most_jobs_in_json))) {
    list.push_back({{"job", job->shown_id},
                    {"user", job->user},
                    {"account", job->account},
                    {"state", job->state_name},
                    {"cpus", job->cpus},
                    {"end", time_or_null(job->running() ? job->end_time : 0)}});
  }
  return list;
}

Json limit_json(const WaitReport& report) {
  if (!report.limit) return {};
  const scheduling::LimitText& limit = *report.limit;
  return {{"reason", limit.reason}, {"setting", limit.setting},
          {"set_on", limit.holder}, {"file", accounting::accounts_file_name},
          {"line", limit.line},     {"used", limit.used.empty() ? Json() : Json(limit.used)},
          {"asked", limit.asked}};
}

Json ahead_json(const WaitReport& report) {
  Json list = Json::array();
  for (const scheduling::JobAhead& ahead : report.ahead) {
    Json leads = Json::object();
    for (const auto& [factor, points] : ahead.leads) {
      std::string key = to_lower(factor);
      std::ranges::replace(key, ' ', '_');
      leads[key] = points;
    }
    list.push_back({{"job", ahead.job->shown_id},
                    {"user", ahead.job->user},
                    {"priority", ahead.priority},
                    {"outranks", ahead.outranks},
                    {"lead", std::move(leads)}});
  }
  return list;
}

}  // namespace

std::string estimate_text(const live::Snapshot& snapshot, const StartEstimate& estimate) {
  switch (estimate.kind) {
    case StartEstimate::Kind::simulated:
      return moment_text(snapshot, estimate.time);
    case StartEstimate::Kind::extrapolated:
      return fmt::format("in roughly {}, by the pace of the queue", brief_duration(estimate.time));
    case StartEstimate::Kind::not_before:
      return fmt::format("not within {}", brief_duration(estimate.time));
    case StartEstimate::Kind::not_by_itself:
      break;
  }
  return "not in sight";
}

Json estimate_json(const live::Snapshot& snapshot, const StartEstimate& estimate) {
  constexpr std::array kinds{"simulated", "extrapolated", "not_before", "not_by_itself"};
  const bool has_time = estimate.time != never;
  return {{"kind", kinds[static_cast<std::size_t>(estimate.kind)]},
          {"in", has_time ? Json(estimate.time) : Json()},
          {"at", has_time ? Json(static_cast<SimTime>(snapshot.settings.time) + estimate.time) : Json()}};
}

void print_wait(const WaitView& view, Console& console) {
  warn_of_gaps(view.snapshot, console);
  WaitPrinter printer(view, console);
  view.report ? printer.print(*view.report) : printer.print_other_state();
}

Json wait_json(const WaitView& view) {
  const LiveJob& job = view.job;
  const live::ReasonFacts* facts = live::find_reason(job.reason);
  Json json{{"job", task_name(view)},
            {"name", job.name},
            {"user", job.user},
            {"state", job.state_name},
            {"reason", job.reason},
            {"meaning", facts ? Json(facts->meaning) : Json()},
            {"time", view.snapshot.settings.time},
            {"slurm_start", time_or_null(job.start_time)},
            {"gaps", snapshot_gaps(view.snapshot)}};
  if (!view.report) return json;
  const WaitReport& report = *view.report;
  const auto or_nothing = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json sooner = Json::array();
  for (const auto& [change, start] : report.sooner) sooner.push_back({{"change", change}, {"in", start}});
  json.update(
      {{"computed_reason", report.computed_reason},
       {"why", report.causes},
       {"limit", limit_json(report)},
       {"waits_for_count", report.awaited.size()},
       {"waits_for", awaited_json(report)},
       {"ahead_count", report.ahead_count},
       {"ahead", ahead_json(report)},
       {"priority",
        {{"slurm", points_json(job.priority_in(report.partition))},
         {"computed", points_json(report.computed_priority ? &*report.computed_priority : nullptr)}}},
       {"fair_share",
        {{"slurm", or_nothing(report.fair_share)}, {"computed", or_nothing(report.computed_fair_share)}}},
       {"start", report.estimate ? estimate_json(view.snapshot, *report.estimate) : Json()},
       {"sooner", std::move(sooner)},
       {"doubts", report.doubts}});
  return json;
}

}  // namespace confc::cli
