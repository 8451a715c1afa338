#include "rollout/needs/need.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/schema/key.h"
#include "compiler/source/file_system.h"
#include "compiler/source/glob.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

using workspace::FileUse;

// The file of a plugin; empty for one that is built in, or lies in another's file.
std::string plugin_file(const Key& key, std::string_view value, Release release) {
  const std::string name(value.substr(value.rfind('/') + 1));
  const auto choice = std::ranges::find(key.choices, name, &Choice::name);
  // Lint speaks of a plugin that this release has dropped, and Slurm maps some to others.
  if (choice != key.choices.end() && (!choice->releases.contains(release) ||
                                      choice->deprecated.contains(release) || !choice->alias_of.empty()))
    return {};
  std::string kind(key.plugin_kind);
  if (kind == "job_container" && release >= Release::v25_11) kind = "namespace";
  const bool built_in = name == "none" || name == "default" || name == "flat" || kind == "url_parser" ||
                        (kind == "cred" && name == "slurm") ||
                        (name == "cons_res" && release >= Release::v23_11);
  return built_in ? "" : fmt::format("{}_{}.so", kind, name);
}

// Plugins of the other kinds need no library that their daemon has not loaded already.
bool brings_libraries(std::string_view kind) {
  constexpr std::array<std::string_view, 8> kinds{"mpi",    "cli_filter",   "job_submit", "jobcomp",
                                                  "switch", "burst_buffer", "tls",        "http_parser"};
  return kind.starts_with("acct_gather") || std::ranges::count(kinds, kind) != 0;
}

// "/bin/sh" for a script that begins "#!/bin/sh -e". The kernel takes a carriage return for part of the name.
std::string interpreter_of(std::string_view script) {
  if (!script.starts_with("#!")) return {};
  const auto words = split(script.substr(2, script.find('\n') - 2), " \t");
  return words.empty() ? "" : std::string(words.front());
}

class NeedFinder {
 public:
  NeedFinder(const FleetFacts& facts, const HostFacts& host, const Cluster& cluster, bool controller)
      : facts_(facts), host_(host), cluster_(cluster), config_(*cluster.config), controller_(controller) {
    for (const std::string& name : host.nodes) {
      const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
      if (cluster.find_node(name) || (live != nullptr && live->state.dynamic)) nodes_.push_back(name);
    }
  }

  std::vector<HostNeed> find(const workspace::FileUses& uses, const std::vector<ManagedFile>& files) {
    // A node that leaves the cluster runs nothing afterwards.
    if (!controller_ && nodes_.empty() && !host_.nodes.empty()) return {};
    for (const auto& [name, use] : uses.files) add_file(name, use, files);
    for (const auto& [pattern, use] : uses.patterns) add_matches(pattern, use, files);
    for (const auto& [plugin, by] : uses.spank_plugins) {
      const std::string file =
          plugin.starts_with('/') ? workspace::installed_name(plugin, facts_.site.config_dir) : "";
      if (!controller_ || !nodes_.empty())
        needs_.push_back({HostNeed::Test::load, plugin, "", by, file, !nodes_.empty()});
    }
    add_plugins();
    if (controller_) add_controller_folders();
    for (const std::string& node : nodes_) add_node_folders(node);
    if (const std::string user = user_named("SlurmUser"); !user.empty())
      needs_.push_back({.test = HostNeed::Test::user, .path = user, .named_by = "SlurmUser", .fatal = true});
    return std::move(needs_);
  }

 private:
  std::string user_named(std::string_view key) const {
    const std::string_view name = config_.value(key);
    return name == "root" || name == "0" ? "" : std::string(name);
  }

  std::string user_for(const FileUse& use) const {
    if (use.reader == FileUse::Reader::everybody) return std::string(any_user);
    // slurmctld reads a file that it serves, but slurmd runs it.
    const bool slurmctld_uses = controller_ && use.where != FileUse::Where::nodes;
    return use.reader == FileUse::Reader::slurm_user && slurmctld_uses ? user_named("SlurmUser") : "";
  }

