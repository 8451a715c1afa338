#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/model/managed_file.h"

namespace confc::diff {

// The least that makes a change take effect, cheapest first.
enum class Needs { nothing, reconfigure, restart, manual };

std::string_view to_string(Needs needs);

// Which of the jobs on a change's nodes, in its partition, or else in the cluster it may end.
enum class Victims {
  any,
  running,
  gres_holders,
  in_namespaces,     // running under a job_container or namespace plugin
  on_dynamic_nodes,  // for which MaxNodeCount has no room
  past_time_limit,
  past_reservation,
  past_budget,  // GrpTRESMins, GrpWall or MaxTRESMins
  preemptable,
  beyond_job_count,
};

// A whole node or partition that comes or goes has the subject NodeName or PartitionName, and its settings
// as the value. Nodes that join or leave a partition have the subject Nodes.
struct Change {
  enum class Kind { added, removed, changed };
  enum class Area {
    setting,
    node,
    partition,
    gres,
    topology,
    cgroup,
    file,
    accounting,
    reservation,
    slurmdbd
  };

  Kind kind = Kind::changed;
  Area area = Area::setting;
  std::string subject;                   // a key such as RealMemory, or the name of a file
  std::string partition;                 // the partition that it is about, if any
  std::string item;                      // any other named thing that it is about, such as "switch s1"
  std::vector<std::string> nodes;        // the nodes that it is about, if any
  std::optional<std::string> old_value;  // the default where none is written; empty when there is neither
  std::optional<std::string> new_value;
  bool old_is_default = false;  // Slurm's default, or what it derives from other settings
  bool new_is_default = false;
  bool is_private = false;  // a private file sets it, so its values are for deciding and never for printing
  std::string patch;        // for a file that is compared as it is, a unified diff
  std::vector<Change> settings;  // for a plugin's file, what changes in it; these have no cost of their own
  bool same_meaning = false;     // for a plugin's file: only its comments or its layout change
  Needs needs = Needs::reconfigure;
  bool may_lose_jobs = false;
  Victims victims = Victims::any;  // if it may
  std::string why;
  // These three are for accounts and reservations.
  std::string reach;               // "for 37 users under physics"; empty for an entry that comes or goes
  std::size_t user_count = 0;      // the users whom it concerns
  std::vector<std::string> users;  // their names, where it stands on their own lines
};

std::string_view to_string(Change::Kind kind);
std::string_view to_string(Change::Area area);

// Compares meaning, not text. Costs are those of the release of `after`. No value holds a password.
// Accounts, reservations and slurmdbd.conf are compared by accounting.h.
std::vector<Change> compare(const Cluster& before, const Cluster& after);

// For a file that a plugin's file includes, the name of that one, such as plugstack.conf. Else its own.
using KnownAs = std::function<std::string(const std::string& name)>;

// Compares extra files, such as prologs, by their bytes and modes, and those of plugins also by their
// meaning.
std::vector<Change> compare_files(std::span<const ManagedFile> before, std::span<const ManagedFile> after,
                                  Release release, const KnownAs& known_as = {});

// A unified diff with its passwords hidden. Empty where may_show forbids either file. Null stands for none.
std::string shown_patch(const ManagedFile* before, const ManagedFile* after, const std::string& before_label,
                        const std::string& after_label);

// The change with "(hidden)" for the values that a private file sets.
Change as_shown(Change change);

// The dearest need among the changes.
Needs most_needed(std::span<const Change> changes);

// "RealMemory 128000 → 256000 on cpu[01-16]"
std::string describe(const Change& change);

}  // namespace confc::diff
