#include "cli/fleet/rehearsal_view.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "remote/hosts/tally.h"

namespace confc::cli {
namespace {

using rollout::Casualty;
using rollout::Rehearsal;
using rollout::TestJobResult;

constexpr std::size_t max_shown_errors = 10;

void add_test_job_lines(const Rehearsal& rehearsal, std::vector<std::string>& lines) {
  using enum TestJobResult::Verdict;
  if (rehearsal.test_jobs.empty()) return;
  const auto is_accepted = [](const TestJobResult& job) {
    return job.verdict == accepted || job.verdict == stranded;
  };
  lines.push_back(fmt::format("It accepts {} of {} from user {}.",
                              std::ranges::count_if(rehearsal.test_jobs, is_accepted),
                              counted(rehearsal.test_jobs.size(), "test job"), rehearsal.test_user));
  for (const TestJobResult& job : rehearsal.test_jobs) {
    if (job.verdict == shut_out)
      lines.push_back(fmt::format("Rejected, as the change intends: {}: {}", job.label, job.words));
    if (job.verdict == never_accepted)
      lines.push_back(fmt::format("Rejected, as under the old files: {}: {}", job.label, job.words));
  }
}

void add_held_lines(const Rehearsal& rehearsal, std::vector<std::string>& lines) {
  lines.push_back(fmt::format(
      "A sealed copy of slurmctld on {} starts on the new files, and keeps {}{}.", rehearsal.host,
      counted(rehearsal.survivors.size(), "job"),
      rehearsal.lost_jobs.empty() ? "" : fmt::format(" but loses {}", rehearsal.lost_jobs.size())));
  if (const auto words = split(rehearsal.old_fault, "\n"); !words.empty())
    lines.push_back(fmt::format("On the old files it does not start: {}", fmt::join(words, "; ")));
  add_test_job_lines(rehearsal, lines);
  remote::Tally nodes;
  for (const Casualty& node : rehearsal.lost_nodes) nodes.add(node.name, node.fate);
  for (const std::string& line : nodes.lines()) lines.push_back("Leaves service: " + line);
  const std::size_t shown = std::min(rehearsal.new_errors.size(), max_shown_errors);
  for (std::size_t i = 0; i < shown; ++i) lines.push_back("New in its log: " + rehearsal.new_errors[i]);
  if (shown < rehearsal.new_errors.size()) {
    lines.push_back(fmt::format("And {}, which --format json lists.",
                                counted(rehearsal.new_errors.size() - shown, "more new error")));
  }
  if (rehearsal.unseen_jobs != 0) {
    lines.push_back(fmt::format("For {} newer than the saved state, the plan rests on rules alone.",
                                counted(rehearsal.unseen_jobs, "job")));
  }
}

Json casualties_json(const std::vector<Casualty>& casualties, const char* name) {
  Json list = Json::array();
  for (const Casualty& each : casualties) list.push_back({{name, each.name}, {"fate", each.fate}});
  return list;
}

}  // namespace

std::vector<std::string> rehearsal_lines(const Rehearsal& rehearsal) {
  std::vector<std::string> lines;
  switch (rehearsal.outcome) {
    case Rehearsal::Outcome::not_needed:
      break;
    case Rehearsal::Outcome::rules_alone:
      lines.push_back(fmt::format("None was made, so this plan rests on rules alone: {}.", rehearsal.why));
      break;
    case Rehearsal::Outcome::failed:
      lines.emplace_back("It could not be made, so this plan rests on rules alone.");
      break;
    case Rehearsal::Outcome::died:
      lines.push_back(
          fmt::format("A sealed copy of slurmctld on {} does not start on the new files.", rehearsal.host));
      break;
    case Rehearsal::Outcome::held:
      add_held_lines(rehearsal, lines);
      break;
  }
  lines.insert(lines.end(), rehearsal.limits.begin(), rehearsal.limits.end());
  for (std::string& line : lines) line = printable(line);
  return lines;
}

Json rehearsal_json(const Rehearsal& rehearsal) {
  constexpr std::array<std::string_view, 5> outcomes{"not-needed", "rules-alone", "failed", "died", "held"};
  constexpr std::array<std::string_view, 6> verdicts{"accepted", "stranded",       "rejected",
                                                     "shut-out", "never-accepted", "not-compared"};
  Json jobs = Json::array();
  for (const TestJobResult& job : rehearsal.test_jobs) {
    jobs.push_back({{"job", job.label},
                    {"verdict", verdicts[static_cast<std::size_t>(job.verdict)]},
                    {"message", job.words}});
  }
  return {{"outcome", outcomes[static_cast<std::size_t>(rehearsal.outcome)]},
          {"why", rehearsal.why},
          {"host", rehearsal.host},
          {"seconds", rehearsal.seconds},
          {"old_files_fault", rehearsal.old_fault},
          {"jobs_kept", rehearsal.survivors.size()},
          {"jobs_unseen", rehearsal.unseen_jobs},
          {"jobs_lost", casualties_json(rehearsal.lost_jobs, "id")},
          {"jobs_lost_by_any_restart", casualties_json(rehearsal.doomed_anyway, "id")},
          {"jobs_stranded", casualties_json(rehearsal.stranded_jobs, "id")},
          {"reservations_lost", casualties_json(rehearsal.lost_reservations, "name")},
          {"nodes_lost", casualties_json(rehearsal.lost_nodes, "name")},
          {"new_errors", rehearsal.new_errors},
          {"test_user", rehearsal.test_user},
          {"test_jobs", std::move(jobs)},
          {"limits", rehearsal.limits}};
}

}  // namespace confc::cli
