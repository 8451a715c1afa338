#include "cli/fleet/accounts_view.h"

#include <algorithm>
#include <iterator>
#include <ostream>

#include <fmt/format.h>

#include "cli/fleet/display.h"
#include "cli/render/style.h"
#include "compiler/diff/accounting.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

constexpr std::size_t max_named_entries = 10;

void add_slurmdbd_status(const rollout::SlurmdbdFacts& facts, AccountsStatus& status) {
  for (const rollout::SlurmdbdHost& host : facts.hosts) {
    if (!host.problem.empty())
      status.problems.push_back(fmt::format("slurmdbd.conf on {}: {}", host.name, host.problem));
    if (!host.differs()) continue;
    status.changes.push_back({.area = diff::Change::Area::file, .subject = "slurmdbd.conf on " + host.name});
    if (&host == &facts.hosts.front() && facts.before)
      std::ranges::move(diff::compare_slurmdbd(*facts.after, *facts.before),
                        std::back_inserter(status.changes));
  }
}

}  // namespace

std::vector<std::string> left_alone_lines(const rollout::AccountsPlan& accounts) {
  std::vector<std::string> lines;
  if (!accounts.undeclared.empty())
    lines.push_back("not declared: " + some_entries(accounts.undeclared, max_named_entries));
  for (const std::string& line :
       std::span(accounts.kept).first(std::min(accounts.kept.size(), max_named_entries)))
    lines.push_back(printable("not deleted: " + line));
  if (accounts.kept.size() > max_named_entries)
    lines.push_back(fmt::format("not deleted: {} more", accounts.kept.size() - max_named_entries));
  return lines;
}

Json left_alone_json(const rollout::AccountsPlan& accounts) {
  return {{"undeclared", accounts.undeclared.describe()}, {"still_needed", accounts.kept}};
}

AccountsStatus accounts_status(const rollout::FleetFacts& facts, const rollout::Plan& plan) {
  const rollout::AccountsFacts& accounts = facts.accounts;
  AccountsStatus status{.declared = plan.accounts.takes_charge};
  if (!accounts.edit.scope.empty()) {
    status.changes = diff::compare_accounting(accounts.goal.accounting, accounts.now.accounting, &plan.after);
    std::ranges::move(
        diff::compare_reservations(accounts.edit.after.reservations, accounts.edit.before.reservations),
        std::back_inserter(status.changes));
    // Such as a WCKey that only one side has.
    if (status.changes.empty())
      status.problems.push_back("not as declared: " + some_entries(accounts.edit.scope));
  }
  status.strays =
      of_kinds(accounts.undeclared, rollout::EntryKinds::named(plan.intent.options.fleet.owns)).describe();
  if (!accounts.problem.empty() && facts.site.asked_slurm)
    status.problems.push_back("accounts and reservations: " + accounts.problem);
  if (const auto& last = facts.site.last_run; last && !last->accounts_in_doubt.empty())
    status.problems.push_back(
        fmt::format("run {} is under way or unfinished in the accounts or reservations", last->id));
  add_slurmdbd_status(facts.slurmdbd, status);
  return status;
}

void print_accounts_status(const Console& console, const AccountsStatus& status, const rollout::Plan& plan) {
  if (status.differs()) {
    console.out << styled(console, Style::red, "drifted") << "  from the files to the cluster:\n";
  } else if (status.declared && status.problems.empty()) {
    console.out << styled(console, Style::green, "current") << "  the declared accounts and reservations\n";
  }
  for (const diff::Change& change : status.changes) console.out << indented(diff::describe(change), "  ");
  if (!status.strays.empty()) {
    console.out << fmt::format("  {} undeclared, of kinds that the files own: --prune deletes them\n",
                               status.strays.size());
  }
  for (const std::string& line : left_alone_lines(plan.accounts)) console.out << "  " << line << '\n';
  for (const std::string& line : status.problems)
    console.out << styled(console, Style::yellow, "unknown") << indented(line, "  ");
}

}  // namespace confc::cli
