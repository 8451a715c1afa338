#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "remote/hosts/shell_hosts.h"
#include "rollout/execute/actions.h"
#include "rollout/execute/record.h"

namespace confc::rollout {
namespace {

// Files and the checksums that they should come to have; empty for one that should be gone.
struct Awaited {
  std::string host;
  std::vector<std::string> paths;
  std::vector<std::string> sums;
  bool may_lack = false;  // all but slurm.conf
};

Op lock_op(const Progress& progress) {
  return {Verb::lock,
          {progress.run.id, progress.nonce, std::to_string(remote::heartbeat.count()),
           printable(progress.run.who)}};
}

bool is_lock_refusal(const Order& order, const Reply& reply) {
  return reply.state == Reply::State::failed && order.ops[reply.answers.size() - 1].verb == Verb::lock;
}

class Stager {
 public:
  explicit Stager(Progress& progress) : progress_(progress) {}

  // The hosts of `only_lock` take their locks meanwhile.
  void stage(const std::vector<std::string>& hosts, const std::vector<std::string>& only_lock = {}) {
    std::vector<Order> orders;
    for (const std::string& host : hosts) {
      if (Order order = order_for(host); !order.ops.empty()) orders.push_back(std::move(order));
    }
    for (const std::string& host : only_lock) {
      if (progress_.locked.insert(host).second) orders.push_back({host, {lock_op(progress_)}});
    }
    // Nothing is stopped yet, so a slow upload may take its time.
    const Seconds limit = progress_.plan.barrier * 2;
    const std::vector<Reply> replies = progress_.command(orders, limit);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      for (std::size_t k = 0; k < replies[i].answers.size(); ++k) {
        if (trim(replies[i].answers[k].text).ends_with("shared")) {
          progress_.followed[orders[i].host].push_back(orders[i].ops[k].words.front());
        }
      }
    }
  }

 private:
  Order order_for(const std::string& name) {
    const HostPlan& host = *progress_.host_plans.at(name);
    Order order{name};
    if (progress_.locked.insert(name).second) order.ops.push_back(lock_op(progress_));
    std::ranges::move(staging_ops(host.files), std::back_inserter(order.ops));
    return order;
  }

  Progress& progress_;
};

bool has_arrived(const Awaited& awaited, const Reply& reply) {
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

void await_files(Progress& progress, std::vector<Awaited> waiting, const std::string& complaint) {
  progress.poll(progress.plan.barrier, [&] {
    std::vector<Order> orders;
    for (const Awaited& each : waiting) orders.push_back({each.host, {{Verb::inspect, each.paths}}});
    const std::vector<Reply> replies = progress.exchange(orders, progress.plan.barrier);
    std::vector<Awaited> still;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (!replies[i].connected() || has_arrived(waiting[i], replies[i])) continue;
      names.push_back(waiting[i].host);
      still.push_back(std::move(waiting[i]));
    }
    waiting = std::move(still);
    return names.empty() ? "" : "the files on " + fold_host_set(names);
  });
  for (const Awaited& each : waiting) progress.failures.add(each.host, complaint);
}

// NFS may show a host the old file for some seconds after another has switched it.
void await_shared_files(Progress& progress) {
  std::vector<Awaited> waiting;
  for (const auto& [host, paths] : progress.followed) {
    Awaited awaited{host};
    for (const FileWrite& write : progress.host_plans.at(host)->files.writes) {
      awaited.paths.push_back(write.path);
      awaited.sums.push_back(progress.undoing ? write.old_sum : write.new_sum);
    }
    if (!awaited.paths.empty()) waiting.push_back(std::move(awaited));
  }
  await_files(progress, std::move(waiting),
              "the files that another host switched in their shared folder did not appear");
}

// One order for each host, since a host may have both slurmd and sackd.
std::vector<Order> orders_for(const std::vector<Task>& tasks, Verb verb) {
  std::vector<Order> orders;
  for (const Task& task : tasks) {
    if (orders.empty() || orders.back().host != task.host) orders.push_back({task.host});
    orders.back().ops.push_back({verb, {task.unit}});
  }
  return orders;
}

std::string last_line_with(std::string_view text, std::string_view word) {
  const std::size_t at = text.rfind(word);
  return at == std::string_view::npos ? "" : printable(trim(text.substr(at, text.find('\n', at) - at)));
}

// The cause is often in the error before the fatal line.
std::string last_words(std::string_view log) {
  // What systemd says of an earlier stop ends that daemon's part of the journal.
  if (const std::size_t stop = log.rfind("\nStopped "); stop != std::string_view::npos)
    log.remove_prefix(stop);
  const std::string fatal = last_line_with(log, "fatal: ");
  std::string_view before = log.substr(0, log.rfind("fatal: "));
  if (!fatal.empty()) {
    before = before.substr(0, before.rfind('\n'));
    before.remove_prefix(before.rfind('\n') + 1);
  }
  const std::string error = last_line_with(before, "error: ");
  return error.empty() || fatal.empty() ? error + fatal : error + "; " + fatal;
}

}  // namespace

