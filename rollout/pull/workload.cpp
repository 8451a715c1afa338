#include "rollout/pull/workload.h"

#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// slurmdbd may take minutes over a million jobs.
constexpr Seconds history_limit{1800};

// Each column that may hold a | stands between two that show where it ends.
constexpr std::string_view history_columns =
    "JobID,JobName,Submit,Eligible,Start,End,Elapsed,State,User,Account,QOS,Partition,Reservation,Timelimit,"
    "NNodes,Constraints,ReqTRES,AllocTRES";

// What the command prints from its header on. Warnings may stand before that.
Result<std::string> table_from(Hosts& hosts, const std::string& host, std::vector<std::string> words,
                               std::string_view header) {
  const std::string program = words.front();
  words.insert(words.begin(), {"env", "SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0"});
  Reply reply = hosts.ask(host, {remote::attempt(std::move(words))}, history_limit);
  if (!reply.ok()) return fail(fmt::format("`{}` gave no answer: {}", program, reply.problem));
  Answer& answer = reply.answers[0];
  const std::size_t begin = answer.text.find(header);
  if (answer.status != 0 || begin == std::string::npos)
    return fail(fmt::format("`{}` failed: {}", program, gist(answer)));
  answer.text.erase(0, begin);
  return std::move(answer.text);
}

}  // namespace

void collect_history(Hosts& hosts, const Site& site, Seconds length, PulledCluster& cluster) {
  const auto add = [&](std::string_view name, std::string bytes, unsigned mode = 0600) {
    cluster.files.push_back({std::string(name), std::move(bytes), {}, {.mode = mode}});
  };
  const std::string since = fmt::format("now-{}seconds", length.count());
  auto jobs = table_from(hosts, site.head,
                         {"sacct", "--allusers", "--allocations", "--parsable2", "--starttime=" + since,
                          "--format=" + std::string(history_columns)},
                         "JobID|");
  if (!jobs) return cluster.failures.push_back("the jobs' history cannot be read: " + jobs.error().cause);
  add(std::string(history_folder) + ".gitignore", "*\n", 0644);
  add(history_jobs_file, std::move(*jobs));
  auto events = table_from(hosts, site.head,
                           {"sacctmgr", "--parsable2", "show", "event", "Event=Node", "Start=" + since,
                            "format=NodeName,Start,End,State,Reason"},
                           "NodeName|");
  if (!events) return cluster.failures.push_back("the nodes' events cannot be read: " + events.error().cause);
  add(history_events_file, std::move(*events));
}

}  // namespace confc::rollout
