#include <algorithm>
#include <memory>
#include <ostream>

#include <fmt/format.h>

#include "cli/input.h"
#include "cli/jobs/json_list.h"
#include "cli/jobs/placements.h"
#include "cli/jobs/remarks.h"
#include "cli/live/source.h"
#include "cli/live/wait_view.h"
#include "cli/memory.h"
#include "cli/render/table.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

// Names get a column when any job has one, as a script does.
Rows placement_table(Preview& preview) {
  const bool has_names =
      std::ranges::any_of(preview.jobs(), [](const PreviewJob& job) { return !job.name.empty(); });
  Rows rows{placement_header()};
  rows.reserve(preview.jobs().size() + 1);
  if (has_names) rows[0].insert(rows[0].begin() + 2, "NAME");
  std::vector<Rows> by_job = noted_placement_rows(preview);
  for (std::size_t job = 0; job < by_job.size(); ++job) {
    const std::string& name = preview.jobs()[job].name;
    for (auto& row : by_job[job]) {
      if (has_names) row.insert(row.begin() + 2, name.empty() ? "-" : name);
      rows.push_back(std::move(row));
    }
  }
  head_notes(rows);
  return rows;
}

Json job_with_start(Preview& preview, std::size_t job, bool with_why) {
  Json json = job_json(preview, job, with_why);
  if (const auto start = preview.expected_start(job))
    json["start"] = estimate_json(*preview.snapshot(), *start);
  return json;
}

void print_expected_starts(Preview& preview, Console& console) {
  Rows rows{{"JOB", "EXPECTED_START"}};
  for (std::size_t job = 0; job < preview.jobs().size(); ++job) {
    if (const auto start = preview.expected_start(job))
      rows.push_back({std::to_string(job + 1), estimate_text(*preview.snapshot(), *start)});
  }
  if (rows.size() > 1) print_table(console.out << '\n', rows);
}

Exit show_placements(Preview& preview, const Arguments& arguments, Console& console) {
  const std::size_t count = preview.jobs().size();
  if (arguments.value("--format") == "json") {
    JsonListPrinter printer(console.out, "jobs");
    for (std::size_t job = 0; job < count; ++job)
      printer.add(job_with_start(preview, job, arguments.has("--why")));
    printer.finish(preview_facts(preview));
  } else {
    const auto table = std::make_shared<Rows>(placement_table(preview));
    console.keepsakes.push_back(table);
    print_table(console.out, *table);
    print_expected_starts(preview, console);
    if (arguments.has("--map")) print_node_map(console.out << '\n', preview);
    print_reasons(preview, arguments.has("--why"), console);
    console.out << '\n';
    print_notes(preview, console);
  }
  for (std::size_t job = 0; job < count; ++job) {
    if (preview.is_rejected(job)) return Exit::no;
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
      for (auto& row : noted_placement_rows(*preview, job)) {
        row.insert(row.begin() + 1, preview == &before ? "old" : "new");
        rows.push_back(std::move(row));
      }
    }
  }
  head_notes(rows);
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
      Json json = job_with_start(after, job, with_why);
      json["no_longer_runs"] = std::ranges::binary_search(stopped, job);
      json["old"] = job_with_start(before, job, false);
      printer.add(json);
    }
    printer.finish(preview_facts(after));
  } else {
    print_changed_fates(before, after, changed, console);
    console.out << fmt::format("Of {}, {} changed, and {} that ran can no longer start.\n",
                               counted(after.jobs().size(), "job"), changed.size(), stopped.size());
    if (arguments.has("--map")) print_node_map(console.out << '\n', after);
    for (const std::size_t job : with_why ? changed : stopped) print_why(after, job, console);
    console.out << '\n';
  }
  return stopped.empty() ? Exit::ok : Exit::no;
}

std::vector<Operand> place_operands() {
  return {
      {"CONFIG", "A slurm.conf, a folder that holds one, or a spec. Default with --from: the snapshot's own",
       false},
      {.name = "SCRIPT", .help = "A job script with #SBATCH lines", .required = false, .repeats = true}};
}

std::vector<Option> place_options() {
  return with_input_options(
      {{.name = "--jobs",
        .value = "FILE",
        .help = "Jobs, one a line as sbatch options; - is standard input",
        .repeats = true},
       from_option("Submit them to the cluster of this snapshot, in place of an idle one"),
       {"--why", "", "Explain each job that does not start"},
       {"--map", "", "Draw which job holds which cores and GPUs"},
       {"--against", "OLD", "Show only the jobs that fare differently under this configuration"},
       format_option()});
}

bool is_job_script(const std::string& path) {
  return disk().type(path) == FileType::regular && looks_like_script(read_text(disk(), path).value_or(""));
}

