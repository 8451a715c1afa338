#include "rollout/plan/files.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compiler/model/load.h"
#include "compiler/source/file_system.h"
#include "compiler/source/glob.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "remote/hosts/digest.h"
#include "rollout/plan/drift.h"

namespace confc::rollout {
namespace {

// Whether a pattern can match NAME.bakSTAMP, for any stamp. In doubt it can.
bool may_match_backup(const std::string& pattern, const std::string& name) {
  if (folder_of(pattern) != folder_of(name) && !glob_matches(folder_of(pattern), folder_of(name)))
    return false;
  const std::string last = file_name_of(pattern);
  if (!is_digit(last.back()) && last.back() != '*' && last.back() != '?' && last.back() != ']') return false;
  const std::string start = last.substr(0, last.find_first_of("*?[\\"));
  const std::string backup = file_name_of(name) + ".bak";
  return backup.starts_with(start) || start.starts_with(backup);
}

// Scripts are often run by patterns that confc cannot see, as run-parts does. So only Slurm's own files of
// settings keep their backups beside them, and only where no pattern of either configuration would read one.
std::set<std::string> names_backed_up_beside(const Versions& versions) {
  std::set<std::string> names;
  const std::vector<std::string> patterns = versions.patterns();
  for (const std::string& name : versions.names) {
    const auto use = versions.use_of(name);
    const auto matches = [&](const std::string& pattern) { return may_match_backup(pattern, name); };
    if (use && use->kind == workspace::FileUse::Kind::settings && std::ranges::none_of(patterns, matches))
      names.insert(name);
  }
  return names;
}

std::string backup_place(const FileWork& work, const std::string& name) {
  return work.backed_up_beside && work.backed_up_beside->contains(name) ? "beside" : "apart";
}

bool is_pushed_to_configless(const Versions& versions, const std::string& name) {
  const auto use = versions.use_of(name);
  return use && !use->served;
}

}  // namespace

bool belongs_on(const HostFacts& host, bool served, const ManagedFile& file, const FleetFacts& facts) {
  using Where = workspace::FileUse::Where;
  const workspace::FileUse use = facts.versions.uses.of(file.name).value_or(workspace::FileUse{});
  const auto held = host.files.find(file.name);
  // A copy that is there already is kept in step, or it would mislead whoever finds it.
  const bool has_copy = held != host.files.end() && !held->second.sum.empty();
  if (served) {
    if (!is_pushed_to_configless(facts.versions, file.name) || is_foreign(host, facts)) return false;
    const bool needed = use.where == Where::everywhere || (use.where == Where::nodes && !host.nodes.empty());
    return has_copy || (needed && use.kind != workspace::FileUse::Kind::key);
  }
  if (has_copy || host.controller() || use.where != Where::controllers) return true;
  return file.listed && !facts.private_files.contains(file.name) && !holds_a_secret(file.bytes);
}

StrayMatches stray_matches(const HostFacts& host, const Versions& versions) {
  StrayMatches strays;
  for (const std::string& name : host.matches) {
    const auto matches = [&](const std::string& pattern) { return glob_matches(pattern, name); };
    if (workspace::is_backup_name(name)) {
      strays.backups.push_back(name);
    } else if (versions.shipped.contains(name) || is_slurm_file_name(name) ||
               versions.uses.pattern_of(name) == nullptr) {
      continue;
    } else if (std::ranges::any_of(versions.own_patterns, matches)) {
      strays.retired.push_back(name);
    } else if (!name.starts_with('/')) {
      strays.foreign.push_back(name);
    }
  }
  return strays;
}

FilePlanner::FilePlanner(const FleetFacts& facts, const Intent& intent)
    : facts_(facts),
      intent_(intent),
      backed_up_beside_(std::make_shared<std::set<std::string>>(names_backed_up_beside(facts.versions))) {
  for (const ManagedFile& file : intent.files) {
    const NewAccess access = new_access(facts, file);
    shipments_.push_back({&file,
                          {.name = file.name,
                           .new_sum = sha256(file.bytes),
                           .mode = access.mode,
                           .owner = access.owner,
                           .bytes = std::make_shared<std::string>(file.bytes)}});
  }
  // What names a file comes after it, and slurm.conf last, so that nothing is read whose includes are
  // missing.
  std::ranges::sort(shipments_, {}, [&](const Shipment& each) {
    const std::string& name = each.write.name;
    const auto use = facts.versions.uses.of(name);
    return std::tuple(name == "slurm.conf", use && use->named_by.empty(), name);
  });
}

FileWork FilePlanner::plan(const HostFacts& host, bool served) const {
  const Versions& versions = facts_.versions;
  FileWork work{.folder = host.config_dir, .backed_up_beside = backed_up_beside_};
  if (served && is_foreign(host, facts_)) return work;
  for (const Shipment& shipment : shipments_) {
    if (!belongs_on(host, served, *shipment.file, facts_)) continue;
    const HeldFile& held = host.files.at(shipment.write.name);
    FileWrite write = shipment.write;
    if (!held.sum.empty()) {
      write.owner.clear();
      write.mode = held.copy ? kept_mode(versions, *shipment.file, held.copy->mode) : shipment.file->mode;
      if (held.copy && write.mode == held.copy->mode) write.mode.reset();
      if (held.sum == write.new_sum && !write.mode) continue;
    }
    write.path = join_path(host.config_dir, write.name);
    write.old_sum = held.sum;
    work.writes.push_back(std::move(write));
  }
  for (const auto& [name, held] : host.files) {
    if (held.sum.empty() || versions.shipped.contains(name)) continue;
    if (served && !is_pushed_to_configless(versions, name)) continue;
    if (versions.removals.contains(name)) {
      work.removals.push_back(name);
    } else if (!served) {
      work.left_alone.push_back(name);
    }
  }
  StrayMatches strays = stray_matches(host, versions);
  work.stray_backups = std::move(strays.backups);
  for (const std::string& name : strays.retired) {
    if (!host.files.contains(name)) (intent_.options.prune ? work.removals : work.left_alone).push_back(name);
  }
  for (const std::string& name : strays.foreign) {
    if (!host.files.contains(name)) work.left_alone.push_back(name);
  }
  return work;
}

std::vector<diff::Change> file_changes(const FleetFacts& facts, const Intent& intent) {
  const Versions& versions = facts.versions;
  std::vector<ManagedFile> before;
  std::vector<ManagedFile> after;
  for (const ManagedFile& file : intent.files) {
    const ManagedFile* old = find_file(versions.old_files, file.name);
    const unsigned mode =
        old != nullptr ? kept_mode(versions, file, old->copy.mode) : new_access(facts, file).mode;
    // The text of these is compared by its meaning.
    const bool main = versions.is_main(file.name);
    if (main && (old == nullptr || mode == old->copy.mode)) continue;
    after.push_back({file.name, file.bytes, mode});
    if (old != nullptr) before.push_back({file.name, main ? file.bytes : old->bytes, old->copy.mode});
  }
  for (const ManagedFile& old : versions.old_files) {
    if (versions.removals.contains(old.name) && !versions.is_main(old.name))
      before.push_back({old.name, old.bytes, old.copy.mode});
  }
  std::vector<diff::Change> changes =
      diff::compare_files(before, after, versions.after.release(),
                          [&](const std::string& name) { return versions.known_as(name); });
  for (diff::Change& change : changes) {
    if (!facts.private_files.contains(change.subject)) continue;
    change.patch.clear();
    change.settings.clear();
  }
  return changes;
}

std::vector<Op> staging_ops(const FileWork& work) {
  std::vector<Op> ops;
  for (const std::string& name : work.stray_backups)
    ops.push_back({Verb::shelve, {join_path(work.folder, name)}});
  for (const FileWrite& write : work.writes) {
    ops.push_back(
        {Verb::stage,
         {write.path, write.old_sum, write.new_sum, write.mode ? fmt::format("{:o}", *write.mode) : "",
          write.owner, backup_place(work, write.name)},
         write.bytes});
  }
  for (const std::string& name : work.removals)
    ops.push_back({Verb::retire, {join_path(work.folder, name), backup_place(work, name)}});
  return ops;
}

std::vector<Op> pruning_ops(const FileWork& work, const Intent& intent, std::uint64_t keep,
                            const std::shared_ptr<const std::string>& stamps) {
  std::set<std::string> names(work.removals.begin(), work.removals.end());
  for (const ManagedFile& file : intent.files) names.insert(file.name);
  for (const FileWrite& write : work.writes) names.insert(write.name);
  for (const std::string& backup : work.stray_backups) names.insert(backup.substr(0, backup.rfind(".bak")));
  std::vector<Op> ops;
  for (const std::string& name : names) {
    ops.push_back({Verb::prune,
                   {join_path(work.folder, name), std::to_string(std::min<std::uint64_t>(keep, 1'000'000))},
                   stamps,
                   true});
  }
  return ops;
}

}  // namespace confc::rollout
