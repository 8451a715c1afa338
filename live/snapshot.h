#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "live/job.h"
#include "live/node.h"
#include "live/record.h"
#include "live/usage.h"

// What the running controller reports. Nothing here runs a command: the readers take its output.
namespace confc::live {

struct LivePartition {
  std::string name;
  bool accepts_jobs = true;  // UP or DOWN
  bool starts_jobs = true;   // UP or DRAIN
  std::string nodes;         // a host list
  ScontrolRecord settings;   // to compare with the files, key by key

  std::string_view state() const;
};

struct LiveReservation {
  std::string name;
  std::string partition;
  std::string nodes;                            // a host list
  bool follows_nodes = false;                   // ALL_NODES or PART_NODES: it grows and shrinks with them
  std::string licenses;                         // "matlab:2,fluent"
  std::vector<std::string> allowed_partitions;  // from 25.11
  std::vector<std::string> accounts;            // those that it admits, or those that it shuts out
  bool holds_cores = false;                     // some cores of its nodes, not whole nodes
  bool flexible = false;                        // FLEX: its jobs may outlast it
  std::uint64_t end_time = 0;
};

// `scontrol show config`
struct LiveSettings {
  enum class Hash { unknown, match, different };

  std::string version;          // "24.11.5"
  std::uint64_t time = 0;       // when it was asked, by the controller's clock
  std::uint64_t boot_time = 0;  // of slurmctld
  Hash hash = Hash::unknown;    // of the slurm.conf that scontrol read, against the controller's
  std::map<std::string, std::string, std::less<>> values;  // names in lower case

  std::string_view value(std::string_view name) const;           // empty when unknown, or for "(null)"
  bool has(std::string_view name, std::string_view item) const;  // in a comma-separated value
};

struct Snapshot {
  std::map<std::string, LiveNode, std::less<>> nodes;
  std::vector<LivePartition> partitions;
  std::vector<LiveReservation> reservations;
  std::vector<LiveJob> jobs;  // with those that ended within MinJobAge
  LiveSettings settings;
  // PrivateData keeps those of other users from whoever asked.
  bool hides_jobs = false;
  bool hides_reservations = false;

  // A rollout leaves these empty unless it needs them.
  std::vector<LiveUsage> usage;
  std::int64_t utc_offset = 0;  // of the cluster's local time, in seconds
  std::string config_dir;
  // By their names in that folder. accounts.cfg and reservations.cfg hold what Slurm reported.
  std::map<std::string, std::string> files;
  std::vector<std::string> hidden;  // the words of PrivateData that applied to whoever asked
  std::vector<std::string> gaps;    // whatever else could not be read, each as a sentence

  bool hides(std::string_view word) const;
  const LiveNode* node(std::string_view name) const;
  const LivePartition* partition(std::string_view name) const;
};

// These read `scontrol --oneliner show partitions`, `... reservations`, `show config` and `ping`.
Result<std::vector<LivePartition>> read_partitions(std::string_view text);
Result<std::vector<LiveReservation>> read_reservations(std::string_view text);
Result<LiveSettings> read_settings(std::string_view text);
// The controllers that answered, in the order of SlurmctldHost. The first is in charge.
std::vector<std::string> read_ping(std::string_view text);

// The names of a host list that Slurm printed; none when it is empty or malformed.
std::vector<std::string> names_in(std::string_view list);

}  // namespace confc::live
