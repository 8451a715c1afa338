#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {
namespace {

// For each QOS, the partitions that name it.
std::map<std::string, std::set<std::string>> named_qos(const Cluster& cluster) {
  return named_by_partitions(cluster, {"QOS", "AllowQos", "DenyQos"});
}

std::vector<Op> ask_qos(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  const Cluster& after = facts.versions.after;
  if (host.name != facts.site.head || !after.plugins.slurmdbd || named_qos(after).empty()) return {};
  return {list_in_database(facts, "qos", "id,name")};
}

void check_qos(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const std::span<const Answer> answers = facts.host(facts.site.head)->answers("qos");
  if (answers.empty() || !plan.reloads_controller()) return;
  const auto rows = database_rows(answers[0], 2);
  if (!rows) {
    // The names that the controller runs with are in its database.
    auto fresh = named_qos(plan.after);
    if (!accounting_moves(facts) && !facts.versions.before_is_guess) {
      for (const auto& [name, partitions] : named_qos(*facts.versions.before)) fresh.erase(name);
    }
    if (fresh.empty()) return;
    objections.refuse(printable(fmt::format("cannot tell whether the database has the QOS {}: {}",
                                            fresh.begin()->first, rows.error().cause)),
                      "slurmctld would stop if it has not.");
    return;
  }
  std::vector<std::string_view> known;
  for (const DatabaseRow& row : *rows) known.emplace_back(row[1]);
  for (const auto& [name, partitions] : named_qos(plan.after)) {
    if (std::ranges::any_of(known, [&](std::string_view each) { return iequals(each, name); })) continue;
    if (facts.accounts.adds_qos(name)) continue;
    const std::string_view meant = nearest(name, known);
    objections.refuse(
        printable(fmt::format("the database has no QOS {}, which partition {} names", name,
                              fmt::join(partitions, " and "))),
        printable(fmt::format("slurmctld would stop, or ignore the limit. {} it with `sacctmgr add qos {}`.",
                              meant.empty() ? "Create" : fmt::format("If you did not mean {}, create", meant),
                              name)));
  }
}

}  // namespace

extern const Guard qos_guard{
    .name = "qos",
    .override_flag = "--allow-missing-qos",
    .override_help = "Name a QOS that the accounting database lacks",
    .asks_slurm = true,
    .check = check_qos,
    .probe = ask_qos,
};

}  // namespace confc::rollout
