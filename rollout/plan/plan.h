#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"
#include "rollout/intent.h"
#include "rollout/observe/facts.h"
#include "rollout/observe/queue_forecast.h"
#include "rollout/plan/accounts_plan.h"
#include "rollout/plan/drift.h"
#include "rollout/plan/hazards.h"
#include "rollout/plan/host_plan.h"
#include "rollout/plan/last_end.h"
#include "rollout/plan/waves.h"

// A rollout, decided. Making one reads and changes nothing; running one decides nothing.
namespace confc::rollout {

struct GuardFinding {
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
  catch_up,    // the controller has the files already, and keeps running
  files_only,  // no daemon holds them in memory, as with a prolog
  accounts_only,
};

std::string_view to_string(Method method);

// What the journal keeps of the cluster as it was, for the run that may have to mend this one.
struct Baseline {
  std::vector<std::string> up_nodes;
  std::map<std::string, std::string> partition_states;  // of those that this run closes
};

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
  bool mends = false;      // it reaches a host that an earlier run left in doubt

  std::vector<HostPlan> hosts;
  std::vector<HostGroup> drift;  // hosts whose files are not the controller's
  Hazards hazards;
  Hazards undo_hazards;
  std::vector<JobRisk> at_risk;
  std::vector<JobRisk> stranded;
  std::vector<JobRisk> held;  // pending jobs that a limit would newly keep waiting
  AccountsPlan accounts;
  std::optional<SlurmdbdEdit> slurmdbd;
  std::vector<Task> slurmdbd_stops;
  std::vector<Task> slurmdbd_starts;
  bool only_controllers = false;  // the other hosts were not read
  Rehearsal rehearsal;
  QueueForecast queue;
  std::vector<GuardFinding> findings;
  std::vector<std::string> skipped_guards;

  std::vector<Wave> waves;
  std::size_t last_wave = 0;           // of HostPlan::wave
  std::size_t max_failed = 0;          // hosts
  std::optional<Action> leave_behind;  // for the hosts that fail; empty where nobody could drain them
  std::optional<LastEnd> last_end;     // of the jobs that a drain waits for
  std::optional<Action> post_mortem;   // for a run that fails and cannot be undone
  std::string undo_warning;            // for one that is undone after the commit
  Baseline baseline;
  Seconds barrier{0};
  Seconds patience{0};  // for Slurm to come back

  bool refused() const;
  bool allows(std::string_view flag) const { return intent.options.overrides.contains(flag); }
  bool reloads_controller() const { return method == Method::stop_start || method == Method::reconfigure; }
  bool changes_controller() const;
  std::set<Task> stopped() const;
  // Hosts that will still need the files afterwards.
  std::vector<std::string> skipped_hosts() const;

  // The first operation of that kind; null when there is none.
  template <typename Kind>
  const Kind* find() const {
    const std::vector<const Action*> actions = actions_of(waves);
    const auto found = std::ranges::find_if(actions, &Action::is<Kind>);
    return found == actions.end() ? nullptr : &std::get<Kind>((*found)->operation);
  }
};

inline constexpr std::string_view allow_job_loss = "--allow-job-loss";
inline constexpr std::string_view allow_deleting_in_use = "--allow-deleting-in-use";
inline constexpr std::string_view allow_reservation_loss = "--allow-reservation-loss";

// Whether the hosts that were read need any new file or restart.
bool changes_hosts(const FleetFacts& facts, const Intent& intent);

// A plan on which no guard has spoken yet. make_plan gives the whole.
Plan draft_plan(const FleetFacts& facts, const Intent& intent);

}  // namespace confc::rollout
