#pragma once

#include <ctime>
#include <string>
#include <vector>

#include "rollout/journal/run.h"
#include "rollout/plan/plan.h"
#include "rollout/terms.h"

namespace confc::rollout {

// Follows a rollout, and may ask for it to be undone.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void began(const Action& action, bool undoing) = 0;
  virtual void ended(const std::vector<std::string>& problems, Milliseconds time) = 0;
  virtual void waiting(const std::string& what) = 0;
  virtual bool interrupted() = 0;
};

struct Operator {
  std::string who;
  std::time_t time = 0;
};

struct Outcome {
  std::string run_id;
  // Never `running`. With `needs_person`, `unsettled` names every host that may not be as `on_new_files`
  // says.
  Run::Status status = Run::Status::unchanged;
  bool on_new_files = false;
  bool can_go_back = false;           // the journal has other files from before this run
  std::vector<std::string> problems;  // why the change did not go through
  std::vector<std::string> warnings;
  Tally unsettled;
  std::vector<std::string> accounts_in_doubt;  // likewise the entries and reservations
  Tally left_behind;                           // hosts without which the run went on; they are drained
  std::vector<std::string> proven_on;
  bool reopened = false;   // nothing that the run closed is still closed
  bool overtaken = false;  // by another run; a reservation keeps the drain for a new plan
  Milliseconds controller_down{0};
};

// Runs a plan that has waves and was not refused.
Outcome execute(const Plan& plan, Hosts& hosts, Observer& observer, const Operator& who);

}  // namespace confc::rollout
