#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rollout/observe/facts.h"

// What happens to the files of one host.
namespace confc::rollout {

struct FileWrite {
  std::string name;
  std::string path;
  std::string old_sum;  // empty for a new file
  std::string new_sum;
  std::optional<unsigned> mode;
  std::shared_ptr<const std::string> bytes;
};

struct FileWork {
  std::string folder;
  std::vector<FileWrite> writes;  // in the order in which they switch
  std::vector<std::string> removals;
  std::vector<std::string> left_alone;

  bool empty() const { return writes.empty() && removals.empty(); }
};

// Plans host after host. All share one copy of each file's bytes.
class FilePlanner {
 public:
  FilePlanner(const Facts& facts, const Intent& intent);

  FileWork plan(const HostFacts& host) const;

 private:
  const Facts& facts_;
  const Intent& intent_;
  std::vector<FileWrite> writes_;
};

// Backs up and stages, so that Verb::switch_files has only renames left to do.
std::vector<Op> staging_ops(const FileWork& work);

// Removes all but `keep` backups of each file. `stamps` names the journal's runs, newest first.
std::vector<Op> pruning_ops(const FileWork& work, const Intent& intent, std::uint64_t keep,
                            const std::shared_ptr<const std::string>& stamps);

}  // namespace confc::rollout
