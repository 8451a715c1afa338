#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/model/gres.h"
#include "compiler/model/managed_file.h"
#include "compiler/source/result.h"
#include "compiler/workspace/file_uses.h"
#include "remote/hosts/digest.h"
#include "rollout/observe/accounts.h"
#include "rollout/observe/service.h"
#include "rollout/observe/site.h"
#include "rollout/observe/slurmdbd.h"
#include "rollout/rehearse/rehearsal.h"
#include "rollout/terms.h"

// Everything that a plan is made from. Gathering it changes nothing on any host.
namespace confc::rollout {

enum Daemon : std::size_t { slurmctld, slurmd, sackd };

inline constexpr std::array all_daemons{slurmctld, slurmd, sackd};
inline constexpr std::array<std::string_view, 3> daemon_names{"slurmctld", "slurmd", "sackd"};

struct HeldFile {
  std::string sum;               // empty when the file is missing
  std::optional<FileCopy> copy;  // asked only where it matters

  bool is_file() const { return !sum.empty() && sum != remote::not_a_file; }
};

// By the name that ManagedFile uses.
using Holding = std::map<std::string, HeldFile>;

enum class Presence {
  reached,
  unreachable,
  refused,       // its host key or our login was not accepted
  powered_down,  // not tried
  left_out,      // by --nodes
};

struct HostFacts {
  std::string name;
  std::string address;
  std::vector<std::string> nodes;  // its Slurm nodes: in the old files, the new ones, or only the live list
  bool old_controller = false;
  bool new_controller = false;
  Presence presence = Presence::reached;
  bool let_us_in = false;  // even if it then gave no answer
  std::string problem;

  std::string config_dir;
  Holding files;
  std::set<std::string> matches;         // the files that a pattern of either configuration matches
  Holding cache;                         // what the controller has served it
  bool files_newer_than_slurmd = false;  // another tool has placed them since it started
  std::string holder;                    // who holds its lock
  std::string drainer;                   // of a controller: the run that waits there with --drain
  Result<std::uint64_t> free_kb = 0;
  std::array<Service, 3> services;
  std::map<std::string, std::vector<Answer>, std::less<>> probes;  // by guard

  bool reached() const { return presence == Presence::reached; }
  bool controller() const { return old_controller || new_controller; }
  std::span<const Answer> answers(std::string_view guard) const;  // none where it asked nothing
};

// The configurations on either side of the change.
struct Versions {
  std::vector<ManagedFile> on_disk;    // the head's copies of the files that matter
  std::vector<ManagedFile> old_files;  // what the controller runs, as far as that can be told
  std::optional<Cluster> before;
  Cluster after;             // the new files, with those on the hosts that are left alone
  workspace::FileUses uses;  // under the new files
  workspace::FileUses old_uses;
  std::vector<std::string> own_patterns;  // as in the intent
  std::set<std::string> shipped;          // the names of the intent's files
  std::set<std::string> removals;
  std::set<std::string> names;  // every file that is looked at
  // The head's files were replaced or edited by other means, and slurmctld has not read them yet.
  bool pending_on_disk = false;
  bool before_is_guess = false;  // and no copy of what it runs was found

  // Under the new files, or else under the old.
  std::optional<workspace::FileUse> use_of(const std::string& name) const;
  // The plugin's file that includes it, such as plugstack.conf, or else its own name.
  std::string known_as(const std::string& name) const;
  std::vector<std::string> patterns() const;  // of both
  // Whether it is slurm.conf or another file that either cluster was read from.
  bool is_main(const std::string& name) const;
};

struct FleetFacts {
  Site site;
  Versions versions;
  std::optional<Snapshot> slurm;
  std::vector<HostFacts> hosts;                 // the controllers first, in their order
  std::map<std::string, std::string> contents;  // by checksum, files in which hosts differ
  std::set<std::string> private_files;          // may_show forbids the new file, or some host's copy
  // Partitions to be removed that no job in the controller's saved state names beside another.
  std::set<std::string> unshared_partitions;
  // Where the queue cannot be read and MaxJobCount falls: the most jobs that the saved state can hold.
  std::optional<std::uint64_t> most_saved_jobs;
  Rehearsal rehearsal;  // `rehearse` fills it in, before the plan is made
  AccountsFacts accounts;
  SlurmdbdFacts slurmdbd;
  bool only_controllers = false;  // the other hosts were not read

  const HostFacts* host(std::string_view name) const;
};

// Where a configless host keeps the files that it was served.
std::string cache_dir(const HostFacts& host, const Cluster& cluster);

bool serves_configs(const Cluster& cluster);

enum class Reach {
  whole_fleet,
  as_needed,  // only the controllers, where it seems that only accounts or reservations change
};

Result<FleetFacts> gather(Hosts& hosts, const Intent& intent, Site site, Reach reach = Reach::whole_fleet);

}  // namespace confc::rollout
