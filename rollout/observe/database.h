#pragma once

#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "live/accounts.h"
#include "rollout/accounts/reservations.h"
#include "rollout/terms.h"

// Asks the controller for the accounts and the reservations. Each pair gives an order, and reads its reply.
namespace confc::rollout {

struct AccountsQuery {
  std::string cluster;
  Release release = newest_release;
  std::string default_partition;
  std::string slurm_conf;  // with which sacctmgr finds slurmdbd; empty for the one that is installed

  // A command of sacctmgr or scontrol, whose failure ends no order.
  Op op(const std::vector<std::string>& words) const;
};

AccountsQuery accounts_query(const Cluster& cluster);

std::vector<Op> database_ops(const AccountsQuery& query);
Result<live::LiveAccounts> database_in(const Reply& reply, const AccountsQuery& query);

std::vector<Op> reservation_ops();
Result<LiveReservations> reservations_in(const Reply& reply, const AccountsQuery& query);

}  // namespace confc::rollout