void take_lock(Progress& progress, const Step& step) {
  const Plan& plan = progress.plan;
  const Op files = record_files(plan, progress.run.id);
  // One controller at a time, so that of two rollouts one wins them all.
  for (const std::string& host : step.hosts()) {
    Order order{host, {lock_op(progress)}};
    if (const auto last = plan.site.last_ids.find(host); last != plan.site.last_ids.end()) {
      order.ops.push_back({Verb::expect_last, {last->second.empty() ? "" : last->second + ".run"}});
    }
    order.ops.push_back(files);
    order.ops.push_back(record_run(progress.run));
    progress.locked.insert(host);
    const Reply reply = progress.exchange({order}, plan.barrier).front();
    if (reply.ok() || reply.state == Reply::State::timed_out) progress.journals.insert(host);
    if (reply.ok()) continue;
    const bool writing = reply.answers.size() + 2 > order.ops.size();
    const std::string_view cause = is_lock_refusal(order, reply) ? "locked by "
                                   : writing                     ? "cannot write the journal: "
                                                                 : "";
    progress.failures.add(host, std::string(cause) + reply.problem);
    return;
  }
}

void stage_files(Progress& progress, const Step& step) {
  Stager stager(progress);
  std::vector<std::string> rest = step.hosts();
  // The controller goes first, so that it is the one that writes a folder which it shares with others.
  std::erase(rest, progress.plan.site.head);
  stager.stage({progress.plan.site.head}, rest);
  if (!progress.failures.empty()) return;
  stager.stage(rest);
  // A host that may only read a shared folder can have looked before the one that writes it had begun.
  const auto cannot_write = [](const auto& failure) {
    return failure.first.find(".confc-") != std::string::npos && !icontains(failure.first, "space");
  };
  if (!progress.failures.empty() && std::ranges::all_of(progress.failures.hosts, cannot_write)) {
    stager.stage(std::exchange(progress.failures, {}).names());
  }
}

void stop_daemons(Progress& progress, const Step& step) {
  progress.disturbed.insert(step.tasks.begin(), step.tasks.end());
  std::vector<Order> orders = orders_for(step.tasks, Verb::stop);
  for (Order& order : orders) {
    progress.touched.insert(order.host);
    const std::vector<Op> arm = progress.arm(order.host);
    order.ops.insert(order.ops.begin(), arm.begin(), arm.end());
  }
  progress.command(orders, progress.plan.barrier);
}

void switch_files(Progress& progress, const Step& step) {
  std::vector<Order> orders;
  for (const std::string& host : step.hosts()) {
    orders.push_back({host, {{progress.undoing ? Verb::restore : Verb::switch_files}}});
    if (!progress.undoing) progress.touched.insert(host);
  }
  progress.command(orders, progress.plan.barrier);
  if (progress.failures.empty() || progress.undoing) await_shared_files(progress);
}

