#include "rollout/observe/query.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// Without --states it lists the jobs that wait or run. Without --local it may list a whole federation's.
Op squeue(std::initializer_list<std::string> options) {
  Op op{.words = {"squeue", "--local", "--all"}};
  op.words.insert(op.words.end(), options);
  return op;
}

std::vector<Op> query_ops(Query query, const std::string& mark) {
  std::vector<Op> ops{{.words = {"scontrol", "--all", "--details", "--oneliner", "show", "nodes"}}};
  if (query == Query::nodes) return ops;
  ops.push_back({.words = {"scontrol", "--all", "--oneliner", "show", "partitions"}});
  ops.push_back({.words = {"scontrol", "--oneliner", "show", "reservations"}});
  if (query == Query::layout) return ops;
  ops.push_back({.words = {"scontrol", "show", "config"}});
  ops.push_back(squeue({"--states=all", live::job_format(mark)}));
  // --states=PENDING would leave out the jobs that are held after a requeue.
  if (query == Query::everything) ops.push_back(squeue({"--noconvert", live::request_format(mark)}));
  return ops;
}

// Before 22.05, --states=all leaves out a job that is stopped, signalled, resized or held after a requeue.
Result<void> add_omitted_jobs(Hosts& hosts, const std::string& host, const std::string& mark, Seconds limit,
                              Snapshot& snapshot) {
  if (snapshot.settings.version >= "22.05") return {};
  const Reply reply = hosts.ask(host, {squeue({live::job_format(mark)})}, limit);
  if (!reply.ok()) return fail(reply.problem);
  return live::read_jobs(reply.answers[0].text, mark).map([&](std::vector<LiveJob> more) {
    std::unordered_set<std::string> known;
    for (const LiveJob& job : snapshot.jobs) known.insert(job.id);
    for (LiveJob& job : more) {
      if (!known.contains(job.id)) snapshot.jobs.push_back(std::move(job));
    }
  });
}

// PrivateData hides nothing from root, SlurmUser, and the database's operators and administrators.
bool is_privileged(Hosts& hosts, const std::string& host, const Snapshot& snapshot, Seconds limit) {
  const Reply who = hosts.ask(host, {{.words = {"id", "-un"}}}, limit);
  const std::string user(who.ok() ? trim(who.answers[0].text) : "");
  if (user.empty()) return false;
  if (user == "root" || snapshot.settings.value("SlurmUser").starts_with(user + "(")) return true;
  const Reply rank = hosts.ask(
      host, {{.words = {"scontrol", "--oneliner", "show", "assoc_mgr", "flags=users", "users=" + user}}},
      limit);
  if (!rank.ok()) return false;
  for (const std::string_view line : split(rank.answers[0].text, "\n")) {
    if (!line.starts_with(fmt::format("UserName={}(", user))) continue;
    const ScontrolRecord record(line);
    return record.field("AdminLevel") == "Operator" || record.field("AdminLevel") == "Administrator";
  }
  return false;
}

void note_what_is_hidden(Hosts& hosts, const std::string& host, Seconds limit, Snapshot& snapshot) {
  const bool jobs = snapshot.settings.has("PrivateData", "jobs");
  const bool reservations = snapshot.settings.has("PrivateData", "reservations");
  if ((!jobs && !reservations) || is_privileged(hosts, host, snapshot, limit)) return;
  snapshot.hides_jobs = jobs;
  snapshot.hides_reservations = reservations;
}

}  // namespace

bool drained_by_a_script(const LiveNode& node) {
  constexpr std::array<std::string_view, 5> reasons{"Prolog error", "Epilog error", "Prolog/Epilog failure",
                                                    "Job env setup error", "batch job complete failure"};
  return node.state.drain && std::ranges::any_of(reasons, [&](std::string_view reason) {
           return node.reason.starts_with(reason);
         });
}

Op ping_op() { return attempt({"scontrol", "ping"}); }

Op delete_reservation(std::string_view name) {
  return attempt({"scontrol", "delete", "ReservationName=" + std::string(name)});
}

Result<Snapshot> read_slurm(Hosts& hosts, const std::string& host, Query query, Seconds limit) {
  const std::string mark = "|" + remote::random_word() + "|";
  const Reply reply = hosts.ask(host, query_ops(query, mark), limit);
  if (!reply.ok()) return fail(reply.problem);
  Snapshot snapshot;
  Result<void> read;
  const auto keep = [&](auto result, auto& place) {
    if (result) place = std::move(*result);
    if (!result && read) read = fail(result.error());
  };
  std::vector<LiveNode> nodes;
  keep(live::read_nodes(reply.answers[0].text), nodes);
  for (LiveNode& node : nodes) snapshot.nodes.emplace(std::string(node.name), std::move(node));
  if (query >= Query::layout) {
    keep(live::read_partitions(reply.answers[1].text), snapshot.partitions);
    keep(live::read_reservations(reply.answers[2].text), snapshot.reservations);
  }
  if (query >= Query::state) {
    keep(live::read_settings(reply.answers[3].text), snapshot.settings);
    keep(live::read_jobs(reply.answers[4].text, mark), snapshot.jobs);
    if (read) read = add_omitted_jobs(hosts, host, mark, limit, snapshot);
    if (read) note_what_is_hidden(hosts, host, limit, snapshot);
  }
  if (read && query == Query::everything)
    read = live::add_requests(snapshot.jobs, reply.answers[5].text, mark);
  if (!read) return fail(read.error());
  return snapshot;
}

}  // namespace confc::rollout
