#include "rollout/execute/operations/questions.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/accounts/command.h"

namespace confc::rollout {

bool controller_answers(Execution& run) {
  const Reply ping = run.ask_head({ping_op()});
  const bool answers = ping.ok() && !live::read_ping(ping.answers[0].text).empty();
  if (answers && run.committed) run.slurm.served_new_files = true;
  return answers;
}

Result<Snapshot> look(Execution& run, Query query) {
  auto live = read_slurm(run.hosts, run.head(), query, run.plan.barrier);
  if (!live) {
    // This finds out whether the connection is gone.
    run.ask_head({});
    return live;
  }
  for (const auto& [name, node] : live->nodes) {
    if (drained_by_hand(node)) {
      run.slurm.drained_by_others[name] = node.reason;
    } else if (!node.state.drain) {
      run.slurm.drained_by_others.erase(name);
    }
  }
  return live;
}

Result<Snapshot> look_patiently(Execution& run, Query query) {
  Result<Snapshot> live;
  run.poll(std::min(run.plan.patience, Seconds{30}), [&]() -> std::string {
    live = look(run, query);
    return live || run.head_lost() ? "" : "the controller";
  });
  if (!live) return fail("the controller does not answer: " + live.error().cause);
  return live;
}

Op scontrol_update(std::string subject, std::string_view state) {
  return {Verb::run, {"scontrol", "update", std::move(subject), fmt::format("State={}", state)}};
}

std::vector<std::string> in_batches(const std::vector<std::string>& nodes) {
  constexpr std::size_t batch_size = 1000;
  std::vector<std::string> batches;
  for (const auto batch : in_lists(nodes, batch_size))
    batches.push_back(fold_host_set({batch.begin(), batch.end()}));
  return batches;
}

std::string name_jobs(std::span<const JobRisk> risks) {
  std::vector<std::string> names;
  for (const JobRisk& risk : risks.first(std::min<std::size_t>(risks.size(), 5)))
    names.push_back(printable(fmt::format("{} ({}, {})", risk.job.shown_id, risk.job.user, risk.job.name)));
  return fmt::format("{}: {}{}", counted(risks.size(), "job"), join(names, ", "),
                     risks.size() > names.size() ? ", ..." : "");
}

}  // namespace confc::rollout
