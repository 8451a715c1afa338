#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/render/json.h"
#include "rollout/plan/plan.h"

namespace confc::cli {

// What the database or the controller has beyond the files, and a run leaves alone. One printable item a
// line.
std::vector<std::string> left_alone_lines(const rollout::AccountsPlan& accounts);
Json left_alone_json(const rollout::AccountsPlan& accounts);

// How the accounts, the reservations and slurmdbd.conf depart from the files.
struct AccountsStatus {
  std::vector<diff::Change> changes;  // from the files to the cluster
  std::vector<std::string> strays;    // undeclared entries of a kind that the files own
  std::vector<std::string> problems;  // what could not be read, or is unfinished
  bool declared = false;

  bool differs() const { return !changes.empty() || !strays.empty(); }
};

AccountsStatus accounts_status(const rollout::FleetFacts& facts, const rollout::Plan& plan);
void print_accounts_status(const Console& console, const AccountsStatus& status, const rollout::Plan& plan);

}  // namespace confc::cli
