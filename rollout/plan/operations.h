#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/model/cluster.h"
#include "rollout/plan/files.h"
#include "rollout/plan/hazards.h"

// What a rollout can do. Each operation holds all that is needed to perform it; execute/operations does so.
// `name` is the action in the JSON.
namespace confc::rollout {

struct Task {
  std::string host;
  std::string unit;  // empty where the action is about no daemon

  auto operator<=>(const Task&) const = default;
};

// Where to look for a dead daemon's last words, beside systemd's journal.
struct LogFiles {
  std::string slurmctld;
  std::string slurmd;
};

using WorkByHost = std::shared_ptr<const std::map<std::string, FileWork>>;

struct OnHosts {
  static constexpr bool uses_slurm = false;
};

// These run Slurm's commands on the controller.
struct ThroughSlurm {
  static constexpr bool uses_slurm = true;
};

struct TakeLock : OnHosts {
  static constexpr std::string_view name = "lock";
  std::map<std::string, std::string> last_runs;  // by controller, what its journal must still end with
};

struct StageFiles : OnHosts {
  static constexpr std::string_view name = "stage";
  WorkByHost work;
};

struct SwitchFiles : OnHosts {
  static constexpr std::string_view name = "switch";
  WorkByHost work;
};

struct RestoreFiles : OnHosts {
  static constexpr std::string_view name = "restore";
  WorkByHost work;
};

// From here on, a host that loses confc keeps the files that it has.
struct Commit : OnHosts {
  static constexpr std::string_view name = "commit";
};

struct StopDaemons : OnHosts {
  static constexpr std::string_view name = "stop";
  bool in_charge = false;  // it is the controller in charge
  // The controller is down meanwhile, so a daemon that only waits to report to it is killed.
  bool hurries = false;
};

struct StartDaemons : OnHosts {
  static constexpr std::string_view name = "start";
  bool in_charge = false;
  std::optional<LogFiles> logs;  // empty where a failure is not looked into
};

// Closes what the change would harm, and waits for its jobs to end.
struct Drain : ThroughSlurm {
  static constexpr std::string_view name = "drain";
  std::vector<std::string> nodes;
  std::map<std::string, std::string> partitions;  // the state to give each
  Hazards hazards;
  Seconds limit{0};
};

// Keeps jobs from starting, with a reservation, which unlike a partition's state outlasts a restart.
struct Hold : ThroughSlurm {
  static constexpr std::string_view name = "hold";
  std::string nodes;  // a host list or ALL; empty for no reservation
  Seconds duration{0};
  std::set<std::string> partitions;  // these take no jobs either, since the next reload would end them
};

// Fails for a job in harm's way, and waits for the prologs, launches and epilogs that a stop would cut.
struct CheckQueue : ThroughSlurm {
  static constexpr std::string_view name = "check-queue";
  Hazards hazards;
  bool may_lose_jobs = false;
  bool may_lose_reservations = false;
  bool controller_stops = false;
  std::map<std::string, Task> stopping;  // by node, the slurmd that will stop
};

// Fails unless it can tell that the old files would end no job that came under the new ones.
struct CheckWayBack : ThroughSlurm {
  static constexpr std::string_view name = "check-queue";
  Hazards hazards;
  std::set<std::string> partitions;  // to close first
  Task controller;
};

struct AwaitController : ThroughSlurm {
  static constexpr std::string_view name = "await-controller";
  std::string takeover;  // the index of the backup that must take charge, when the primary stays stopped
  Seconds limit{0};
  LogFiles logs;
};

struct Reconfigure : ThroughSlurm {
  static constexpr std::string_view name = "reconfigure";
  Task controller;
  LogFiles logs;
};

struct CheckServed : ThroughSlurm {
  static constexpr std::string_view name = "check-served";
  std::map<std::string, std::string> folders;  // by host, where it keeps what it is served
  std::map<std::string, std::string> sums;     // by file
};

// Shared, because every stop and start has a health check among its inverses.
struct HealthyState {
  std::map<std::string, Task> nodes;  // those that must be up, each with its slurmd
  std::set<std::string> rebooting;    // those that report a reboot because their slurmd runs with -b
  std::set<Task> reloaded;            // daemons that read the files without a restart
  Task controller;
  bool heals = false;  // nodes that a failed change took out of use are put back
  bool mends = false;  // and so are those that an earlier run left so
  LogFiles logs;
  std::optional<Cluster> cluster;       // what `scontrol show` must agree with
  std::vector<std::string> mismatches;  // but for these, which were there before
};

struct CheckHealth : ThroughSlurm {
  static constexpr std::string_view name = "check-health";
  std::shared_ptr<const HealthyState> expected;
  std::size_t wave = SIZE_MAX;  // the hosts of later ones are not looked at
};

struct ProofNode {
  std::string name;
  std::string host;
  bool may_intrude = false;  // a task may start there, with its prolog, beside jobs that fill it
};

// Launches a task on one node of each kind that has had none yet.
struct Prove : ThroughSlurm {
  static constexpr std::string_view name = "prove";
  std::map<std::size_t, std::vector<ProofNode>> kinds;
  std::vector<std::string> checks;        // the site's own commands
  std::set<std::string> changed_scripts;  // keys such as Prolog
  bool has_epilog = false;
  bool preempts = false;          // a job may cost another its place
  bool holds_fewer_jobs = false;  // MaxJobCount falls
  bool on_old_files = false;      // it only finds out what a failure on the new ones would mean
};

// Drains hosts that failed where their kind did not, and tries to keep their jobs alive.
struct LeaveBehind : ThroughSlurm {
  static constexpr std::string_view name = "leave-behind";
};

// Names the dead daemons and the lost jobs of a run that has failed and is not undone.
struct PostMortem : ThroughSlurm {
  static constexpr std::string_view name = "check-health";
  LogFiles logs;
};

struct ReleaseHolds : ThroughSlurm {
  static constexpr std::string_view name = "release-holds";
  std::map<std::string, std::string> partitions;  // the state to give each
  std::vector<std::string> nodes;                 // to undrain, where a rollout has drained them
  bool thorough = false;                          // more than this run's one reservation may be in place
  std::vector<std::string> spoilt;                // nodes that a script of an unfinished run has had drained
  // Where another run waits with --drain: the partitions that it has closed, which a restart reopens.
  std::optional<std::map<std::string, std::string>> drain_under_way;
};

struct AwaitSlurmdbd : OnHosts {
  static constexpr std::string_view name = "await-slurmdbd";
  bool asks = false;  // the controller's sacctmgr must get an answer from it
  std::string log_file;
};

// Brings the entries and reservations of the edit's scope to the goal, and reads them back.
struct SetAccounts : ThroughSlurm {
  static constexpr std::string_view name = "set-accounts";
  AccountsQuery query;
  std::shared_ptr<const AccountsEdit> edit;
  std::shared_ptr<const AccountsState> goal;
  bool is_first = false;           // they must still be as the plan found them
  bool may_delete_in_use = false;  // a QOS that has jobs
  std::set<std::string> cancels;   // the jobs that may be cancelled, where Slurm would not delete otherwise
};

using Operation =
    std::variant<TakeLock, Drain, StageFiles, Hold, CheckQueue, CheckWayBack, StopDaemons, SwitchFiles,
                 RestoreFiles, Commit, StartDaemons, AwaitController, Reconfigure, CheckServed, CheckHealth,
                 Prove, LeaveBehind, PostMortem, ReleaseHolds, AwaitSlurmdbd, SetAccounts>;

}  // namespace confc::rollout
