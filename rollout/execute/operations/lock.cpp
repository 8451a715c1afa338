#include "rollout/execute/operations/lock.h"

#include "compiler/source/text.h"
#include "remote/hosts/shell_hosts.h"
#include "rollout/execute/perform.h"
#include "rollout/execute/record.h"

namespace confc::rollout {

Op lock_op(const Execution& run) {
  return {Verb::lock,
          {run.run.id, run.nonce, std::to_string(remote::heartbeat.count()), printable(run.run.who)}};
}

Problems perform(Execution& run, const TakeLock& lock, Tasks tasks) {
  const Op files = record_files(run.plan, run.run.id);
  // One controller at a time, so that of two rollouts one wins them all.
  for (const Task& task : tasks) {
    Order order{task.host, {lock_op(run)}};
    if (const auto last = lock.last_runs.find(task.host); last != lock.last_runs.end())
      order.ops.push_back({Verb::expect_last, {last->second.empty() ? "" : last->second + ".run"}});
    order.ops.push_back(files);
    order.ops.push_back(record_run(run.run));
    run.note(task.host, HostEvent::lock);
    const Reply reply = run.exchange({order}, run.plan.barrier).front();
    if (reply.ok() || reply.state == Reply::State::timed_out) run.journals.insert(task.host);
    if (reply.ok()) continue;
    const Verb failed =
        reply.state == Reply::State::failed ? order.ops[reply.answers.size() - 1].verb : Verb::run;
    const std::string_view cause = failed == Verb::lock     ? "locked by "
                                   : failed == Verb::record ? "cannot write the journal: "
                                                            : "";
    run.failures.add(task.host, std::string(cause) + reply.problem);
    break;
  }
  return {};
}

}  // namespace confc::rollout
