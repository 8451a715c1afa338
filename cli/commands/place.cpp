#include <algorithm>
#include <map>
#include <ostream>

#include <fmt/format.h>

#include "cli/input.h"
#include "cli/jobs/json_list.h"
#include "cli/jobs/placements.h"
#include "cli/render/diagnostics.h"
#include "cli/render/style.h"
#include "cli/render/table.h"
#include "compiler/source/text.h"
#include "scheduler/request/notes.h"

namespace confc::cli {
namespace {

constexpr std::string_view preview_limits = "QOS, associations, reservations or submit plugins";

std::string job_origin(const PreviewJob& job) {
  return job.file.empty() ? "command line" : fmt::format("{}:{}", job.file, job.line);
}

// Each bad job is named; a warning that many jobs share is given once.
void report_job_problems(const Preview& preview, Console& console) {
  std::vector<std::pair<const PreviewJob*, std::string_view>> warnings;
  std::map<std::string_view, std::size_t> counts;
  for (const PreviewJob& job : preview.jobs()) {
    if (!job.error.empty()) console.err << "confc: error: " << printable(job.error) << '\n';
    for (const std::string& warning : job.warnings) {
      if (counts[warning]++ == 0) warnings.emplace_back(&job, warning);
    }
  }
  for (const auto& [job, warning] : warnings) {
    const std::size_t others = counts[warning] - 1;
    console.err << printable(fmt::format(
                       "confc: warning: {}: {}{}", job_origin(*job), warning,
                       others == 0 ? "" : fmt::format(" (also in {})", counted(others, "other job"))))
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

void print_preview_limits(const Cluster& cluster, Console& console) {
  std::string text =
      fmt::format("The preview starts from an idle cluster. It cannot see {}.", preview_limits);
  if (const auto unseen = unseen_settings(cluster); !unseen.empty()) {
    text += fmt::format(" This cluster has {}.", join(unseen, "; "));
  }
  if (const auto type = cluster.config->value("PreemptType"); !type.empty() && !icontains(type, "none")) {
    text += " No job is preempted here; confc simulate does that.";
  }
  console.out << '\n' << styled(console, Style::dim, printable(text)) << '\n';
}

Json preview_facts(const Preview& preview) {
  return {{"slurm_version", to_string(preview.cluster().release())},
          {"notes", diagnostics_json(preview.notes())},
          {"cannot_see", preview_limits},
          {"unseen_settings", unseen_settings(preview.cluster())}};
}

// Names get a column when any job has one, as a script does.
Rows placement_table(Preview& preview) {
  const bool has_names =
      std::ranges::any_of(preview.jobs(), [](const PreviewJob& job) { return !job.name.empty(); });
  Rows rows{placement_header()};
  if (has_names) rows[0].insert(rows[0].begin() + 2, "NAME");
  for (std::size_t job = 0; job < preview.jobs().size(); ++job) {
    const std::string& name = preview.jobs()[job].name;
    for (auto& row : placement_rows(preview, job)) {
      if (has_names) row.insert(row.begin() + 2, name.empty() ? "-" : name);
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

Exit show_placements(Preview& preview, const Arguments& arguments, Console& console) {
  const std::size_t count = preview.jobs().size();
  if (arguments.value("--format") == "json") {
    JsonListPrinter printer(console.out, "jobs");
    for (std::size_t job = 0; job < count; ++job) printer.add(job_json(preview, job, arguments.has("--why")));
    printer.finish(preview_facts(preview));
  } else {
    print_table(console.out, placement_table(preview));
    if (arguments.has("--map")) print_node_map(console.out << '\n', preview);
    for (std::size_t job = 0; arguments.has("--why") && job < count; ++job) print_why(preview, job, console);
    if (!preview.notes().empty()) {
      console.out << '\n';
      print_diagnostics(console, preview.notes());
    }
    print_preview_limits(preview.cluster(), console);
  }
  for (std::size_t job = 0; job < count; ++job) {
    if (preview.placements(job).front().state == PlacementState::rejected) return Exit::no;
  }
  return Exit::ok;
}

std::size_t running_parts(Preview& preview, std::size_t job) {
  return static_cast<std::size_t>(
      std::ranges::count(preview.placements(job), PlacementState::running, &Placement::state));
}

void print_changed_fates(Preview& before, Preview& after, const std::vector<std::size_t>& changed,
                         Console& console) {
  if (changed.empty()) return;
  Rows rows{placement_header()};
  rows[0].insert(rows[0].begin() + 1, "CONFIG");
  for (const std::size_t job : changed) {
    for (Preview* preview : {&before, &after}) {
      for (auto& row : placement_rows(*preview, job)) {
        row.insert(row.begin() + 1, preview == &before ? "old" : "new");
        rows.push_back(std::move(row));
      }
    }
  }
  print_table(console.out, rows);
  console.out << '\n';
}

Exit compare_placements(Preview& before, Preview& after, const Arguments& arguments, Console& console) {
  std::vector<std::size_t> changed;
  std::vector<std::size_t> stopped;
  for (std::size_t job = 0; job < after.jobs().size(); ++job) {
    if (placement_rows(before, job) != placement_rows(after, job)) changed.push_back(job);
    if (running_parts(after, job) < running_parts(before, job)) stopped.push_back(job);
  }
  const bool with_why = arguments.has("--why");
  if (arguments.value("--format") == "json") {
    JsonListPrinter printer(console.out, "jobs");
    for (const std::size_t job : changed) {
      Json json = job_json(after, job, with_why);
      json["no_longer_runs"] = std::ranges::binary_search(stopped, job);
      json["old"] = job_json(before, job, false);
      printer.add(json);
    }
    printer.finish(preview_facts(after));
  } else {
    print_changed_fates(before, after, changed, console);
    console.out << fmt::format("Of {}, {} changed, and {} that ran can no longer start.\n",
                               counted(after.jobs().size(), "job"), changed.size(), stopped.size());
    if (arguments.has("--map")) print_node_map(console.out << '\n', after);
    for (const std::size_t job : with_why ? changed : stopped) print_why(after, job, console);
    print_preview_limits(after.cluster(), console);
  }
  return stopped.empty() ? Exit::ok : Exit::no;
}

Result<Exit> run_place(const Arguments& arguments, Console& console) {
  const auto input = read_whole_input(arguments.value("CONFIG"), arguments);
  if (!input) return fail(input.error());
  const auto jobs = JobList::read(arguments, console);
  if (!jobs) return fail(jobs.error());
  Preview preview(input->cluster, *jobs);
  report_job_problems(preview, console);
  if (!arguments.has("--against")) return show_placements(preview, arguments, console);
  const auto old = read_whole_input(arguments.value("--against"), arguments);
  if (!old) return fail(old.error());
  Preview before(old->cluster, *jobs);
  return compare_placements(before, preview, arguments, console);
}

std::vector<Operand> place_operands() {
  return {{"CONFIG", "a slurm.conf, a folder that holds one, or a spec"},
          {.name = "SCRIPT", .help = "a job script with #SBATCH lines", .required = false, .repeats = true}};
}

std::vector<Option> place_options() {
  return with_input_options(
      {{.name = "--jobs",
        .value = "FILE",
        .help = "jobs, one a line as sbatch options; - is standard input",
        .repeats = true},
       {"--why", "", "explain each job that does not start"},
       {"--map", "", "draw which job holds which cores and GPUs"},
       {"--against", "OLD", "show only the jobs that fare differently under this configuration"},
       format_option()});
}

}  // namespace

extern const Command place_command{
    .name = "place",
    .summary = "Show where Slurm would start jobs",
    .description =
        "Submits the jobs in order to an idle cluster on which no job ends, and prints a table like "
        "squeue's. "
        "No Slurm is needed. The preview cannot see QOS, associations, reservations or submit plugins.\n\n"
        "The exit status is 1 when a job is rejected. With --against it is 1 when a job that starts under "
        "the "
        "old configuration no longer does.",
    .example =
        "confc place slurm.conf --jobs jobs.txt --map\n"
        "confc place slurm.conf train.sbatch --why\n"
        "confc place slurm.conf -- -p cpu_queue -N2 --mem=8G\n"
        "confc place slurm.conf --jobs jobs.txt --against old/slurm.conf",
    .operands = place_operands,
    .options = place_options,
    .rest = "SBATCH_OPTIONS",
    .run = run_place};

}  // namespace confc::cli
