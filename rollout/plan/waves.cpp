#include "rollout/plan/waves.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "remote/hosts/protocol.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

// Inverses of one turn are the same operation, perhaps on other hosts.
void merge_into(std::map<Turn, Action>& turns, std::set<Turn>& merged, const Action& inverse) {
  const auto [entry, fresh] = turns.try_emplace(inverse.turn, inverse);
  std::vector<Task>& tasks = entry->second.tasks;
  if (fresh || tasks == inverse.tasks) return;
  tasks.insert(tasks.end(), inverse.tasks.begin(), inverse.tasks.end());
  merged.insert(inverse.turn);
}

void remove_repeats(std::vector<Task>& tasks) {
  std::ranges::sort(tasks);
  tasks.erase(std::unique(tasks.begin(), tasks.end()), tasks.end());
}

void add_reopening(const ReleaseHolds& release, std::vector<std::string>& commands) {
  for (const auto& [name, state] : release.partitions) commands.push_back(reopening_command(name, state));
  if (!release.nodes.empty()) {
    commands.push_back(fmt::format("undrain {} {}", remote::shell_word(fold_host_set(release.nodes)),
                                   remote::shell_word(drain_reason)));
  }
  if (release.drain_under_way) {
    for (const auto& [name, state] : *release.drain_under_way)
      commands.push_back(reopening_command(name, state));
  } else {
    commands.push_back(fmt::format("control delete ReservationName={}", drain_reservation));
  }
  commands.push_back(fmt::format("timeout 60 scancel --user=root --name={}", proof_job));
  commands.push_back(fmt::format("control delete ReservationName={}", hold_reservation));
}

}  // namespace

std::string_view Action::name() const {
  return std::visit([](const auto& kind) { return kind.name; }, operation);
}

bool Action::uses_slurm() const {
  return std::visit([](const auto& kind) { return kind.uses_slurm; }, operation);
}

std::vector<std::string> Action::hosts() const {
  std::vector<std::string> names;
  for (const Task& task : tasks) {
    if (names.empty() || names.back() != task.host) names.push_back(task.host);
  }
  return names;
}

std::vector<const Action*> actions_of(std::span<const Wave> waves) {
  std::vector<const Action*> actions;
  for (const Wave& wave : waves) {
    for (const Step& step : wave.steps) {
      actions.push_back(&step.action);
      for (const Action& check : step.checks) actions.push_back(&check);
    }
  }
  return actions;
}

std::vector<Action> undoing_of(std::span<const Wave> waves, std::size_t begun) {
  std::vector<Action> actions;
  for (const Wave& wave : waves) {
    std::map<Turn, Action> turns;
    std::set<Turn> merged;
    for (const Step& step : std::span(wave.steps).first(std::min(begun, wave.steps.size()))) {
      for (const Action& inverse : step.inverse) merge_into(turns, merged, inverse);
      --begun;
    }
    for (const Turn turn : merged) remove_repeats(turns.at(turn).tasks);
    auto place = actions.begin();
    for (auto& [turn, action] : turns) place = actions.insert(place, std::move(action)) + 1;
  }
  return actions;
}

std::string reopening_command(const std::string& partition, std::string_view state) {
  return fmt::format("control update {} {}", remote::shell_word("PartitionName=" + partition),
                     remote::shell_word(fmt::format("State={}", state)));
}

Recovery recovery_of(std::span<const Action* const> actions) {
  Recovery recovery;
  for (const Action* action : actions) {
    if (action->is<StartDaemons>()) {
      for (const Task& task : action->tasks) recovery.units[task.host].push_back(task.unit);
    } else if (action->is<Reconfigure>()) {
      recovery.commands.emplace_back("control reconfigure");
    } else if (const auto* await = std::get_if<AwaitController>(&action->operation)) {
      if (!await->takeover.empty()) recovery.commands.push_back("control takeover " + await->takeover);
    } else if (const auto* release = std::get_if<ReleaseHolds>(&action->operation)) {
      add_reopening(*release, recovery.commands);
    }
  }
  if (!recovery.commands.empty()) recovery.commands.insert(recovery.commands.begin(), "await_controller");
  return recovery;
}

}  // namespace confc::rollout