  bool is_used_here(const FileUse& use) const {
    const auto own = host_.files.find("slurm.conf");
    if (use.served && !controller_ &&
        (own == host_.files.end() || !own->second.is_file() ||
         host_.services[slurmd].command.find("--conf-server") != std::string::npos))
      return false;
    return use.where == FileUse::Where::everywhere ||
           (use.where == FileUse::Where::controllers ? controller_ : !nodes_.empty());
  }

  // Slurm does without most of the files that it looks for by itself.
  std::string asked_for_by(const std::string& name, const FileUse& use) const {
    const auto has_lua = [](const std::vector<std::string>& plugins) {
      return std::ranges::count(plugins, "lua") != 0;
    };
    if (name == "job_submit.lua" && has_lua(cluster_.plugins.job_submit)) return "JobSubmitPlugins";
    if (name == "cli_filter.lua" && has_lua(cluster_.plugins.cli_filter) &&
        !config_.option("CliFilterParameters", "cli_filter_lua_path"))
      return "CliFilterPlugins";
    const bool by_key = find_key(Scope::slurm, use.named_by) != nullptr || use.named_by == "Include";
    return by_key || use.kind == FileUse::Kind::program ? use.named_by : "";
  }

  void add_file(const std::string& name, const FileUse& use, const std::vector<ManagedFile>& files) {
    const std::string by = asked_for_by(name, use);
    if (by.empty() || !is_used_here(use)) return;
    const bool program = use.kind == FileUse::Kind::program;
    const std::string path = use.served ? join_path(host_.config_dir, name) : facts_.site.path(name);
    // The guard `modes` judges who can read Slurm's own settings.
    const std::string user = use.kind == FileUse::Kind::settings ? "" : user_for(use);
    needs_.push_back(
        {program ? HostNeed::Test::run : HostNeed::Test::read, path, user, by, name, by == "Include"});
    const ManagedFile* shipped = find_file(files, name);
    if (shipped == nullptr) return;
    if (!user.empty()) needs_.push_back({HostNeed::Test::reach, path, user, by});
    if (const std::string shell = interpreter_of(shipped->bytes); program && !shell.empty())
      needs_.push_back({HostNeed::Test::run, shell, "", "the first line of " + name});
  }

  void add_matches(const std::string& pattern, const FileUse& use, const std::vector<ManagedFile>& files) {
    if (use.kind != FileUse::Kind::program) return;
    if (is_used_here(use)) needs_.push_back({HostNeed::Test::match, pattern, "", use.named_by});
    std::set<std::string> names = host_.matches;
    for (const ManagedFile& file : files) names.insert(file.name);
    for (const std::string& name : names) {
      if (glob_matches(pattern, name) && !workspace::is_backup_name(name)) add_file(name, use, files);
    }
  }

  bool loads_here(Loader loader) const {
    if (loader == Loader::commands) return true;
    return (controller_ && loader != Loader::slurmd) || (!nodes_.empty() && loader != Loader::slurmctld);
  }

  // Slurm reads such a key for its meaning and loads no plugin, but for the one that it has renamed.
  bool is_retired(const Key& key) const {
    return key.deprecated.contains(config_.release) && key.plugin_kind != "job_container";
  }

  void add_plugins() {
    for (const Setting& setting : config_.slurm.settings.all) {
      const Key& key = *find_key(Scope::slurm, setting.name);
      if (key.plugin_kind.empty() || &setting != config_.slurm.settings.find(setting.name) ||
          setting.key->ignored.contains(config_.release) || is_retired(key) || !loads_here(key.loader))
        continue;
      for (const std::string_view value : split(setting.value)) {
        std::string file = plugin_file(key, value, config_.release);
        if (file.empty()) continue;
        const bool pmix = file.starts_with("mpi_pmix");
        needs_.push_back({.test = pmix                                ? HostNeed::Test::open
                                  : brings_libraries(key.plugin_kind) ? HostNeed::Test::load
                                                                      : HostNeed::Test::library,
                          .path = pmix ? file + " libpmix" : std::move(file),
                          .named_by = std::string(setting.name),
                          .fatal = key.loader != Loader::commands});
      }
    }
  }

