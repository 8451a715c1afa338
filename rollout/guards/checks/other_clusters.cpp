#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/accounting/changes.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

// Another cluster's partitions may name a QOS too, and the database does not know of that.
namespace confc::rollout {
namespace {

void check_other_clusters(const FleetFacts& facts, const Plan& /*plan*/, Objections& objections) {
  const AccountsFacts& accounts = facts.accounts;
  const live::OtherClusters& others = accounts.others;
  if (others.names.empty() || !accounts.edit.scope.in_database()) return;
  const std::string all = fmt::format("cluster {}", fmt::join(others.names, " and "));
  const auto changes = changes_between(accounts.edit.before.accounting, accounts.edit.after.accounting);
  std::vector<std::string> lines;
  for (const auto& change : changes.qos) {
    if (!change.before) continue;
    const std::string& name = change.before->name;
    const auto users = others.qos.find(name);
    if (!change.after) {
      objections.refuse(
          printable(fmt::format("QOS {} is shared with {}, and would be deleted there too", name, all)),
          "No association there has it, but a slurmctld whose partition names it would not start again.");
    } else if (users != others.qos.end()) {
      lines.push_back(fmt::format("QOS {} is shared with cluster {}, whose associations have it", name,
                                  fmt::join(users->second, " and ")));
    } else {
      lines.push_back(fmt::format("QOS {} is shared with {}, where a partition may name it", name, all));
    }
  }
  for (const auto& change : changes.accounts) {
    const auto users = others.accounts.find(change.entry().name);
    if (change.after && users != others.accounts.end() && change.before)
      lines.push_back(fmt::format("the description of account {} is shared with cluster {}", users->first,
                                  fmt::join(users->second, " and ")));
  }
  for (const auto& change : changes.users) {
    const auto users = others.users.find(change.entry().name);
    const auto elsewhere = others.admin_levels.find(change.entry().name);
    std::string_view level =
        elsewhere != others.admin_levels.end() ? std::string_view(elsewhere->second) : "";
    if (change.before) level = change.before->values.text(Attribute::admin_level);
    if (change.after && users != others.users.end() &&
        change.after->values.text(Attribute::admin_level) != level)
      lines.push_back(fmt::format("the AdminLevel of {} changes, and is shared with cluster {}", users->first,
                                  fmt::join(users->second, " and ")));
  }
  for (std::string& line : lines) line = printable(line);
  if (!lines.empty())
    objections.warn(join(lines, "\n"), "The change holds there too. Keep the files of all clusters in step.");
}

}  // namespace

extern const Guard other_clusters_guard{
    .name = "other-clusters",
    .override_flag = "--allow-shared-deletion",
    .override_help = "Delete a QOS from a database that has other clusters",
    .check = check_other_clusters,
};

}  // namespace confc::rollout
