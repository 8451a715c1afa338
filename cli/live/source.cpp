#include "cli/live/source.h"

#include <ostream>
#include <utility>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "cli/fleet/options.h"
#include "cli/fleet/survey.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "live/configuration.h"
#include "live/snapshot_file.h"
#include "remote/hosts/shell_hosts.h"
#include "remote/local/local.h"
#include "rollout/observe/capture.h"
#include "rollout/observe/shell.h"

namespace confc::cli {
namespace {

Result<std::unique_ptr<remote::Hosts>> this_machine(const Arguments& arguments) {
  for (const Option& option : with_connection_options({})) {
    if (arguments.has(option.name)) return fail(fmt::format("{} needs --controller HOST", option.name));
  }
  return remote::make_shell_hosts(
      remote::make_local_transport(),
      {.path = arguments.value("--slurm-path"), .additions = rollout::slurm_shell_functions()});
}

std::string_view hidden_part(std::string_view word) {
  if (word == "jobs") return "other users' jobs";
  if (word == "nodes") return "the nodes' states";
  if (word == "usage") return "other users' usage";
  if (word == "users") return "other users' associations";
  return word == "accounts" ? "other accounts" : word;
}

}  // namespace

std::vector<Option> with_snapshot_options(std::vector<Option> own) {
  own.push_back(
      {"--controller", "HOST", "Ask this host over SSH; a login node will do. Default: this machine"});
  own.push_back({"--slurm-path", "DIRS", "Folders that hold Slurm's programs, separated by colons"});
  own.push_back({"--config-dir", "DIR", "The folder of slurm.conf there. Default: where Slurm has it"});
  own = with_connection_options(std::move(own));
  std::erase_if(
      own, [](const Option& option) { return option.name == "--fanout" || option.name == "--journal-dir"; });
  return own;
}

Option from_option(std::string_view help) { return {"--from", "FILE", help}; }

Result<live::Snapshot> take_snapshot(const Arguments& arguments, Console& console) {
  const bool is_remote = arguments.has("--controller");
  const std::string host = arguments.value("--controller", "this machine");
  if (host.empty()) return fail("--controller needs a host's name");
  const auto project = is_remote ? workspace::find_project(disk(), ".") : workspace::Project();
  if (!project) return fail(project.error());
  const auto options = fleet_options(arguments, {.fleet = project->fleet});
  if (!options) return fail(options.error());
  // As for JSON, since standard output may be the snapshot's.
  Display display(console, true);
  const auto hosts = is_remote ? open_hosts(arguments, options->fleet, 1, display) : this_machine(arguments);
  if (!hosts) return fail(hosts.error());
  display.doing("read the cluster");
  auto snapshot = rollout::take_snapshot(**hosts, host, options->fleet.config_dir);
  display.settle();
  if (snapshot) return snapshot;
  Error error = std::move(snapshot.error());
  error.cause = printable(fmt::format("cannot ask Slurm on {}: {}", host, error.cause));
  if (!is_remote && !error.remedy.empty()) error.remedy += " To ask another host, give --controller HOST.";
  return fail(std::move(error));
}

Result<live::Snapshot> read_snapshot(const std::string& path, Console& console) {
  constexpr std::size_t most_bytes = std::size_t{2} << 30;
  const std::string name = path == "-" ? "standard input" : path;
  std::string text;
  const PieceReader take = [&](std::string_view piece) -> Result<void> {
    if (text.size() > most_bytes) return fail({.cause = "this is too large for a snapshot", .file = name});
    // Room for a large cluster spares copying the text as it grows, and costs nothing until it is used.
    if (text.size() > std::size_t{1} << 20) text.reserve(std::size_t{128} << 20);
    text += piece;
    return {};
  };
  const auto read = path == "-" ? read_stream(console.in, name, take) : disk().read_in_pieces(path, take);
  if (!read) return fail(read.error());
  // As PowerShell's `>` writes it.
  if (is_utf16(encoding_of(text))) {
    auto decoded = decode_text(text, name);
    if (!decoded) return fail(decoded.error());
    text = std::move(*decoded);
  }
  return live::decode_snapshot(text).map_error([&](const Error& error) { return in_file(error, name); });
}

Result<std::shared_ptr<const live::Snapshot>> snapshot_if_given(const Arguments& arguments,
                                                                Console& console) {
  if (!arguments.has("--from")) return nullptr;
  auto snapshot = read_snapshot(arguments.value("--from"), console);
  if (!snapshot) return fail(snapshot.error());
  warn_of_gaps(*snapshot, console);
  return std::make_shared<const live::Snapshot>(std::move(*snapshot));
}

Result<Input> read_input_on(const live::Snapshot* snapshot, const std::string& path,
                            const Arguments& arguments) {
  const auto in_order = [](Input input) {
    input.cluster = in_controller_order(std::move(input.cluster));
    return input;
  };
  if (!snapshot) return read_whole_input(path, arguments).map(in_order);
  if (path == arguments.value("--from")) {
    if (!arguments.has("CONFIG") && (arguments.has("--slurm-version") || arguments.has("--config-dir")))
      return fail("--slurm-version and --config-dir need a CONFIG, since a snapshot has its own");
    auto cluster = live::running_cluster(*snapshot);
    if (!cluster) return fail(cluster.error());
    Input input{.cluster = std::move(*cluster), .project = {.release = live::release_of(*snapshot)}};
    if (const auto stack = snapshot->files.find("plugstack.conf"); stack != snapshot->files.end())
      input.files.extra.push_back({.name = stack->first, .bytes = stack->second});
    return input;
  }
  // As in a rollout, the release that runs outranks the one that the project names.
  Arguments with_release = arguments;
  with_release.given.try_emplace("--slurm-version", 1, std::string(to_string(live::release_of(*snapshot))));
  auto input = read_whole_input(path, with_release).map(in_order);
  if (!input) return input;
  if (const auto put = live::put_in_place_of(*snapshot, input->cluster); !put) return fail(put.error());
  return input;
}

std::vector<std::string> snapshot_gaps(const live::Snapshot& snapshot) {
  std::vector<std::string> parts;
  for (const std::string& word : snapshot.hidden) parts.emplace_back(hidden_part(word));
  std::vector<std::string> gaps = snapshot.gaps;
  if (!parts.empty()) gaps.insert(gaps.begin(), "PrivateData hid " + join(parts, ", "));
  return gaps;
}

void warn_of_gaps(const live::Snapshot& snapshot, Console& console) {
  for (const std::string& gap : snapshot_gaps(snapshot))
    console.err << "confc: warning: " << printable(gap) << '\n';
}

std::string cluster_time(const live::Snapshot& snapshot, std::int64_t seconds_later) {
  const std::time_t time =
      static_cast<std::time_t>(snapshot.settings.time) + snapshot.utc_offset + seconds_later;
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::gmtime(time));
}

}  // namespace confc::cli