  // slurmd puts the node's name in place of %n, and the host's in place of %h.
  std::string own_path(std::string_view key, const std::string& node = {}) const {
    std::string path(config_.slurm.settings.text(key));
    for (const auto& [pattern, text] : {std::pair{"%n", node}, std::pair{"%h", host_.name}}) {
      if (const std::size_t at = path.find(pattern); at != std::string::npos) path.replace(at, 2, text);
    }
    return path.starts_with('/') ? join_path("/", path) : "";
  }

  void add_folder_of(std::string_view key, const std::string& node = {}) {
    if (const std::string path = own_path(key, node); !path.empty())
      needs_.push_back({HostNeed::Test::folder, folder_of(path), "", std::string(key)});
  }

  void add_controller_folders() {
    if (const std::string path = own_path("StateSaveLocation"); !path.empty())
      needs_.push_back({HostNeed::Test::write, path, user_named("SlurmUser"), "StateSaveLocation"});
    add_folder_of("SlurmctldLogFile");
    add_folder_of("SlurmSchedLogFile");
    if (config_.value("JobCompType").ends_with("filetxt")) add_folder_of("JobCompLoc");
    // Its unit may make this folder as it starts the daemon.
    if (host_.services[slurmctld].running) add_folder_of("SlurmctldPidFile");
  }

  void add_node_folders(const std::string& node) {
    if (const std::string path = own_path("SlurmdSpoolDir", node); !path.empty())
      needs_.push_back({HostNeed::Test::write, path, user_named("SlurmdUser"), "SlurmdSpoolDir", "", true});
    if (const std::string path = own_path("TmpFS", node); !path.empty())
      needs_.push_back({HostNeed::Test::folder, path, "", "TmpFS"});
    if (const std::string_view path = config_.cgroup.settings.text("CgroupMountpoint"); path.starts_with('/'))
      needs_.push_back({HostNeed::Test::folder, std::string(path), "", "CgroupMountpoint"});
    add_folder_of("SlurmdLogFile", node);
    if (host_.services[slurmd].running) add_folder_of("SlurmdPidFile", node);
  }

  const FleetFacts& facts_;
  const HostFacts& host_;
  const Cluster& cluster_;
  const Config& config_;
  bool controller_;
  std::vector<std::string> nodes_;
  std::vector<HostNeed> needs_;
};

}  // namespace

std::string_view to_string(HostNeed::Test test) {
  constexpr std::array<std::string_view, 10> names{"match",  "user",  "reach",   "read", "run",
                                                   "folder", "write", "library", "load", "open"};
  return names[static_cast<std::size_t>(test)];
}

std::vector<HostNeed> needs_of(const FleetFacts& facts, const Intent& intent, const HostFacts& host) {
  const Versions& versions = facts.versions;
  std::vector<HostNeed> needs =
      NeedFinder(facts, host, versions.after, host.new_controller).find(versions.uses, intent.files);
  std::vector<HostNeed> old;
  if (versions.before) {
    old = NeedFinder(facts, host, *versions.before, host.old_controller)
              .find(versions.old_uses, versions.old_files);
  }
  const bool plugins_move = versions.before && versions.before->config->value("PluginDir") !=
                                                   versions.after.config->value("PluginDir");
  for (HostNeed& need : needs) {
    need.is_new = (plugins_move && need.test >= HostNeed::Test::library) ||
                  std::ranges::none_of(old, [&](const HostNeed& each) {
                    return each.test == need.test && each.path == need.path && each.user == need.user;
                  });
  }
  return needs;
}

}  // namespace confc::rollout
