#include "compiler/source/text.h"
#include "rollout/execute/operations/liveness.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {

Problems perform(Execution& run, const AwaitSlurmdbd& await, Tasks tasks) {
  // With nobody to ask it, it has at least that long to die of its file.
  if (!await.asks || tasks.size() > 1) run.hosts.pause(Seconds{2});
  std::string silence;
  const std::string awaited = run.poll(run.plan.barrier, [&]() -> std::string {
    const std::vector<Task> dead = liveness_of(run, {tasks.begin(), tasks.end()}).dead;
    explain_dead(run, dead, {.slurmd = await.log_file});
    if (!dead.empty() || !await.asks || run.head_lost()) return {};
    // It listens only once it has the database, and every database has the TRES cpu.
    const Reply reply = run.ask_head(
        {attempt({"timeout", "10", "sacctmgr", "--noheader", "--parsable2", "show", "tres", "format=type"})});
    if (reply.ok() && reply.answers[0].status == 0 && icontains(reply.answers[0].text, "cpu\n")) return {};
    silence = reply.ok() ? gist(reply.answers[0]) : reply.problem;
    return "slurmdbd to answer";
  });
  if (!awaited.empty() && !run.interrupted()) {
    run.failures.add(
        tasks.front().host,
        "slurmdbd runs but does not answer, as when the database refuses its password: " + silence);
  }
  return {};
}

}  // namespace confc::rollout
