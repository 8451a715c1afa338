#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/file_system.h"
#include "rollout/journal/run.h"
#include "rollout/observe/facts.h"
#include "rollout/observe/intent.h"
#include "rollout/plan/drift.h"
#include "rollout/plan/files.h"
#include "rollout/plan/hazards.h"

// A rollout, decided. Making one reads and changes nothing; running one decides nothing.
namespace confc::rollout {

enum class Role { controller, backup, node, dynamic, sackd, login };

std::string_view to_string(Role role);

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

  std::array<std::string, 3> units;
  std::array<bool, 3> runs{};        // by Daemon: now
  std::array<bool, 3> should_run{};  // under the new files

  bool reached() const { return presence == Presence::reached; }
  std::string path(const std::string& file) const { return join_path(files.folder, file); }
  bool changes_files() const { return !files.empty(); }
};

struct Task {
  std::string host;
  std::string unit;  // empty where the step is about no daemon

  auto operator<=>(const Task&) const = default;
};

// Each step is a barrier: it ends on all its hosts before the next begins.
struct Step {
  enum class Action {
    lock,
    drain,
    stage,
    hold,
    check_queue,
    stop,
    switch_files,
    restore,
    commit,  // from here on, a host that loses confc keeps the files that it has
    start,
    await_controller,
    reconfigure,
    check_served,
    check_health,
    release_holds,
  };
  Action action = Action::lock;
  std::string label;
  std::vector<Task> tasks;

  std::vector<std::string> hosts() const;
};

std::string_view to_string(Step::Action action);

// What Slurm is told so that no job gets in harm's way.
struct Hold {
  std::vector<std::string> nodes;                 // to drain
  std::map<std::string, std::string> partitions;  // the state to give each

  bool empty() const { return nodes.empty() && partitions.empty(); }
};

// How the cluster should look when a rollout has ended on one side of the change.
struct Ending {
  std::map<std::string, std::string> partition_states;  // of those that were held
  std::set<std::string> stay_drained;  // nodes that are gone, or that the files take out of use
  std::vector<std::string> up_nodes;
  std::map<std::string, std::string> served_sums;  // by file
  std::array<std::string, 2> log_files;            // of slurmctld and slurmd
  std::string takeover;  // the index of the backup that must take charge, when the primary stays stopped
  bool heals = false;    // nodes that a failed change took out of use are put back
};

struct Finding {
  enum class Level { refusal, overridden, warning };
  std::string guard;
  Level level = Level::refusal;
  std::string message;
  std::string remedy;
  std::string override_flag;
};

enum class Method {
  none,
  stop_start,
  reconfigure,
  catch_up,  // the controller has the files already, and keeps running
};

std::string_view to_string(Method method);

struct Plan {
  Intent intent;
  Site site;
  Cluster after;
  std::vector<ManagedFile> old_files;
  std::vector<diff::Change> changes;
  std::vector<Diagnostic> diagnostics;
  diff::Needs needs = diff::Needs::nothing;
  Method method = Method::none;
  bool reversible = true;  // the controller's old files can be put back

  std::vector<HostPlan> hosts;
  std::vector<HostGroup> drift;  // hosts whose files are not the controller's
  Hazards hazards;
  Hazards undo_hazards;
  std::vector<JobRisk> at_risk;
  std::vector<JobRisk> stranded;
  // Where Slurm differs from the old files already. That it still does is no fault of this change.
  std::vector<std::string> old_mismatches;
  std::vector<Finding> findings;
  std::vector<std::string> skipped_guards;

  std::vector<Step> steps;
  std::vector<Step> undo;
  std::set<std::string> drained_by_others;
  Hold drain;
  Hold hold;
  Ending new_ending;
  Ending old_ending;
  Seconds barrier{0};
  Seconds patience{0};  // for Slurm to come back

  bool refused() const;
  bool allows(std::string_view flag) const { return intent.options.overrides.contains(flag); }
  bool has_step(Step::Action action) const;
  bool reloads_controller() const { return method == Method::stop_start || method == Method::reconfigure; }
  std::set<Task> stopped() const;
  // Hosts that will still need the files afterwards.
  std::vector<std::string> skipped_hosts() const;
};

inline constexpr std::string_view allow_job_loss = "--allow-job-loss";

Plan make_plan(const Facts& facts, const Intent& intent);

}  // namespace confc::rollout
