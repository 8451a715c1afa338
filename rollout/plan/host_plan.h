#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "rollout/observe/facts.h"
#include "rollout/plan/files.h"
#include "rollout/plan/operations.h"

namespace confc::rollout {

enum class Role { controller, backup, node, dynamic, sackd, login, slurmdbd };

std::string_view to_string(Role role);

// How a daemon that runs before and after comes to have the new files.
enum class Refresh { none, reload, restart };

struct DaemonPlan {
  std::string unit;
  bool runs = false;        // now
  bool should_run = false;  // under the new files
  Refresh refresh = Refresh::none;

  bool stops() const { return runs && (!should_run || refresh == Refresh::restart); }
  bool starts() const { return should_run && (!runs || refresh == Refresh::restart); }
};

struct HostPlan {
  std::string name;
  Role role = Role::node;
  std::vector<std::string> nodes;
  Presence presence = Presence::reached;
  std::string absence;   // why it takes no part
  bool excused = false;  // its absence stops nothing
  bool served = false;   // it gets its files from the controller, so none is pushed to it
  bool foreign = false;  // its slurm.conf is another cluster's

  FileWork files;
  std::string cache_dir;
  bool cache_is_stale = false;
  bool unsettled = false;  // an earlier run left it in doubt
  bool outdated = false;   // its daemons hold other files in memory than its disk will have
  // The option of its slurmd, such as -b, with which a restart would end the node's jobs.
  std::string deadly_option;

  std::string left_behind;     // why an earlier run went on without it
  bool slurmd_failed = false;  // before this run

  std::array<DaemonPlan, 3> daemons;  // by Daemon
  std::size_t kind = 0;               // the same for hosts that are alike
  std::size_t wave = 0;

  bool reached() const { return presence == Presence::reached; }
  bool changes_files() const { return !files.empty(); }
  bool is_controller() const { return role == Role::controller || role == Role::backup; }
  bool is_changed() const {
    return changes_files() || std::ranges::any_of(daemons, [](const DaemonPlan& each) {
             return each.runs != each.should_run || each.refresh != Refresh::none;
           });
  }
  Task task(Daemon daemon) const { return {name, daemons[daemon].unit}; }
};

}  // namespace confc::rollout
