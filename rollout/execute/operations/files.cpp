#include <algorithm>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/execute/operations/lock.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// Files and the checksums that they should come to have; empty for one that should be gone.
struct AwaitedFiles {
  std::string host;
  std::vector<std::string> paths;
  std::vector<std::string> sums;
  bool may_lack = false;  // all but slurm.conf
};

// The hosts of `only_lock` take their locks meanwhile.
void stage_on(Execution& run, const StageFiles& stage, const std::vector<std::string>& hosts,
              const std::vector<std::string>& only_lock = {}) {
  std::vector<Order> orders;
  const auto add = [&](const std::string& host, bool stages) {
    Order order{host};
    if (run.state(host) == HostState::untouched) order.ops.push_back(lock_op(run));
    run.note(host, HostEvent::lock);
    if (const auto work = stage.work->find(host); stages && work != stage.work->end()) {
      std::ranges::move(staging_ops(work->second), std::back_inserter(order.ops));
      run.note(host, HostEvent::stage);
    }
    if (!order.ops.empty()) orders.push_back(std::move(order));
  };
  for (const std::string& host : hosts) add(host, true);
  for (const std::string& host : only_lock) add(host, false);
  // Nothing is stopped yet, so a slow upload may take its time.
  const std::vector<Reply> replies = run.command(orders, run.plan.barrier * 2);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const auto is_shared = [](const Answer& answer) { return trim(answer.text).ends_with("shared"); };
    if (std::ranges::any_of(replies[i].answers, is_shared)) run.followers.insert(orders[i].host);
  }
}

bool has_arrived(const AwaitedFiles& awaited, const Reply& reply) {
  const auto sums =
      reply.ok() ? remote::parse_checksums(reply.answers[0].text, awaited.paths.size()) : std::nullopt;
  if (!sums) return false;
  for (std::size_t i = 0; i < sums->size(); ++i) {
    const bool excused =
        awaited.may_lack && (*sums)[i].empty() && file_name_of(awaited.paths[i]) != "slurm.conf";
    if ((*sums)[i] != awaited.sums[i] && !excused) return false;
  }
  return true;
}

void await_files(Execution& run, std::vector<AwaitedFiles> waiting, const std::string& complaint) {
  run.poll(run.plan.barrier, [&] {
    std::vector<Order> orders;
    for (const AwaitedFiles& each : waiting) orders.push_back({each.host, {{Verb::inspect, each.paths}}});
    const std::vector<Reply> replies = run.exchange(orders, run.plan.barrier);
    std::vector<AwaitedFiles> still;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      const bool arrived = has_arrived(waiting[i], replies[i]);
      if (arrived) run.bystanders.vouch(run.role(waiting[i].host));
      if (arrived || !replies[i].connected()) continue;
      names.push_back(waiting[i].host);
      still.push_back(std::move(waiting[i]));
    }
    waiting = std::move(still);
    return names.empty() ? "" : "the files on " + fold_host_set(names);
  });
  for (const AwaitedFiles& each : waiting) run.failures.add(each.host, complaint);
}

// NFS may show a host the old file for some seconds after another has switched it.
void await_shared_files(Execution& run, Tasks tasks, const WorkByHost& work, std::string FileWrite::* sum) {
  std::vector<AwaitedFiles> waiting;
  for (const auto& [host, unit] : tasks) {
    if (!run.followers.contains(host)) continue;
    AwaitedFiles awaited{host};
    for (const FileWrite& write : work->at(host).writes) {
      awaited.paths.push_back(write.path);
      awaited.sums.push_back(write.*sum);
    }
    if (!awaited.paths.empty()) waiting.push_back(std::move(awaited));
  }
  await_files(run, std::move(waiting),
              "the files that another host switched in their shared folder did not appear");
}

std::vector<Order> same_order_for(Tasks tasks, Verb verb) {
  std::vector<Order> orders;
  for (const Task& task : tasks) orders.push_back({task.host, {{verb}}});
  return orders;
}

}  // namespace

Problems perform(Execution& run, const StageFiles& stage, Tasks tasks) {
  std::vector<std::string> rest;
  for (const Task& task : tasks) rest.push_back(task.host);
  // The controller goes first, so that it is the one that writes a folder which it shares with others.
  std::erase(rest, run.head());
  stage_on(run, stage, {run.head()}, rest);
  if (!run.can_bear_failures()) return {};
  // For the same reason, the hosts of one wave go before those of the next.
  std::map<std::size_t, std::vector<std::string>> waves;
  const std::vector<std::string> failed = run.failures.names();
  for (const std::string& host : rest) {
    if (!std::ranges::binary_search(failed, host)) waves[run.role(host).wave].push_back(host);
  }
  for (const auto& [wave, hosts] : waves) stage_on(run, stage, hosts);
  // A host that may only read a shared folder can have looked before the one that writes it had begun.
  const auto cannot_write = [](const auto& failure) {
    return failure.first.find(".confc-") != std::string::npos && !icontains(failure.first, "space");
  };
  if (!run.failures.empty() && std::ranges::all_of(run.failures.hosts, cannot_write))
    stage_on(run, stage, std::exchange(run.failures, {}).names());
  return {};
}

Problems perform(Execution& run, const SwitchFiles& switching, Tasks tasks) {
  for (const Task& task : tasks) run.note(task.host, HostEvent::change);
  run.command(same_order_for(tasks, Verb::switch_files), run.plan.barrier);
  if (run.can_bear_failures()) await_shared_files(run, tasks, switching.work, &FileWrite::new_sum);
  return {};
}

Problems perform(Execution& run, const RestoreFiles& restore, Tasks tasks) {
  run.command(same_order_for(tasks, Verb::restore), run.plan.barrier);
  for (const Task& task : tasks) run.note(task.host, HostEvent::restore);
  await_shared_files(run, tasks, restore.work, &FileWrite::old_sum);
  return {};
}

Problems perform(Execution& run, const Commit& /*commit*/, Tasks tasks) {
  std::vector<Order> orders;
  for (const Task& task : tasks) {
    orders.push_back({task.host, run.arm(task.host, true)});
    if (run.course != Course::back) run.note(task.host, HostEvent::change);
  }
  run.command(orders, run.plan.barrier);
  // Until every host has answered, nothing has run on the new files, and going back is still safe.
  if (run.course == Course::back || !run.can_bear_failures()) return {};
  run.committed = true;
  const std::vector<std::string> failed = run.failures.names();
  for (const Task& task : tasks) {
    if (!std::ranges::binary_search(failed, task.host)) run.note(task.host, HostEvent::commit);
  }
  return {};
}

Problems perform(Execution& run, const CheckServed& check, Tasks tasks) {
  std::vector<AwaitedFiles> waiting;
  for (const Task& task : tasks) {
    AwaitedFiles& awaited = waiting.emplace_back(AwaitedFiles{.host = task.host, .may_lack = true});
    for (const auto& [name, sum] : check.sums) {
      awaited.paths.push_back(join_path(check.folders.at(task.host), name));
      awaited.sums.push_back(sum);
    }
  }
  await_files(run, std::move(waiting), "it did not take the files from the controller");
  return {};
}

}  // namespace confc::rollout
