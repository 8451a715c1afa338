#include "rollout/observe/versions.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/model/load.h"
#include "compiler/source/file_system.h"
#include "compiler/source/glob.h"
#include "compiler/source/text.h"
#include "compiler/workspace/file_uses.h"
#include "rollout/observe/history.h"
#include "rollout/observe/loaded.h"

namespace confc::rollout {
namespace {

constexpr std::array<std::string_view, 5> slurm_file_names{"slurm.conf", "gres.conf", "cgroup.conf",
                                                           "topology.conf", "topology.yaml"};

// By path; empty for a file that is known to be missing.
using KnownFiles = std::map<std::string, std::optional<std::string>>;

// Files over the head's, which notes the paths that have yet to be fetched.
class HeadFiles : public FileSystem {
 public:
  HeadFiles(KnownFiles over, const KnownFiles& fetched, std::set<std::string>& wanted, std::string folder)
      : over_(std::move(over)), fetched_(fetched), wanted_(wanted), folder_(std::move(folder)) {}

  FileType type(const std::string& path) const override {
    if (join_path(path, "x") == join_path(folder_, "x")) return FileType::folder;
    return find(path) != nullptr ? FileType::regular : FileType::missing;
  }

  Result<std::string> read(const std::string& path) const override {
    if (const std::string* bytes = find(path)) return *bytes;
    return fail({.cause = "no such file", .file = path});
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::set<std::string> names;
    for (const KnownFiles* files : {&over_, &fetched_}) {
      for (const auto& [path, bytes] : *files) {
        if (folder_of(path) == folder && find(path) != nullptr) names.insert(file_name_of(path));
      }
    }
    return {names.begin(), names.end()};
  }

 private:
  const std::string* find(const std::string& path) const {
    for (const KnownFiles* files : {&over_, &fetched_}) {
      if (const auto found = files->find(path); found != files->end()) {
        return found->second ? &*found->second : nullptr;
      }
    }
    // slurmdbd.conf is read on its own host, and no copy of accounts.cfg says what the database holds.
    if (file_name_of(path) != "slurmdbd.conf" && !is_accounting_file_name(file_name_of(path)))
      wanted_.insert(path);
    return nullptr;
  }

