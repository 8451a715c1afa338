#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rollout/plan/operations.h"

// The shape of a rollout: waves of steps, each with the checks that end it and the actions that undo it.
namespace confc::rollout {

// The order in which a wave is undone. It is not the reverse of doing: daemons always stop with the backup
// controllers first, so that none takes over, and start with the controller in charge.
enum class Turn {
  clear_the_way,  // a failure here calls the undoing off
  stop_backups,
  stop_controller,
  stop_nodes,
  stop_slurmdbd,
  restore,
  commit,
  start_slurmdbd,
  await_slurmdbd,
  start_controller,
  await_controller,
  start_nodes,
  start_backups,
  serve,
  check_served,
  check_health,
  restore_accounts,
  reopen,
};

// An operation on some hosts. It is a barrier: it ends on all of them before the next begins.
struct Action {
  Operation operation;
  std::string label;
  std::vector<Task> tasks;
  Turn turn = Turn::reopen;  // of an inverse

  std::string_view name() const;
  bool uses_slurm() const;
  std::vector<std::string> hosts() const;
  template <typename Kind>
  bool is() const {
    return std::holds_alternative<Kind>(operation);
  }
};

struct Step {
  Action action;
  std::vector<Action> checks;
  std::vector<Action> inverse;  // owed from the moment that the action begins
};

struct Wave {
  std::vector<Step> steps;
  bool final = false;  // the change stands by now, so a failure is reported and undoes nothing
};

// Every action and check, in order.
std::vector<const Action*> actions_of(std::span<const Wave> waves);

// What undoes the first `begun` steps: wave by wave from the last, each in the order of Turn.
std::vector<Action> undoing_of(std::span<const Wave> waves, std::size_t begun);

// What the hosts' watchdogs must do in place of some actions, should confc fall silent.
struct Recovery {
  std::map<std::string, std::vector<std::string>> units;  // by host, those to have running
  std::vector<std::string> commands;                      // for the controller's shell
};

Recovery recovery_of(std::span<const Action* const> actions);
std::string reopening_command(const std::string& partition, std::string_view state);

}  // namespace confc::rollout
