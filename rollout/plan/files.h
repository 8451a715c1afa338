#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/diff/diff.h"
#include "rollout/observe/facts.h"
#include "rollout/plan/modes.h"

// What happens to the files of one host.
namespace confc::rollout {

struct FileWrite {
  std::string name;
  std::string path;
  std::string old_sum;  // empty for a new file
  std::string new_sum;
  std::optional<unsigned> mode;  // empty to keep the old file's
  std::string owner;             // of a new file, as chown takes it
  std::shared_ptr<const std::string> bytes;
};

struct FileWork {
  std::string folder;
  std::vector<FileWrite> writes;  // in the order in which they switch
  std::vector<std::string> removals;
  std::vector<std::string> stray_backups;  // a pattern matches them, so they move to .backups
  std::vector<std::string> left_alone;
  // The files whose backups stay beside them. All hosts share the list.
  std::shared_ptr<const std::set<std::string>> backed_up_beside;

  bool empty() const { return writes.empty() && removals.empty() && stray_backups.empty(); }
};

// Whether a host should hold a file in its own folder. `served` is for one that is configless.
bool belongs_on(const HostFacts& host, bool served, const ManagedFile& file, const FleetFacts& facts);

// What a pattern matches on a host, although it is not among the files.
struct StrayMatches {
  std::vector<std::string> backups;
  std::vector<std::string> retired;  // the configuration's folder has the pattern's subfolder, but not these
  std::vector<std::string> foreign;  // it has not, so they may be another tool's
};

StrayMatches stray_matches(const HostFacts& host, const Versions& versions);

// Plans host after host. All share one copy of each file's bytes.
class FilePlanner {
 public:
  FilePlanner(const FleetFacts& facts, const Intent& intent);

  FileWork plan(const HostFacts& host, bool served) const;

 private:
  struct Shipment {
    const ManagedFile* file = nullptr;
    FileWrite write;  // to a host that lacks it
  };

  const FleetFacts& facts_;
  const Intent& intent_;
  std::vector<Shipment> shipments_;
  std::shared_ptr<const std::set<std::string>> backed_up_beside_;
};

// What changes besides the meaning of slurm.conf and its like: scripts and other files, and modes.
std::vector<diff::Change> file_changes(const FleetFacts& facts, const Intent& intent);

// Backs up and stages, so that Verb::switch_files has only renames left to do.
std::vector<Op> staging_ops(const FileWork& work);

// Removes all but `keep` backups of each file. `stamps` names the journal's runs, newest first.
std::vector<Op> pruning_ops(const FileWork& work, const Intent& intent, std::uint64_t keep,
                            const std::shared_ptr<const std::string>& stamps);

}  // namespace confc::rollout