  KnownFiles over_;
  const KnownFiles& fetched_;
  std::set<std::string>& wanted_;
  std::string folder_;
};

Result<Cluster> load_cluster(const FileSystem& files, const std::string& config_dir, Release release,
                             std::span<const ManagedFile> copies = {}) {
  auto config =
      load_config(files, join_path(config_dir, "slurm.conf"), {.release = release, .config_dir = config_dir});
  if (!config) return fail(config.error());
  mark_private_files(*config, copies);
  return resolve(std::move(*config));
}

// What cat printed before it failed is the file's own text.
std::string complaint_in(std::string_view output) {
  const std::size_t at = output.rfind("cat: ");
  return at == std::string_view::npos ? "it cannot be read" : printable(trim(output.substr(at)));
}

// A file that is only `optional` counts as missing when it cannot be read.
Result<void> fetch_wanted(Hosts& hosts, const std::string& head, std::set<std::string>& wanted,
                          const std::set<std::string>& optional, KnownFiles& fetched) {
  constexpr int missing = 3;
  std::vector<Op> ops;
  std::set<std::string> paths = optional;
  paths.insert(wanted.begin(), wanted.end());
  for (const std::string& path : paths)
    ops.push_back({.verb = Verb::fetch, .words = {path}, .may_fail = true});
  Reply reply = hosts.ask(head, ops, reading_limit);
  if (!reply.ok()) return fail(fmt::format("cannot read the files on {}: {}", head, reply.problem));
  for (std::size_t i = 0; i < ops.size(); ++i) {
    Answer& answer = reply.answers[i];
    if (answer.status != 0 && answer.status != missing && wanted.contains(ops[i].words[0])) {
      return fail({.cause = answer.text.empty() ? "it is no regular file" : complaint_in(answer.text),
                   .file = printable(head + ":" + ops[i].words[0]),
                   .remedy = icontains(answer.text, "denied") ? "Log in as root, or pass --sudo." : ""});
    }
    fetched[ops[i].words[0]] = answer.status == 0 ? std::optional(std::move(answer.text)) : std::nullopt;
  }
  wanted.clear();
  return {};
}

// The new files, and a gap for each that will be removed.
KnownFiles new_layer(const Intent& intent, const Site& site) {
  KnownFiles layer;
  for (const ManagedFile& file : intent.files) layer[site.path(file.name)] = file.bytes;
  for (const std::string& name : intent.removals) layer.emplace(site.path(name), std::nullopt);
  if (intent.options.prune) {
    for (const std::string_view name : slurm_file_names)
      layer.emplace(site.path(std::string(name)), std::nullopt);
  }
  return layer;
}

// The head's matches of the patterns that are new since the last call. Only those are of use that may
// include further files, or that --prune will remove and a rollback must bring back.
Result<std::vector<std::string>> list_matches(Hosts& hosts, const Intent& intent, const Site& site,
                                              const Versions& versions, std::set<std::string>& listed) {
  Op op{Verb::matches, {site.config_dir}};
  for (const workspace::FileUses* uses : {&versions.uses, &versions.old_uses}) {
    for (const auto& [pattern, use] : uses->patterns) {
      const bool pruned = intent.options.prune && std::ranges::count(intent.own_patterns, pattern) != 0;
      if ((pruned || use.kind == workspace::FileUse::Kind::settings) && listed.insert(pattern).second)
        op.words.push_back(pattern);
    }
  }
  std::vector<std::string> names;
  if (op.words.size() == 1) return names;
  const Reply reply = hosts.ask(site.head, {op}, reading_limit);
  if (!reply.ok()) return fail(fmt::format("cannot read the files on {}: {}", site.head, reply.problem));
  std::vector<std::string_view> lines = split(reply.answers[0].text, "\n");
  if (lines.empty() || lines.back() != "/")
    return fail(fmt::format("cannot list the files on {}: {}", site.head, gist(reply.answers[0])));
  lines.pop_back();
  for (const std::string_view name : lines) {
    if (!workspace::is_backup_name(name) && file_name_of(name) != "slurmdbd.conf") names.emplace_back(name);
  }
  return names;
}

void list_names(Versions& versions, const Intent& intent) {
  versions.own_patterns = intent.own_patterns;
  for (const ManagedFile& file : intent.files) versions.shipped.insert(file.name);
  versions.removals.insert(intent.removals.begin(), intent.removals.end());
  versions.names = versions.removals;
  for (const std::string_view name : slurm_file_names) versions.names.emplace(name);
  for (const ManagedFile& file : intent.files) versions.names.insert(file.name);
  const std::vector<ManagedFile> in_use = managed_files(*versions.after.config);
  for (const ManagedFile& file : in_use) versions.names.insert(file.name);
  if (versions.before) {
    for (const ManagedFile& file : managed_files(*versions.before->config)) versions.names.insert(file.name);
  }
  if (!intent.options.prune) return;
  for (const std::string& name : versions.names) {
    if (find_file(intent.files, name) == nullptr && find_file(in_use, name) == nullptr)
      versions.removals.insert(name);
  }
}

// The head's copies of the files that a run ships.
std::string digest_on_disk(const Versions& versions, const std::vector<ManagedFile>& shipped) {
  std::vector<ManagedFile> files = versions.on_disk;
  std::erase_if(files, [&](const ManagedFile& file) { return find_file(shipped, file.name) == nullptr; });
  return digest_of(files);
}

// The slurm.conf that most hosts hold, when that is not the head's.
std::optional<ManagedFile> majority_file(const FleetFacts& facts) {
  std::map<std::string, std::size_t> votes;
  for (const HostFacts& host : facts.hosts) {
    if (host.reached() && host.name != facts.site.head) ++votes[host.files.at("slurm.conf").sum];
  }
  votes.erase("");
  const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  const ManagedFile* own = find_file(facts.versions.on_disk, "slurm.conf");
  if (most == votes.end() || own == nullptr || most->first == sha256(own->bytes)) return std::nullopt;
  const auto bytes = facts.contents.find(most->first);
  if (bytes == facts.contents.end()) return std::nullopt;
  return ManagedFile{"slurm.conf", bytes->second};
}

}  // namespace

Result<Cluster> load_installed(const std::vector<ManagedFile>& files, const std::string& config_dir,
                               Release release) {
  std::map<std::string, std::string> by_path;
  for (const ManagedFile& file : files) by_path.emplace(join_path(config_dir, file.name), file.bytes);
  return load_cluster(MemoryFileSystem(by_path), config_dir, release, files);
}

Result<Versions> read_versions(Hosts& hosts, const Intent& intent, const Site& site) {
  const Release release = site.release.value_or(intent.release);
  const KnownFiles layer = new_layer(intent, site);
  KnownFiles fetched;
  std::set<std::string> wanted;
  for (const auto& [path, bytes] : layer) wanted.insert(path);
  for (const std::string_view name : slurm_file_names) wanted.insert(site.path(std::string(name)));

  Versions versions;
  // plugstack.conf and its like are fetched for the files that they name, at first along with the rest.
  std::set<std::string> optional;
  const auto uses_of = [&](const Config& config, const KnownFiles& over) {
    return workspace::find_uses(config, HeadFiles(over, fetched, optional, site.config_dir), site.config_dir);
  };
  uses_of({.release = release, .folder = site.config_dir}, {});
  std::set<std::string> listed;
  while (!wanted.empty() || !optional.empty()) {
    if (auto done = fetch_wanted(hosts, site.head, wanted, std::exchange(optional, {}), fetched); !done)
      return fail(done.error());
    auto before = load_cluster(HeadFiles({}, fetched, wanted, site.config_dir), site.config_dir, release);
    auto after = load_cluster(HeadFiles(layer, fetched, wanted, site.config_dir), site.config_dir, release);
    if (!after) return fail(after.error());
    versions.after = std::move(*after);
    versions.uses = uses_of(*versions.after.config, layer);
    if (before && before->config->slurm.root) {
      versions.before = std::move(*before);
      versions.old_uses = uses_of(*versions.before->config, {});
    }
    const auto matches = list_matches(hosts, intent, site, versions, listed);
    if (!matches) return fail(matches.error());
    for (const std::string& name : *matches) {
      const auto is_own = [&](const std::string& pattern) { return glob_matches(pattern, name); };
      const bool pruned = intent.options.prune && std::ranges::any_of(intent.own_patterns, is_own) &&
                          find_file(intent.files, name) == nullptr && !versions.is_main(name);
      if (pruned) versions.removals.insert(name);
      if (!fetched.contains(site.path(name))) (pruned ? wanted : optional).insert(site.path(name));
    }
  }
  list_names(versions, intent);
  for (const std::string& name : versions.names) {
    if (auto& bytes = fetched[site.path(name)]) versions.on_disk.push_back({name, *bytes});
  }
  versions.old_files = versions.on_disk;
  return versions;
}

Result<void> settle_baseline(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  Versions& versions = facts.versions;
  const std::optional<Run>& last = facts.site.last_run;
  const std::string disk = digest_on_disk(versions, intent.files);
  const bool settled = last && last->unsettled.empty();
  const bool applied = settled && last->status == Run::Status::applied;
  const std::optional<ManagedFile> majority = majority_file(facts);
  if (facts.slurm && facts.slurm->settings.hash == live::LiveSettings::Hash::different) {
    versions.pending_on_disk = true;
  } else if (applied ? last->new_digest == disk
                     : settled && facts.slurm && last->options.copy && last->old_digest == disk) {
    // Times would mislead here: a backup that was made and removed again counts as a change of the file.
    return {};
  } else if (facts.slurm) {
    const auto edited = edited_since_loaded(hosts, intent, facts);
    if (!edited) return fail(edited.error());
    versions.pending_on_disk = *edited;
  } else if (disk == digest_of(intent.files)) {
    versions.pending_on_disk = !intent.options.copy || (majority && (!last || applied));
  }
  if (!versions.pending_on_disk) return {};

  std::vector<ManagedFile> running;
  if (settled) {
    if (auto files = read_run_files(hosts, facts.site, last->id))
      running = applied ? files->after : files->before;
    if (digest_on_disk(versions, running) == digest_of(running)) running.clear();
  }
  if (majority) {
    std::erase_if(running, [](const ManagedFile& file) { return file.name == "slurm.conf"; });
    running.push_back(*majority);
  }
  // Other tools may have changed the files more than once since, so the live state has the last word.
  versions.before_is_guess = running.empty();
  for (const ManagedFile& file : versions.on_disk) {
    if (find_file(running, file.name) == nullptr) running.push_back(file);
  }
  if (auto before = load_installed(running, facts.site.config_dir, versions.after.release())) {
    versions.before = std::move(*before);
    versions.old_files = std::move(running);
  }
  return {};
}

}  // namespace confc::rollout
