#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc::live {

// The words of State=IDLE+CLOUD+DRAIN, however a release spells them.
struct NodeFlags {
  bool unknown = false;  // it has not registered since slurmctld started
  bool busy = false;     // ALLOCATED or MIXED
  bool full = false;     // ALLOCATED
  bool down = false;
  bool future = false;
  bool external = false;
  bool drain = false;  // or FAIL
  bool not_responding = false;
  bool invalid_registration = false;
  bool cloud = false;
  bool powered_down = false;  // or powering down
  bool powering_up = false;
  bool rebooting = false;
  bool dynamic = false;    // it joined with `slurmd -Z`
  bool stands_in = false;  // it took a FUTURE node's place with `slurmd -F`
};

struct LiveNode {
  std::string name;
  std::string hostname;
  std::string address;
  std::string version;  // of its slurmd
  NodeFlags state;
  std::string state_name;  // Slurm's words
  std::string reason;
  std::string reason_by;                        // the user who set it
  std::optional<std::uint64_t> slurmd_started;  // empty until slurmd has registered

  // Empty where the release does not print them.
  std::optional<std::uint64_t> cpus;
  std::optional<std::uint64_t> threads_per_core;
  std::optional<std::uint64_t> real_memory;
  std::optional<std::uint64_t> weight;
  std::optional<std::vector<std::string>> features;
  std::string gres;
  bool gres_in_use = true;  // false only when Slurm says that no job holds any
  std::string gres_used;
  std::uint64_t cpus_used = 0;
  std::uint64_t memory_used = 0;
  std::string hardware;  // the rest of what a NodeName line would say: "Sockets=2 CoresPerSocket=8"

  bool powered_down() const { return state.powered_down || state.powering_up; }  // or not up yet
  bool down() const { return state.down || state.future || state.external; }     // no slurmd should answer
  bool responding() const { return !state.unknown && !state.not_responding; }
  // Whether the controller took it out of use because it has less than the files promise.
  bool rejected() const;
  // Whether the controller set it DOWN because its slurmd was silent.
  bool timed_out() const { return state.down && reason == "Not responding"; }
};

NodeFlags read_node_flags(std::string_view text);

// Reads `scontrol --details --oneliner show nodes`, with SLURM_TIME_FORMAT=%s.
Result<std::vector<LiveNode>> read_nodes(std::string_view text);

}  // namespace confc::live
