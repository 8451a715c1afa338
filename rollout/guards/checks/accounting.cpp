#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {
namespace {

bool has_cluster_id(const Cluster& cluster) { return cluster.release() >= Release::v24_11; }

std::vector<Op> ask_accounting(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  const Cluster& after = facts.versions.after;
  if (host.name != facts.site.head || !after.plugins.slurmdbd) return {};
  return {list_in_database(facts, "tres", "id,type,name"),
          attempt({"cat", "--", fmt::format("{}/clustername", after.config->value("StateSaveLocation"))})};
}

std::vector<std::string> new_tres(const Cluster& cluster, const std::vector<DatabaseRow>& listed) {
  std::vector<std::string> known;
  for (const DatabaseRow& row : listed)
    known.push_back(to_lower(row[2].empty() ? row[1] : row[1] + "/" + row[2]));
  std::vector<std::string> missing;
  for (const std::string_view tres : split(cluster.config->value("AccountingStorageTRES"))) {
    if (std::ranges::count(known, to_lower(tres)) == 0) missing.push_back(printable(tres));
  }
  return missing;
}

void check_accounting(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const std::span<const Answer> answers = facts.host(facts.site.head)->answers("accounting");
  if (answers.size() != 2 || !plan.reloads_controller()) return;
  const auto tres = database_rows(answers[0], 3);
  // Every database has cpu, mem and a few more.
  if (!tres || tres->empty()) {
    objections.refuse(
        fmt::format("slurmdbd on {} does not answer: {}", plan.after.config->value("AccountingStorageHost"),
                    useless("sacctmgr", answers[0])),
        "Start it first. Without it, slurmctld starts only from what it has saved, and only "
        "with no new TRES.");
  } else if (const auto missing = new_tres(plan.after, *tres); !missing.empty()) {
    objections.warn(
        "slurmctld will add new TRES to the database: " + join(missing, ", "),
        "Check the spelling: a TRES stays there for good. slurmdbd must be up when slurmctld starts.");
  }
  const auto saved = split(answers[1].text, "|\n");
  if (has_cluster_id(plan.after) && accounting_moves(facts) && answers[1].status == 0 && saved.size() == 2) {
    objections.warn(
        fmt::format("slurmctld has saved the cluster ID {}, and will stop if this database gives {} another",
                    printable(saved[1]), printable(saved[0])),
        fmt::format("If the rollout fails with CLUSTER ID MISMATCH and the database is the right one, remove "
                    "{}/clustername and apply again.",
                    plan.after.config->value("StateSaveLocation")));
  }
}

}  // namespace

extern const Guard accounting_guard{
    .name = "accounting",
    .override_flag = "--allow-accounting-down",
    .override_help = "Go ahead although slurmdbd does not answer",
    .asks_slurm = true,
    .check = check_accounting,
    .probe = ask_accounting,
};

}  // namespace confc::rollout
