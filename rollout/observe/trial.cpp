#include "rollout/observe/trial.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

// The spool folder is private too, so that a trial slurmd never touches the files of the one that runs.
// Under auth/slurm it wants a key, but talks to nobody, so any will do.
constexpr std::string_view trial_script = R"(folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT
printf '%sSlurmdSpoolDir=%s\n' "$1" "$folder" >"$folder/slurm.conf" && printf %s "$2" >"$folder/gres.conf" || exit
own=${SLURM_CONF%/*}/cgroup.conf
if [ -f "$own" ]; then ln -s "$own" "$folder"; elif [ -n "$3" ]; then printf %s "$3" >"$folder/cgroup.conf"; fi
head -c 64 /dev/urandom >"$folder/slurm.key"
shift 3
SLURM_CONF=$folder/slurm.conf timeout 60 "$@")";

constexpr std::array<std::string_view, 6> ways_to_slurmdbd{
    "AccountingStorageType", "AccountingStorageHost", "AccountingStorageBackupHost",
    "AccountingStoragePort", "AccountingStoragePass", "AuthType"};

constexpr std::array<std::string_view, 7> sacctmgr_settings{
    "AccountingStorage", "Auth", "CommunicationParameters", "MessageTimeout", "PluginDir",
    "SlurmUser",         "TLS"};

}  // namespace

std::string excerpt_of(const Cluster& cluster, std::span<const std::string_view> starts) {
  const Config& config = *cluster.config;
  std::string text = fmt::format("ClusterName={}\nSlurmctldHost=localhost\n", config.value("ClusterName"));
  for (const Setting& setting : config.slurm.settings.all) {
    if (std::ranges::any_of(starts,
                            [&](std::string_view start) { return setting.name.starts_with(start); })) {
      text += fmt::format("{}\n", config.text(setting.span()));
    }
  }
  return text;
}

Op trial(const TrialFiles& files, const std::vector<std::string>& command) {
  std::vector<std::string> words{
      "sh", "-c", std::string(trial_script), "sh", files.slurm_conf, files.gres_conf, files.cgroup_conf};
  words.insert(words.end(), command.begin(), command.end());
  return attempt(std::move(words));
}

bool accounting_moves(const FleetFacts& facts) {
  const Versions& versions = facts.versions;
  // A slurmdbd that changes in the same run, as for a new port, is still found by the old files.
  if (versions.before && versions.before->plugins.slurmdbd &&
      std::ranges::any_of(facts.slurmdbd.hosts,
                          [](const SlurmdbdHost& host) { return host.differs() && host.service.running; }) &&
      versions.before->config->value("AccountingStorageHost") ==
          versions.after.config->value("AccountingStorageHost"))
    return false;
  return !versions.before || std::ranges::any_of(ways_to_slurmdbd, [&](std::string_view key) {
    return versions.before->config->value(key) != versions.after.config->value(key);
  });
}

std::string sacctmgr_excerpt(const Cluster& cluster) { return excerpt_of(cluster, sacctmgr_settings); }

Op list_in_database(const FleetFacts& facts, const std::string& entity, const std::string& columns) {
  const std::vector<std::string> command{"timeout",     "30",   "sacctmgr", "--noheader",
                                         "--parsable2", "show", entity,     "format=" + columns};
  if (!accounting_moves(facts)) return attempt(command);
  return trial({.slurm_conf = sacctmgr_excerpt(facts.versions.after)}, command);
}

Result<std::vector<DatabaseRow>> database_rows(const Answer& answer, std::size_t columns) {
  std::vector<DatabaseRow> rows;
  for (const std::string_view line : split(answer.text, "\n")) {
    if (line.starts_with("sacctmgr: ")) continue;  // a warning
    const auto cells = split_fields(line, '|');
    if (cells.size() != columns || !parse_decimal(cells[0])) return fail(useless("sacctmgr", answer));
    rows.emplace_back(cells.begin(), cells.end());
  }
  if (answer.status != 0 || (!answer.text.empty() && !answer.text.ends_with('\n')))
    return fail(useless("sacctmgr", answer));
  return rows;
}

}  // namespace confc::rollout
