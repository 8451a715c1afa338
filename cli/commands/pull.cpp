#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "cli/fleet/options.h"
#include "cli/fleet/survey.h"
#include "cli/input.h"
#include "cli/simulation/durations.h"
#include "compiler/source/text.h"
#include "compiler/workspace/project.h"
#include "rollout/pull/folder.h"
#include "rollout/pull/workload.h"

namespace confc::cli {
namespace {

using rollout::LocalCopy;

struct PullReport {
  std::vector<std::string> written;
  std::vector<std::string> unchanged;
  std::vector<std::string> in_the_way;
};

Result<PullReport> write_pulled(const rollout::PulledCluster& cluster, const std::string& folder,
                                bool force) {
  PullReport report;
  std::vector<const ManagedFile*> writes;
  for (const ManagedFile& file : cluster.files) {
    const LocalCopy local = rollout::compare_with_folder(disk(), folder, file);
    if (local == LocalCopy::same) {
      report.unchanged.push_back(file.name);
    } else if (local == LocalCopy::different && !force && !file.name.starts_with(rollout::history_folder)) {
      report.in_the_way.push_back(file.name);
    } else {
      writes.push_back(&file);
    }
  }
  if (!report.in_the_way.empty()) return report;
  for (const ManagedFile* file : writes) {
    if (auto done = write_file(join_path(folder, file->name), file->bytes, file->copy.mode & 0777U); !done)
      return fail(done.error());
    report.written.push_back(file->name);
  }
  return report;
}

void print_pulled(const Console& console, const rollout::PulledCluster& cluster, const PullReport& report,
                  const std::string& folder) {
  for (const std::string& name : report.in_the_way)
    console.out << printable(fmt::format("{} differs from what the cluster has.", join_path(folder, name)))
                << '\n';
  if (!report.in_the_way.empty()) {
    console.out << "Nothing was written. To see the differences: confc status " << printable(typed(folder))
                << "\nTo replace your copies, pass --force.\n";
    return;
  }
  for (const std::string& name : report.written)
    console.out << "wrote " << printable(join_path(folder, name)) << '\n';
  if (report.written.empty()) console.out << printable(folder) << " is up to date.\n";
  for (const std::string& note : cluster.notes) console.out << note << '\n';
  for (const std::string& failure : cluster.failures) console.err << "confc: " << printable(failure) << '\n';
  console.out << printable(
                     fmt::format("Slurm does not know the login nodes. List them as fleet.extra_hosts in {}.",
                                 join_path(folder, rollout::settings_file)))
              << "\nTo compare the other hosts with these files: confc status " << printable(typed(folder))
              << '\n';
  if (find_file(cluster.files, rollout::history_events_file) == nullptr) return;
  console.out << printable(fmt::format("To replay the jobs: confc simulate {} --jobs {} --events {}",
                                       typed(folder), typed(join_path(folder, rollout::history_jobs_file)),
                                       typed(join_path(folder, rollout::history_events_file))))
              << '\n';
}

// The settings that are there already are the administrator's, whatever --force says.
void add_settings(rollout::PulledCluster& cluster, const rollout::Site& site,
                  const workspace::Project& project, const spec::Fleet& fleet, const std::string& folder) {
  const std::string path = join_path(folder, rollout::settings_file);
  if (disk().type(path) == FileType::missing) {
    cluster.files.push_back(rollout::settings_for(cluster, site, fleet));
  } else if (site.release && project.release != site.release) {
    cluster.notes.push_back(printable(
        fmt::format("{} stays as it is. Set slurm_version to {} there.", path, to_string(*site.release))));
  }
}

Result<Exit> run_pull(const Arguments& arguments, Console& console) {
  const std::string controller = arguments.value("--controller");
  const std::string folder = arguments.value("--output");
  if (controller.empty() || folder.empty()) return fail("pull needs --controller HOST and -o DIR");
  if (const FileType type = disk().type(folder); type != FileType::missing && type != FileType::folder)
    return fail({.cause = "it is no folder", .file = folder});
  const auto history = parse_duration("--history", arguments.value("--history", "0"));
  if (!history) return fail(history.error());
  auto project = workspace::find_project(disk(), folder);
  if (!project) return fail(project.error());
  const auto options = fleet_options(arguments, {.fleet = project->fleet});
  if (!options) return fail(options.error());

  Display display(console, arguments.value("--format") == "json");
  auto hosts = open_hosts(arguments, options->fleet, 2, display);
  if (!hosts) return fail(hosts.error());
  const auto site = call_on(**hosts, {{controller}}, *options, display);
  if (!site) return report_refusal(display, site.error());
  display.doing("read the cluster");
  auto cluster = rollout::collect_cluster(**hosts, *site, *options);
  if (cluster && *history > 0) {
    display.doing("read the jobs' history");
    rollout::collect_history(**hosts, *site, remote::Seconds(*history), *cluster);
  }
  display.settle();
  if (!cluster) return report_refusal(display, cluster.error());
  if (cluster->controller != controller && !cluster->controller.empty()) {
    cluster->notes.push_back(printable(fmt::format(
        "Other commands reach the controller as {}, as the files name it.", cluster->controller)));
  }
  add_settings(*cluster, *site, *project, options->fleet, folder);

  const auto report = write_pulled(*cluster, folder, arguments.has("--force"));
  if (!report) return fail(report.error());
  const bool whole = report->in_the_way.empty() && cluster->failures.empty();
  if (display.json()) {
    print_json(console.out, {{"result", whole                        ? "pulled"
                                        : report->in_the_way.empty() ? "incomplete"
                                                                     : "refused"},
                             {"cluster", cluster->name},
                             {"slurm_version", site->release ? Json(to_string(*site->release)) : Json()},
                             {"written", report->written},
                             {"unchanged", report->unchanged},
                             {"in_the_way", report->in_the_way},
                             {"notes", cluster->notes},
                             {"problems", cluster->failures}});
  } else {
    print_pulled(console, *cluster, *report, folder);
  }
  return whole ? Exit::ok : Exit::no;
}

}  // namespace

extern const Command pull_command{
    .name = "pull",
    .summary = "Copy a cluster's files, accounts and reservations into a folder",
    .description =
        "Writes the controller's files and the scripts that they name, slurmdbd.conf, accounts.cfg, "
        "reservations.cfg, and a .confc.yaml with the release. It copies no key and no database password, so "
        "the folder is ready for git. It changes nothing on the cluster.\n\n"
        "If a file in the folder differs, nothing is written without --force. The exit status is then 1, as "
        "it is when the accounts, the reservations or the history could not be read.\n\n"
        "--history writes history/jobs.txt and history/events.txt for `confc simulate`. Git ignores them, "
        "and "
        "they are replaced without --force.",
    .example = "confc pull --controller head -o site\nconfc pull --controller head -o site --history 30d",
    .options =
        [] {
          std::vector<Option> options = with_reading_options(
              {{"--controller", "HOST", "The host that runs slurmctld"},
               {"--output", "DIR", "The folder to write to", 'o'},
               {"--history", "TIME", "Also save the jobs and node outages of this last stretch, such as 30d"},
               {"--force", "", "Replace the files in the folder that differ from the cluster's"},
               {"--config-dir", "DIR",
                "The folder of slurm.conf on the cluster. Default: where the controller has it"},
               format_option()});
          std::erase_if(options, [](const Option& option) { return option.name == "--nodes"; });
          return options;
        },
    .run = run_pull,
};

}  // namespace confc::cli
