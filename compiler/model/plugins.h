#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/model/config.h"

namespace confc {

// SelectType. From 23.11, cons_res is another name for cons_tres.
enum class SelectPlugin : std::uint8_t { linear, cons_res, cons_tres };
enum class PreemptPlugin : std::uint8_t { none, partition_prio, qos };
enum class PriorityPlugin : std::uint8_t { basic, multifactor };
enum class SchedulerPlugin : std::uint8_t { builtin, backfill };
enum class AuthPlugin : std::uint8_t { munge, slurm, other };
// As TopologyPlugin names it. topology.yaml overrides it: Cluster::topology() is what Slurm uses.
enum class TopologyPlugin : std::uint8_t { flat, tree, block, ring, torus3d, hypercube, legacy_3d_torus };

// The plugins that slurm.conf selects, with the release's defaults. A name that Slurm does not ship, which
// lint reports, reads as the value given here.
struct Plugins {
  SelectPlugin select = SelectPlugin::cons_tres;
  PreemptPlugin preempt = PreemptPlugin::none;
  PriorityPlugin priority = PriorityPlugin::basic;
  SchedulerPlugin scheduler = SchedulerPlugin::builtin;
  TopologyPlugin topology = TopologyPlugin::flat;
  AuthPlugin auth = AuthPlugin::other;
  bool slurmdbd = false;                // AccountingStorageType=accounting_storage/slurmdbd
  std::vector<std::string> job_submit;  // by their own names: "lua" for job_submit/lua
  std::vector<std::string> cli_filter;
};

Plugins resolve_plugins(const Config& config);

}  // namespace confc