void commit(Progress& progress, const Step& step) {
  progress.committed = true;
  std::vector<Order> orders;
  for (const std::string& host : step.hosts()) {
    if (!progress.stuck.contains(host)) orders.push_back({host, progress.arm(host)});
    if (!progress.undoing) progress.touched.insert(host);
  }
  // Until every host has answered, nothing has run on the new files, and going back is still safe.
  progress.committed = false;
  progress.command(orders, progress.plan.barrier);
  progress.committed = progress.undoing || progress.failures.empty();
}

void start_daemons(Progress& progress, const Step& step) {
  progress.started.insert(step.tasks.begin(), step.tasks.end());
  if (!progress.undoing) {
    progress.exposed.insert(step.tasks.begin(), step.tasks.end());
    progress.disturbed.insert(step.tasks.begin(), step.tasks.end());
  }
  progress.command(orders_for(step.tasks, Verb::start), progress.plan.barrier);
  const std::vector<std::string> failed = progress.failures.names();
  std::vector<Task> dead = step.tasks;
  std::erase_if(dead, [&](const Task& task) { return !std::ranges::binary_search(failed, task.host); });
  if (progress.plan.intent.options.ask_slurm) explain_dead(progress, dead);
}

void check_served(Progress& progress, const Step& step) {
  std::vector<Awaited> waiting;
  for (const std::string& host : step.hosts()) {
    Awaited& awaited = waiting.emplace_back(Awaited{.host = host, .may_lack = true});
    for (const auto& [name, sum] : progress.ending().served_sums) {
      awaited.paths.push_back(join_path(progress.host_plans.at(host)->cache_dir, name));
      awaited.sums.push_back(sum);
    }
  }
  await_files(progress, std::move(waiting), "it did not take the files from the controller");
}

void explain_dead(Progress& progress, const std::vector<Task>& daemons) {
  const auto age = std::chrono::ceil<Seconds>(progress.hosts.now() - progress.began);
  std::vector<Order> orders;
  std::vector<std::string> units;
  for (const Task& task : daemons) {
    if (!orders.empty() && orders.back().host == task.host) continue;
    const HostPlan& host = *progress.host_plans.at(task.host);
    // Beside --since, an older journalctl's --lines gives the first lines and not the last.
    Order order{task.host,
                {attempt({"sh", "-c", "journalctl \"$@\" | tail -n 60", "sh", "--unit=" + task.unit,
                          fmt::format("--since=-{}s", age.count() + 1), "--output=cat"})}};
    std::string log = progress.ending().log_files[task.unit == host.units[slurmctld] ? 0 : 1];
    if (const auto at = log.find("%h"); at != std::string::npos) log.replace(at, 2, host.name);
    if (const auto at = log.find("%n"); at != std::string::npos && !host.nodes.empty())
      log.replace(at, 2, host.nodes[0]);
    if (!log.empty()) order.ops.push_back(attempt({"tail", "-n", "5", "--", log}));
    orders.push_back(std::move(order));
    units.push_back(task.unit);
  }
  const std::vector<Reply> replies = progress.exchange(orders, Seconds{10});
  for (std::size_t i = 0; i < orders.size(); ++i) {
    std::string words;
    for (const Answer& answer : replies[i].answers) {
      const std::string found = last_words(answer.text);
      if (words.empty() || (!icontains(words, "fatal: ") && icontains(found, "fatal: "))) words = found;
    }
    if (icontains(words, "fatal: ")) {
      // Beside the cause, systemctl's advice to look for it is noise.
      progress.failures.remove(orders[i].host);
    } else {
      // Slurm 22.05 drops most of what it writes to systemd's journal.
      words = fmt::format("no fatal line was logged{}{}",
                          orders[i].ops.size() == 1 ? " (a log file in slurm.conf would keep it)" : "",
                          words.empty() ? "" : "; the last " + words);
    }
    progress.failures.add(orders[i].host, fmt::format("{} is not running: {}", units[i], words));
  }
}

}  // namespace confc::rollout
