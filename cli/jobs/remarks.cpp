#include "cli/jobs/remarks.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "cli/render/diagnostics.h"
#include "cli/render/style.h"
#include "compiler/source/text.h"
#include "scheduler/explain/unseen.h"

namespace confc::cli {
namespace {

// Without accounts.cfg or reservations.cfg, the cluster may have what they would hold.
std::string preview_limits(const Cluster& cluster) {
  const std::string accounts = cluster.accounting ? "" : "QOS, associations, ";
  const std::string unseen = accounts + (cluster.reservations ? "" : "reservations, ");
  return unseen.empty() ? "submit plugins" : unseen.substr(0, unseen.size() - 2) + " or submit plugins";
}

std::string job_origin(const PreviewJob& job) {
  return job.file.empty() ? "command line" : fmt::format("{}:{}", job.file, job.line);
}

std::string also_in(std::size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format(" (also in {})", counted(count, noun));
}

}  // namespace

void warn_if_refused(const Input& input, Console& console) {
  if (std::ranges::none_of(lint_input(input), [](const Diagnostic& found) { return found.stops.slurmctld; }))
    return;
  console.err << "confc: warning: slurmctld " << to_string(input.cluster.release())
              << " would not start with this configuration; `confc lint` says why\n";
}

void report_job_problems(const Preview& preview, Console& console) {
  std::vector<std::pair<const PreviewJob*, std::string_view>> warnings;
  std::map<std::string_view, std::size_t> counts;
  for (const PreviewJob& job : preview.jobs()) {
    if (job.refusal) console.err << "confc: error: " << printable(to_string(*job.refusal)) << '\n';
    for (const std::string& warning : job.warnings) {
      if (counts[warning]++ == 0) warnings.emplace_back(&job, warning);
    }
  }
  for (const auto& [job, warning] : warnings) {
    console.err << printable(fmt::format("confc: warning: {}: {}{}", job_origin(*job), warning,
                                         also_in(counts[warning] - 1, "other job")))
                << '\n';
  }
}

void print_why(Preview& preview, std::size_t job, Console& console) {
  const auto sentences = preview.why(job);
  if (sentences.empty()) return;
  const std::string title = printable(fmt::format("Job {}: {}", job + 1, preview.jobs()[job].text));
  console.out << '\n' << styled(console, Style::bold, title) << '\n';
  for (const std::string& sentence : sentences) console.out << "  " << printable(sentence) << '\n';
}

void print_reasons(Preview& preview, bool asked, Console& console) {
  const auto& jobs = preview.jobs();
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (asked || (jobs.size() == 1 && jobs[job].reached_slurmctld())) {
      print_why(preview, job, console);
    } else if (jobs[job].reached_slurmctld() && !preview.runs_whole(job)) {
      console.out << "\n--why explains each job that does not start.\n";
      return;
    }
  }
}

void print_notes(const Preview& preview, Console& console) {
  constexpr std::string_view common = "no-time-limit";
  const auto count = static_cast<std::size_t>(std::ranges::count(preview.notes(), common, &Diagnostic::rule));
  std::vector<Diagnostic> notes;
  bool has_common = false;
  for (const Diagnostic& note : preview.notes()) {
    if (note.rule == common && std::exchange(has_common, true)) continue;
    notes.push_back(note);
    if (note.rule == common) notes.back().message += also_in(count - 1, "other script");
  }
  print_diagnostics(console, notes);
}

void print_preview_limits(const Input& input, Console& console, std::string_view start) {
  const Cluster& cluster = input.cluster;
  std::vector<std::string> lines{
      fmt::format("The preview starts from {} with Slurm {}{}.", start, to_string(cluster.release()),
                  input.project.release ? "" : " (--slurm-version names another)"),
      fmt::format("It cannot see {}.", preview_limits(cluster))};
  if (const auto unseen = unseen_settings(cluster); !unseen.empty())
    lines.push_back(fmt::format("This cluster has {}.", join(unseen, "; ")));
  if (cluster.plugins.preempt != PreemptPlugin::none)
    lines.emplace_back("No job is preempted here; confc simulate does that.");
  for (const std::string& line : lines) console.out << styled(console, Style::dim, printable(line)) << '\n';
}

Json preview_facts(const Preview& preview) {
  return {{"slurm_version", to_string(preview.cluster().release())},
          {"notes", diagnostics_json(preview.notes())},
          {"cannot_see", preview_limits(preview.cluster())},
          {"unseen_settings", unseen_settings(preview.cluster())}};
}

}  // namespace confc::cli
