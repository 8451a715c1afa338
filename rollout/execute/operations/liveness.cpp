#include "rollout/execute/operations/liveness.h"

#include <utility>

#include <fmt/format.h>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// `systemctl is-active` would not do: it calls a daemon that crashes again and again under Restart=
// "activating", and in systemd 219 a dead one "unknown" unless its unit is enabled.
bool shows_dead(std::string_view properties) {
  return icontains(properties, "=failed") || icontains(properties, "=inactive") ||
         icontains(properties, "=auto-restart");
}

std::string last_line_with(std::string_view text, std::string_view word) {
  const std::size_t at = text.rfind(word);
  if (at == std::string_view::npos) return {};
  // Slurm quotes a line that it cannot parse.
  return printable(without_secrets(trim(text.substr(at, text.find('\n', at) - at))));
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

Liveness liveness_of(Execution& run, const std::set<Task>& daemons) {
  std::vector<Order> orders;
  for (const Task& task : daemons) {
    if (orders.empty() || orders.back().host != task.host) orders.push_back({task.host});
    orders.back().ops.push_back(attempt({"systemctl", "show", "-p", "ActiveState,SubState", task.unit}));
  }
  const std::vector<Reply> replies = run.exchange(orders, run.plan.barrier);
  Liveness liveness;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    // A lost host is reported as such.
    bool known = replies[i].state != Reply::State::timed_out;
    for (std::size_t k = 0; k < replies[i].answers.size(); ++k) {
      const std::string& text = replies[i].answers[k].text;
      if (shows_dead(text)) liveness.dead.push_back({orders[i].host, orders[i].ops[k].words.back()});
      known = known && icontains(text, "ActiveState=") && icontains(text, "SubState=");
    }
    if (!known) liveness.unknown.push_back(orders[i].host);
  }
  return liveness;
}

void explain_dead(Execution& run, const std::vector<Task>& daemons, const LogFiles& logs) {
  const auto age = std::chrono::ceil<Seconds>(run.hosts.now() - run.began);
  std::vector<Order> orders;
  std::vector<std::string> units;
  for (const Task& task : daemons) {
    if (!orders.empty() && orders.back().host == task.host) continue;
    const HostPlan& host = run.role(task.host);
    // Beside --since, an older journalctl's --lines gives the first lines and not the last.
    Order order{task.host,
                {attempt({"sh", "-c", "journalctl \"$@\" | tail -n 60", "sh", "--unit=" + task.unit,
                          fmt::format("--since=-{}s", age.count() + 1), "--output=cat"})}};
    std::string log = task == host.task(slurmctld) ? logs.slurmctld : logs.slurmd;
    if (const auto at = log.find("%h"); at != std::string::npos) log.replace(at, 2, host.name);
    if (const auto at = log.find("%n"); at != std::string::npos && !host.nodes.empty())
      log.replace(at, 2, host.nodes[0]);
    if (!log.empty()) order.ops.push_back(attempt({"tail", "-n", "5", "--", log}));
    orders.push_back(std::move(order));
    units.push_back(task.unit);
  }
  const std::vector<Reply> replies = run.exchange(orders, Seconds{10});
  for (std::size_t i = 0; i < orders.size(); ++i) {
    std::string words;
    for (const Answer& answer : replies[i].answers) {
      const std::string found = last_words(answer.text);
      if (words.empty() || (!icontains(words, "fatal: ") && icontains(found, "fatal: "))) words = found;
    }
    if (icontains(words, "fatal: ")) {
      // Beside the cause, systemctl's advice to look for it is noise.
      run.failures.remove(orders[i].host);
    } else {
      // Slurm 22.05 drops most of what it writes to systemd's journal.
      words = fmt::format("no fatal line was logged{}{}",
                          orders[i].ops.size() == 1 ? " (a log file in slurm.conf would keep it)" : "",
                          words.empty() ? "" : "; the last " + words);
    }
    run.failures.add(orders[i].host, fmt::format("{} is not running: {}", units[i], words));
  }
}

}  // namespace confc::rollout
