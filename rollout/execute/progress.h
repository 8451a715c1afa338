#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "rollout/execute/executor.h"

namespace confc::rollout {

// What a step found wrong; empty when it succeeded.
using Problems = std::vector<std::string>;

// How far a rollout has come. The steps share it.
struct Progress {
  Progress(const Plan& of, Hosts& on, Observer& by, const Operator& who);

  const Plan& plan;
  Hosts& hosts;
  Observer& observer;
  Run run;
  std::string nonce;  // makes the names of staging files unguessable
  Milliseconds began;
  std::unordered_map<std::string, const HostPlan*> host_plans;

  bool undoing = false;
  bool deaf = false;       // to Ctrl-C, while the fleet is being made safe
  bool committed = false;  // to the files of ending()
  bool held = false;
  bool reconfigured = false;
  std::set<std::string> locked;
  std::set<std::string> journals;
  std::set<std::string> touched;  // hosts that were told to stop a daemon or to switch files
  std::set<std::string> stuck;    // hosts on which undoing failed, which their watchdogs will try again
  std::map<std::string, std::string> lost;
  std::map<std::string, std::vector<std::string>> followed;  // by host, files that another host writes for it
  std::set<Task> disturbed;  // daemons that were told to stop, or have seen the new files
  std::set<Task> exposed;    // daemons that have seen the new files
  std::set<Task> started;    // on the way to ending()
  std::set<std::string> drained;
  std::optional<Snapshot> snapshot;  // the last look at the queue before anything was stopped
  Milliseconds snapshot_time{0};
  std::set<std::string> forfeited;      // jobs that the administrator agreed to lose
  std::vector<std::string> casualties;  // jobs that are lost although the run was undone
  Tally failures;                       // of the step under way
  bool cut_short = false;               // Ctrl-C ended a wait of that step

  const Ending& ending() const { return undoing ? plan.old_ending : plan.new_ending; }
  bool head_lost() const { return lost.contains(plan.site.head); }
  bool interrupted() { return !deaf && observer.interrupted(); }

  // An exchange that keeps track of the hosts that are lost.
  std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds limit);
  // The same, and notes the failures. After the commit a lost host is none: it goes on by itself.
  std::vector<Reply> command(const std::vector<Order>& orders, Seconds limit);

  // Calls `look`, ever less often, until it returns nothing or the time is up. Returns what it last did.
  std::string poll(Seconds limit, const std::function<std::string()>& look);

  // Tells a host's watchdog what to do should confc fall silent now.
  std::vector<Op> arm(const std::string& host) const;
  Op debts() const;

 private:
  // By host, the units that start on the way to the old and the new ending.
  std::array<std::unordered_map<std::string, std::vector<std::string>>, 2> starts_;
};

// Slurm's commands take a long list of nodes best in pieces.
std::vector<std::string> in_batches(const std::vector<std::string>& nodes);

}  // namespace confc::rollout
