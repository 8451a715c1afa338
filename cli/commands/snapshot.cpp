#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/live/source.h"
#include "compiler/source/text.h"
#include "live/snapshot_file.h"

namespace confc::cli {
namespace {

std::string snapshot_summary(const live::Snapshot& snapshot) {
  return fmt::format("{} at {}: Slurm {}, {}, {} running and {} pending jobs",
                     snapshot.settings.value("ClusterName"), cluster_time(snapshot),
                     snapshot.settings.version, counted(snapshot.nodes.size(), "node"),
                     std::ranges::count_if(snapshot.jobs, &live::LiveJob::running),
                     std::ranges::count_if(snapshot.jobs, &live::LiveJob::pending));
}

Result<Exit> run_snapshot(const Arguments& arguments, Console& console) {
  auto snapshot = take_snapshot(arguments, console);
  if (!snapshot) return fail(snapshot.error());
  warn_of_gaps(*snapshot, console);
  const std::string path = arguments.value("--output", "-");
  const std::string summary = snapshot_summary(*snapshot);
  // The file must not show other users what Slurm hides from them.
  const std::string_view hiding = snapshot->settings.value("PrivateData");
  const std::optional<unsigned> mode =
      hiding.empty() || hiding == "none" ? std::nullopt : std::optional(0600U);
  const std::string text = live::encode_snapshot(std::move(*snapshot));
  if (path == "-") {
    console.out << text;
    return Exit::ok;
  }
  if (const auto written = write_file(path, text, mode); !written) return fail(written.error());
  console.out << printable(fmt::format("Saved {}, to {}.", summary, path)) << '\n';
  return Exit::ok;
}

}  // namespace

extern const Command snapshot_command{
    .name = "snapshot",
    .summary = "Save the running cluster's state, for why, place and simulate",
    .description =
        "Saves the configuration, accounts, usage, reservations, nodes and jobs as JSON, without secrets. It "
        "only "
        "reads, and any user may run it. It warns of what PrivateData hid.\n\n"
        "Without --controller it runs Slurm's commands on this machine.",
    .example = "confc snapshot --controller head -o now.json",
    .options =
        [] {
          return with_snapshot_options(
              {{"--output", "FILE", "Where to save it. Default: standard output", 'o'}});
        },
    .run = run_snapshot};

}  // namespace confc::cli
