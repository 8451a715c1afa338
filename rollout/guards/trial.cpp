#include "rollout/guards/trial.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// The spool folder is private too, so that a trial slurmd never touches the files of the one that runs.
constexpr std::string_view trial_script = R"(folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT
printf '%sSlurmdSpoolDir=%s\n' "$1" "$folder" >"$folder/slurm.conf" && printf %s "$2" >"$folder/gres.conf" || exit
[ ! -f "${SLURM_CONF%/*}/cgroup.conf" ] || ln -s "${SLURM_CONF%/*}/cgroup.conf" "$folder"
shift 2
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

Op trial(const std::string& slurm_conf, const std::string& gres_conf,
         const std::vector<std::string>& command) {
  std::vector<std::string> words{"sh", "-c", std::string(trial_script), "sh", slurm_conf, gres_conf};
  words.insert(words.end(), command.begin(), command.end());
  return attempt(std::move(words));
}

bool uses_slurmdbd(const Cluster& cluster) {
  return icontains(cluster.config->value("AccountingStorageType"), "slurmdbd");
}

bool accounting_moves(const Facts& facts) {
  const Versions& versions = facts.versions;
  return !versions.before || std::ranges::any_of(ways_to_slurmdbd, [&](std::string_view key) {
    return versions.before->config->value(key) != versions.after.config->value(key);
  });
}

Op list_in_database(const Facts& facts, const std::string& entity, const std::string& columns) {
  const std::vector<std::string> command{"timeout",     "30",   "sacctmgr", "--noheader",
                                         "--parsable2", "show", entity,     "format=" + columns};
  if (!accounting_moves(facts)) return attempt(command);
  return trial(excerpt_of(facts.versions.after, sacctmgr_settings), "", command);
}

}  // namespace confc::rollout
