#include "rollout/execute/operations/launch.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

constexpr std::string_view launch_mark = "confc: launched";
constexpr std::string_view task_script =
    R"(for check; do sh -c "$check" || { echo "the check \`$check\` ended with status $?"; exit 1; }; done; )"
    R"(echo confc: launched)";
// Of `timeout`, and of a shell that finds no such program.
constexpr int timed_out_status = 124;
constexpr int killed_status = 137;
constexpr int not_found_status = 127;

// "gpu:a100:4(S:0-1),gpu:t4:1,shard:8"
std::uint64_t gpus_in(std::string_view gres) {
  std::uint64_t count = 0;
  for (const std::string_view item : split(gres)) {
    if (item.starts_with("gpu:"))
      count += parse_decimal(split(item.substr(0, item.find('(')), ":").back()).value_or(0);
  }
  return count;
}

}  // namespace

std::optional<Launch> launch_on(const ProofNode& node, const LiveNode* live, const Prove& proof) {
  if (live == nullptr || live->down() || live->powered_down() || live->state.rebooting ||
      !live->responding() || (live->state.drain && !drained_by_us(*live)))
    return std::nullopt;
  const Launch launch{.node = &node, .idle = !live->state.busy, .gpus = gpus_in(live->gres)};
  // A job that does not fit might preempt another.
  const bool has_room = !live->state.drain && (launch.idle || (!live->state.full && !proof.preempts));
  return has_room ? launch : without_room(launch);
}

std::optional<Launch> without_room(Launch launch) {
  if (launch.way != Way::own_job) return std::nullopt;
  launch.way = launch.idle || launch.node->may_intrude ? Way::unassigned : Way::guest_step;
  return launch;
}

Op launch_op(const Launch& launch, std::span<const std::string> checks, bool reserved, Seconds limit) {
  // On SIGTERM srun gives its job back.
  std::vector<std::string> words{"timeout", "-k", "3", std::to_string(limit.count())};
  const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  if (launch.way == Way::guest_step) add({"runuser", "-u", launch.user, "--"});
  add({"srun", "--nodelist=" + launch.node->name, "--nodes=1", "--ntasks=1", "--chdir=/",
       fmt::format("--job-name={}", proof_job)});
  if (launch.way == Way::guest_step) {
    add({"--jobid=" + launch.job, "--overlap", "--immediate=5", "--cpus-per-task=1", "--gres=none"});
    checks = {};
  } else if (!launch.partition.empty()) {
    add({"--partition=" + launch.partition});
  }
  if (launch.way == Way::unassigned) add({"--no-allocate"});
  if (launch.way == Way::own_job) {
    // With SchedulerParameters=defer, no job starts at once.
    add({launch.idle ? "--immediate=5" : "--immediate", fmt::format("--time={}", limit.count() / 60 + 1)});
    if (reserved) add({fmt::format("--reservation={}", hold_reservation)});
    if (launch.idle && launch.gpus != 0) add({fmt::format("--gres=gpu:{}", launch.gpus)});
  }
  add({"/bin/sh", "-c", std::string(task_script), "sh"});
  words.insert(words.end(), checks.begin(), checks.end());
  return attempt(std::move(words));
}

Op end_scripts_op(std::span<const std::string> jobs) {
  constexpr const char* script = R"sh(
for file in $(grep -lszxE "SLURM_JOB_ID=($1)" /proc/[0-9]*/environ); do
  pid=${file#/proc/}
  grep -qszx 'SLURM_SCRIPT_CONTEXT=.*log_slurm.*d' "$file" && kill -s KILL "${pid%/*}"
done)sh";
  // Slurm gives a task without a job one of its highest ids.
  return attempt({"sh", "-c", script, "sh", join(jobs, "|") + (jobs.empty() ? "" : "|") + "42949[0-9]{5}"});
}

Launched read_launch(const Answer& answer, const Prove& proof) {
  const auto says = [&](std::string_view words) { return icontains(answer.text, words); };
  // SrunProlog runs beside the task, which may end well before srun aborts the step.
  if (says("srun prolog failed")) return Launched::no;
  if (answer.status == 0 && says(launch_mark)) return Launched::yes;
  if (answer.status == not_found_status && !says("srun: error") && says("srun")) return Launched::no_srun;
  // That is how a queue at MaxJobCount answers.
  if (proof.holds_fewer_jobs && (says("temporarily unavailable") || says("temporarily unable")))
    return Launched::no;
  if (says("prolog") || says("revoked") || says("the check `")) return Launched::no;
  constexpr std::array<std::string_view, 5> refusals{"Unable to allocate resources", "Unable to create step",
                                                     "Unable to confirm allocation", "has expired",
                                                     "allocation failure"};
  return std::ranges::any_of(refusals, says) ? Launched::no_room : Launched::no;
}

bool has_hung(const Answer& answer) {
  return answer.status == timed_out_status || answer.status == killed_status;
}

std::string why_not_launched(const Answer& answer, Seconds limit) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(answer.text, "\n")) {
    // These only follow from the cause, or say how the task was started.
    constexpr std::array<std::string_view, 7> noise{"got SIGCONT",
                                                    "Killed",
                                                    "do not allocate",
                                                    "Job step aborted",
                                                    "Application launch failed",
                                                    "task 0: Exited with",
                                                    "Terminating StepId"};
    if (std::ranges::none_of(noise, [&](std::string_view words) { return icontains(line, words); }))
      lines.emplace_back(line);
  }
  if (has_hung(answer))
    lines.push_back(fmt::format("it had not ended after {} s; --timeout waits longer", limit.count()));
  return without_secrets(gist({answer.status, join(lines, "\n")}));
}

}  // namespace confc::rollout
