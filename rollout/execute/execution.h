#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "rollout/execute/accounts_progress.h"
#include "rollout/execute/bystanders.h"
#include "rollout/execute/executor.h"
#include "rollout/execute/host_state.h"

namespace confc::rollout {

// What an action found wrong; empty when it succeeded.
using Problems = std::vector<std::string>;

enum class Course {
  forward,
  back,         // the run has failed, and is being undone
  pressing_on,  // it has failed with no way back, so at least no daemon may stay stopped
};

// What operations learn of Slurm and leave for later ones. The executor reads none of it.
struct SlurmNotes {
  std::optional<Snapshot> before;                        // the last look before anything was stopped
  std::set<std::string> forfeited;                       // jobs that the administrator agreed to lose
  std::map<std::string, std::string> drained_by_others;  // by node, the reason
  std::map<std::string, std::string> closed_partitions;  // those closed for an undoing, with their states
  std::set<std::string> reported_losses;
  std::set<Task> started;                     // and not stopped since
  std::set<Task> busy;                        // each slurmd that had a job when it was about to stop
  std::uint64_t requeues_asked = 0;           // of the controller, by the time of `before`
  std::set<std::size_t> proven;               // kinds
  std::set<std::size_t> failed_on_old_files;  // kinds that launch no task without a job of its own
  std::set<std::string, std::less<>> spared_reservations;  // they pass to another run
  // Set once another run has gone through a drain: partitions in any other state are that run's affair.
  std::optional<std::map<std::string, std::string>> drained_as;
  bool reserved = false;  // no job can start
  bool reconfigured = false;
  bool served_new_files = false;  // the controller has answered on them, and so may have taken jobs
};

// How long the controller in charge has been down.
class Outage {
 public:
  void stopped(Milliseconds time);
  void started(Milliseconds time);
  void answered(Milliseconds time);  // where that is awaited, it counts as down until then
  Milliseconds total() const { return total_; }

 private:
  std::optional<Milliseconds> stopped_at_;
  std::optional<Milliseconds> started_at_;
  Milliseconds total_{0};
};

// A run under way: the state of each host, and the means by which operations reach them.
class Execution {
 public:
  Execution(const Plan& of, Hosts& on, Observer& by, const Operator& who);

  const Plan& plan;
  Hosts& hosts;
  Observer& observer;
  const Run run;
  const std::string nonce;  // makes the names of staging files unguessable
  const Milliseconds began;

  Course course = Course::forward;
  bool committed = false;  // every host has heard so, and daemons may have read the new files
  bool ignores_interrupts = false;
  Recovery way_back;  // of what has been begun
  Recovery way_on;
  bool holding = false;  // something is closed, and the controller's watchdog knows how to reopen it
  std::set<std::string> journals;   // hosts on which the run is recorded
  std::set<std::string> followers;  // hosts whose files another host writes, in a folder that they share
  SlurmNotes slurm;
  AccountsProgress accounts;
  Outage outage;
  std::vector<std::string> warnings;
  Tally failures;  // of the action under way
  Bystanders bystanders;
  Tally endangered;  // hosts that were left behind with jobs that they may lose
  std::vector<std::string> proven_on;
  std::map<std::size_t, std::string> unproven;  // by kind, why
  bool overtaken = false;  // another run went through while this one waited, so its plan is out of date

  const std::string& head() const { return plan.site.head; }
  const HostPlan& role(const std::string& host) const { return *members_.at(host).plan; }
  HostState state(const std::string& host) const { return members_.at(host).state; }
  const std::string& why_lost(const std::string& host) const { return members_.at(host).problem; }
  bool head_lost() const { return !is_reachable(state(head())); }
  void note(const std::string& host, HostEvent event);
  // Ctrl-C is not heard while the fleet is being made safe.
  bool interrupted() { return !ignores_interrupts && observer.interrupted(); }

  // The hosts, unless one of them alone switches the files of a folder that others share.
  std::optional<std::vector<const HostPlan*>> dispensable(const std::vector<std::string>& names) const;
  // Whether the failures so far are few enough to go on without those hosts.
  bool can_bear_failures() const;

  // An exchange that keeps track of the hosts that are lost.
  std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds limit);
  // The same, and notes the failures. After its commit a lost host is none: it goes on by itself.
  std::vector<Reply> command(const std::vector<Order>& orders, Seconds limit);
  Reply ask_head(std::vector<Op> ops) { return exchange({{head(), std::move(ops)}}, plan.barrier).front(); }

  // Calls `look`, ever less often, until it returns nothing or the time is up. Returns what it last did.
  std::string poll(Seconds limit, const std::function<std::string()>& look);

  // Tells a host's watchdog what to do should confc fall silent: to keep the files that it has, or go back.
  std::vector<Op> arm(const std::string& host, bool keep) const;

 private:
  struct Member {
    const HostPlan* plan = nullptr;
    HostState state = HostState::untouched;
    std::string problem;
    bool kept_new_files = false;  // it was committed, whatever became of it since
  };

  std::unordered_map<std::string, Member> members_;
};

}  // namespace confc::rollout