// With --from, CONFIG may be left out before a script.
Arguments with_scripts_apart(Arguments arguments) {
  const std::string first = arguments.value("CONFIG");
  if (arguments.has("--from") && arguments.has("CONFIG") && is_job_script(first)) {
    arguments.given.erase("CONFIG");
    std::vector<std::string>& scripts = arguments.given["SCRIPT"];
    scripts.insert(scripts.begin(), first);
  }
  return arguments;
}

// A script in the place of CONFIG would be read as a slurm.conf that holds only comments or mistakes.
Result<Input> read_place_config(const Arguments& arguments, const live::Snapshot* snapshot) {
  if (!arguments.has("CONFIG") && !snapshot)
    return fail(Error{.cause = "CONFIG is missing", .remedy = "Give one, or a snapshot with --from FILE."});
  const std::string path = arguments.value("CONFIG", arguments.value("--from"));
  auto input = read_input_on(snapshot, path, arguments);
  if (input || !is_job_script(path)) return input;
  return fail(Error{.cause = "this is a job script, not a configuration",
                    .file = path,
                    .remedy = "Give the configuration first, as in `confc place slurm.conf job.sh`."});
}

// It is easy to add --why to the end of the last command line, where it becomes part of the job.
Result<void> refuse_own_options_in_job(const Preview& preview, const Arguments& arguments) {
  if (preview.jobs().back().reached_slurmctld()) return {};
  for (const Option& option : place_options()) {
    for (const std::string& word : arguments.rest) {
      if (word.substr(0, word.find('=')) != option.name) continue;
      return fail(Error{.cause = fmt::format("{} is an option of confc, not of the job", option.name),
                        .remedy = "Put it before --."});
    }
  }
  return {};
}

Result<Exit> run_place(const Arguments& given, Console& console) {
  const Arguments arguments = with_scripts_apart(given);
  const auto saved = snapshot_if_given(arguments, console);
  if (!saved) return fail(saved.error());
  const live::Snapshot* snapshot = saved->get();
  const auto input = read_place_config(arguments, snapshot);
  if (!input) return fail(input.error());
  auto jobs = JobList::read(arguments, console);
  if (!jobs) return fail(jobs.error());
  jobs->allow_plugin_options(*input);
  constexpr std::size_t bytes_for_a_job = 1400;
  prefer_huge_pages(jobs->size() * bytes_for_a_job, Mapping::ahead);
  const bool is_as_it_runs = !arguments.has("CONFIG") && !arguments.has("--against");
  const auto kept = std::make_shared<Preview>(
      input->cluster, *jobs, snapshot,
      is_as_it_runs ? scheduling::Ranking::as_slurm : scheduling::Ranking::computed);
  console.keepsakes.push_back(kept);
  Preview& preview = *kept;
  if (const auto apart = refuse_own_options_in_job(preview, arguments); !apart) return fail(apart.error());
  if (arguments.has("CONFIG")) warn_if_refused(*input, console);
  if (const auto doubts = summary_of_doubts(preview.adopted()))
    console.err << "confc: warning: " << printable(*doubts) << '\n';
  report_job_problems(preview, console);
  Exit exit = Exit::ok;
  if (arguments.has("--against")) {
    const auto old = read_input_on(snapshot, arguments.value("--against"), arguments);
    if (!old) return fail(old.error());
    JobList old_jobs = *jobs;
    old_jobs.allow_plugin_options(*old);
    Preview before(old->cluster, old_jobs, snapshot);
    exit = compare_placements(before, preview, arguments, console);
  } else {
    exit = show_placements(preview, arguments, console);
  }
  if (arguments.value("--format") != "json")
    print_preview_limits(
        *input, console,
        snapshot ? "the cluster as it was at " + cluster_time(*snapshot) + "," : "an idle cluster");
  return exit;
}

}  // namespace

extern const Command place_command{
    .name = "place",
    .summary = "Show where Slurm would start jobs",
    .description =
        "Submits the jobs in order to an idle cluster on which no job ends, and prints a table like "
        "squeue's. No Slurm is needed. It follows accounts.cfg and reservations.cfg, but runs no submit "
        "plugin.\n\n"
        "With --from, the cluster is as busy as in that snapshot, and a job that waits is given an expected "
        "start.\n\n"
        "The exit status is 1 when a job is rejected. With --against it is 1 when a job that starts under "
        "the old configuration no longer does.",
    .example =
        "confc place slurm.conf --jobs jobs.txt --map\n"
        "confc place slurm.conf train.sbatch --why\n"
        "confc place slurm.conf -- -p cpu_queue -N2 --mem=8G\n"
        "confc place slurm.conf --jobs jobs.txt --against old/slurm.conf\n"
        "confc place --from now.json -- --uid=ann -n8 -t 30",
    .operands = place_operands,
    .options = place_options,
    .rest = "SBATCH_OPTIONS",
    .run = run_place};

}  // namespace confc::cli
