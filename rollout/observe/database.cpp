#include "rollout/observe/database.h"

#include <algorithm>
#include <utility>

#include "compiler/source/text.h"
#include "rollout/observe/query.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {

Op AccountsQuery::op(const std::vector<std::string>& words) const {
  return words.front() == "sacctmgr" && !slurm_conf.empty() ? trial({.slurm_conf = slurm_conf}, words)
                                                            : attempt(words);
}

AccountsQuery accounts_query(const Cluster& cluster) {
  AccountsQuery query{to_lower(cluster.config->value("ClusterName")), cluster.release()};
  for (const Partition& partition : cluster.partitions) {
    if (iequals(partition.settings.text("Default"), "YES")) query.default_partition = partition.name;
  }
  return query;
}

std::vector<Op> database_ops(const AccountsQuery& query) {
  std::vector<Op> ops;
  for (const std::vector<std::string>& words : live::accounts_commands(query.cluster, query.release)) {
    ops.push_back(query.op(words));
    ops.back().may_fail = false;
  }
  return ops;
}

Result<live::LiveAccounts> database_in(const Reply& reply, const AccountsQuery& query) {
  if (reply.state == Reply::State::failed) return fail(useless("sacctmgr", reply.answers.back()));
  if (!reply.ok()) return fail("`sacctmgr` gave no answer: " + reply.problem);
  std::vector<std::string_view> texts;
  for (const Answer& answer : reply.answers) texts.emplace_back(answer.text);
  return live::read_accounts(query.cluster, query.release, texts);
}

std::vector<Op> reservation_ops() {
  return {{.words = {"date", "+%Y-%m-%dT%H:%M:%S"}},
          {.words = {"env", "SLURM_TIME_FORMAT=standard", "scontrol", "--oneliner", "show", "reservations"}}};
}

Result<LiveReservations> reservations_in(const Reply& reply, const AccountsQuery& query) {
  if (!reply.ok()) return fail("the reservations cannot be read: " + reply.problem);
  const StatedTime now = read_wall_time(trim(reply.answers[0].text), 0);
  if (now.kind != StatedTime::Kind::date) return fail(useless("date", reply.answers[0]));
  auto all = live::read_shown_reservations(reply.answers[1].text);
  if (!all) return fail(all.error());
  std::erase_if(*all,
                [](const live::ShownReservation& each) { return is_own_reservation(each.settings.name); });
  return LiveReservations{std::move(*all), now.time, query.default_partition};
}

}  // namespace confc::rollout
