#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// What the running controller reports.
namespace confc::rollout {

// One line of `scontrol --oneliner show`.
struct Shown {
  std::string name;
  std::string line;

  // The word after the first `key=`; empty when there is none, or for "(null)".
  std::string_view field(std::string_view key) const;
};

// How the reason of a node that a rollout has drained begins.
inline constexpr std::string_view drain_reason = "confc: run ";

struct LiveNode : Shown {
  bool has(std::string_view state) const;  // a word of State=IDLE+DRAIN
  std::string_view reason() const;

  bool powered_down() const;  // or on its way up or down
  bool dynamic() const;
  bool stands_in() const;  // a machine that took a FUTURE node's place with `slurmd -F`
  bool down() const;       // DOWN, FUTURE or EXTERNAL: no slurmd is expected to answer
  bool responding() const;
  bool drained() const;
  bool drained_by_us() const;
  bool drained_by_hand() const;  // neither by a rollout nor by the controller
  // Whether the controller took the node out of use because it has less than the files promise.
  bool rejected() const;
};

struct Job {
  std::string id;        // stays the same for the job's life
  std::string shown_id;  // as squeue prints it, such as 41_[1-9]
  std::string user;
  std::string name;
  std::string state;  // a passing one such as COMPLETING hides the job's outcome
  std::string reason;
  std::vector<std::string> partitions;  // of a running job, only the one in which it runs
  std::string nodes;                    // host lists
  std::string required_nodes;
  std::string excluded_nodes;
  std::string reservation;
  std::vector<std::string> options;  // for a pending job, sbatch options that ask no more than it does

  bool running() const;  // it holds its nodes
  bool pending() const;
  bool stuck() const;  // pending, and no wait will start it
};

struct SlurmState {
  std::map<std::string, LiveNode, std::less<>> nodes;
  std::vector<Shown> partitions;
  std::vector<Shown> reservations;
  std::vector<Job> jobs;                                     // with those that ended within MinJobAge
  std::map<std::string, std::string, std::less<>> settings;  // `scontrol show config`, names in lower case
  std::uint64_t loaded_at = 0;                               // when the controller last read its files

  const LiveNode* node(std::string_view name) const;
  const Shown* partition(std::string_view name) const;
  std::string_view setting(std::string_view name) const;  // empty when unknown, or for "(null)"
};

// The names of a host list that Slurm printed; none when it is empty or malformed.
std::vector<std::string> names_in(std::string_view list);

}  // namespace confc::rollout
