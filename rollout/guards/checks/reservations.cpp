#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {
namespace {

// Under AccountingStorageEnforce, slurmctld deletes a reservation for an account that the database lacks.
bool checks_accounts_anew(const FleetFacts& facts) {
  const Versions& versions = facts.versions;
  return versions.after.plugins.slurmdbd && versions.after.flags.enforce.associations &&
         (accounting_moves(facts) || !versions.before->flags.enforce.associations);
}

std::vector<Op> ask_accounts(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  if (host.name != facts.site.head || !facts.slurm || !checks_accounts_anew(facts)) return {};
  if (std::ranges::all_of(facts.slurm->reservations, [](const auto& each) { return each.accounts.empty(); }))
    return {};
  return {list_in_database(facts, "assoc", "id,cluster,account")};
}

void add_unknown_accounts(const FleetFacts& facts, const Answer& answer,
                          std::vector<ReservationRisk>& risks) {
  const auto rows = database_rows(answer, 3);
  std::set<std::string> known;
  for (const DatabaseRow& row : rows.value_or(std::vector<DatabaseRow>{})) {
    if (iequals(row[1], facts.versions.after.config->value("ClusterName"))) known.insert(to_lower(row[2]));
  }
  for (const LiveReservation& reservation : facts.slurm->reservations) {
    const auto lacking = std::ranges::find_if(reservation.accounts, [&](const std::string& account) {
      return account != "root" && !known.contains(to_lower(account)) &&
             !facts.accounts.adds_account(to_lower(account));
    });
    if (lacking == reservation.accounts.end()) continue;
    risks.push_back({reservation.name,
                     rows ? fmt::format("would be deleted, since the database has no account {}", *lacking)
                          : fmt::format("is deleted unless the database has account {}, and {}", *lacking,
                                        rows.error().cause)});
  }
}

void check_reservations(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.reloads_controller()) return;
  const bool threatened = plan.hazards.threatens_reservations() || checks_accounts_anew(facts);
  if (!facts.slurm) {
    for (const Casualty& lost : facts.rehearsal.lost_reservations)
      objections.refuse(printable(fmt::format("reservation {} {}", lost.name, lost.fate)));
    // The run that this one mends has read them, and none can have been made since.
    if (threatened && !plan.mends)
      objections.refuse("the reservations were not read, and the change may delete some",
                        "Start slurmctld first.");
    return;
  }
  if (threatened && facts.slurm->hides_reservations) {
    objections.refuse("PrivateData hides the reservations from this user, and the change may delete some",
                      "Log in as root, or pass --sudo.");
  }
  std::vector<ReservationRisk> risks = reservations_at_risk(plan.hazards, *facts.slurm);
  for (const Answer& answer : facts.host(facts.site.head)->answers("reservations"))
    add_unknown_accounts(facts, answer, risks);
  for (const ReservationRisk& risk : risks) {
    const auto jobs = std::ranges::count_if(facts.slurm->jobs, [&](const LiveJob& job) {
      return (job.running() || job.pending()) && std::ranges::count(split(job.reservation), risk.name) != 0;
    });
    objections.refuse(
        printable(fmt::format("reservation {}{} {}", risk.name,
                              jobs == 0 ? "" : fmt::format(", which has {},", counted(jobs, "job")),
                              risk.harm)),
        "Change it first with `scontrol update`, or delete it. A rollback does not bring it back.");
  }
}

}  // namespace

extern const Guard reservations_guard{
    .name = "reservations",
    .override_flag = allow_reservation_loss,
    .override_help = "Remove the nodes, partition or licenses of a reservation",
    .asks_slurm = true,
    .check = check_reservations,
    .probe = ask_accounts,
};

}  // namespace confc::rollout
