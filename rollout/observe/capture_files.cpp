#include "rollout/observe/capture_files.h"

#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/model.h"
#include "compiler/model/load.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "live/configuration.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/site.h"

namespace confc::rollout {
namespace {

// Fetches each file when it is first asked for.
class FetchedFiles : public FileSystem {
 public:
  FetchedFiles(Hosts& hosts, const std::string& host) : hosts_(hosts), host_(host) {}

  FileType type(const std::string& path) const override {
    return read(path) ? FileType::regular : FileType::missing;
  }
  std::vector<std::string> list(const std::string& /*folder*/) const override { return {}; }

  Result<std::string> read(const std::string& path) const override {
    auto [entry, is_new] = known_.try_emplace(path, fail({.cause = "no such file", .file = path}));
    const std::string name = file_name_of(path);
    // slurmdbd.conf holds a password, and the controller knows the other two better.
    if (!is_new || name == "slurmdbd.conf" || name == accounting::accounts_file_name ||
        name == accounting::reservations_file_name)
      return entry->second;
    constexpr int missing = 3;
    Reply reply =
        hosts_.ask(host_, {{.verb = Verb::fetch, .words = {path}, .may_fail = true}}, reading_limit);
    if (reply.ok() && reply.answers[0].status == 0) {
      entry->second = std::move(reply.answers[0].text);
    } else if (!reply.ok() || reply.answers[0].status != missing) {
      unreadable.push_back(path);
    }
    return entry->second;
  }

  mutable std::vector<std::string> unreadable;

 private:
  Hosts& hosts_;
  const std::string& host_;
  mutable std::map<std::string, Result<std::string>> known_;
};

Op locate_op(const Snapshot& snapshot) {
  if (!snapshot.config_dir.empty())
    return {.verb = Verb::locate, .words = {"given", snapshot.config_dir}, .may_fail = true};
  // A configless host has the controller's files in /run.
  return {.verb = Verb::locate,
          .words = {"any", folder_of(snapshot.settings.value("SLURM_CONF")), "/etc/slurm", "/run/slurm/conf"},
          .may_fail = true};
}

// It only matters whether there are plugins, whose options sbatch would take. Their arguments may be secret.
void keep_plugin_names(const FetchedFiles& files, Snapshot& snapshot) {
  const std::string text = files.read(join_path(snapshot.config_dir, "plugstack.conf")).value_or("");
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(line.substr(0, line.find('#')), " \t\r");
    if (words.size() > 1) snapshot.files["plugstack.conf"] += fmt::format("{} {}\n", words[0], words[1]);
  }
}

// Returns whether slurm.conf was kept.
bool keep_files(const FetchedFiles& files, bool is_running, Snapshot& snapshot) {
  keep_plugin_names(files, snapshot);
  const auto config = load_config(files, join_path(snapshot.config_dir, "slurm.conf"),
                                  {.release = live::release_of(snapshot), .config_dir = snapshot.config_dir});
  for (const std::string& path : files.unreadable)
    snapshot.gaps.push_back(fmt::format("{} could not be read", path));
  if (!config) return false;
  const bool keeps_main = is_running && !config->slurm.incomplete;
  for (const ConfigFile& file : config->files) {
    if (file.scope == Scope::slurm && !keeps_main && file.name != "topology.yaml") continue;
    snapshot.files[file.name] = live::kept_text(file.source.bytes());
  }
  return keeps_main;
}

}  // namespace

Result<void> add_files(Hosts& hosts, const std::string& host, Snapshot& snapshot) {
  // After `locate`, scontrol compares that slurm.conf with the controller's.
  const Reply reply = put_questions(hosts, {{host,
                                             {locate_op(snapshot), attempt({"scontrol", "show", "topology"}),
                                              attempt({"scontrol", "show", "config"})}}})
                          .front();
  if (!reply.ok()) return fail(reply.problem);
  const std::optional<std::string> folder = located_folder(reply.answers[0]).value_or(std::nullopt);
  const auto compared = live::read_settings(reply.answers[2].text);
  if (folder) {
    snapshot.config_dir = *folder;
    const bool is_running = compared && compared->hash != live::LiveSettings::Hash::different;
    if (keep_files(FetchedFiles(hosts, host), is_running, snapshot)) return {};
  }
  snapshot.gaps.push_back(
      fmt::format("{}, so the settings are those that scontrol shows",
                  folder ? join_path(*folder, "slurm.conf") + " is not what the controller runs"
                         : "the host has no slurm.conf"));
  if (std::string topology = live::topology_file(reply.answers[1].text); !topology.empty())
    snapshot.files.try_emplace("topology.conf", std::move(topology));
  return {};
}

}  // namespace confc::rollout
