#include "rollout/plan/files.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/file_system.h"

namespace confc::rollout {

FilePlanner::FilePlanner(const Facts& facts, const Intent& intent) : facts_(facts), intent_(intent) {
  for (const ManagedFile& file : intent.files) {
    writes_.push_back({.name = file.name,
                       .new_sum = sha256(file.bytes),
                       .mode = file.mode,
                       .bytes = std::make_shared<std::string>(file.bytes)});
  }
  // slurm.conf goes last, so that a command never reads one whose includes are missing.
  std::ranges::sort(writes_, {},
                    [](const FileWrite& write) { return std::pair(write.name == "slurm.conf", write.name); });
}

FileWork FilePlanner::plan(const HostFacts& host) const {
  FileWork work{.folder = host.config_dir};
  for (const FileWrite& write : writes_) {
    const HeldFile& held = host.files.at(write.name);
    if (held.sum == write.new_sum && (!write.mode || held.mode == write.mode)) continue;
    work.writes.push_back(write);
    work.writes.back().path = join_path(host.config_dir, write.name);
    work.writes.back().old_sum = held.sum;
  }
  for (const auto& [name, held] : host.files) {
    if (held.sum.empty() || find_file(intent_.files, name) != nullptr) continue;
    (facts_.versions.removals.contains(name) ? work.removals : work.left_alone).push_back(name);
  }
  return work;
}

std::vector<Op> staging_ops(const FileWork& work) {
  std::vector<Op> ops;
  for (const FileWrite& write : work.writes) {
    ops.push_back(
        {Verb::stage,
         {write.path, write.old_sum, write.new_sum, write.mode ? fmt::format("{:o}", *write.mode) : ""},
         write.bytes});
  }
  for (const std::string& name : work.removals) ops.push_back({Verb::retire, {join_path(work.folder, name)}});
  return ops;
}

std::vector<Op> pruning_ops(const FileWork& work, const Intent& intent, std::uint64_t keep,
                            const std::shared_ptr<const std::string>& stamps) {
  std::vector<Op> ops;
  for (const ManagedFile& file : intent.files) {
    ops.push_back(
        {Verb::prune,
         {join_path(work.folder, file.name), std::to_string(std::min<std::uint64_t>(keep, 1'000'000))},
         stamps,
         true});
  }
  return ops;
}

}  // namespace confc::rollout
