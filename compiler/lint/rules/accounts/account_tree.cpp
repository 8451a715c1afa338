#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_parents(const Context& context, const accounting::Accounting& declared, Report& report) {
  const accounting::AssociationTree tree(declared);
  NameSuggester suggester(declared.accounts,
                          "Declare that account, or put this line below another Parent line.");
  std::set<std::string_view> reported;
  for (const accounting::Association& association : declared.associations) {
    const std::string& above = association.above();
    if (association.is_root() || tree.parent(association)->key.account == above) continue;
    const Declaration declaration = declaration_of(association);
    if (declared.find_association(above) != nullptr) {
      report.error(place_of(context, declaration), {},
                   fmt::format("{} stands below itself, by way of {}", declaration.title(), printable(above)),
                   "Put one account of the loop below root.");
    } else if (reported.insert(above).second) {
      report.error(place_of(context, declaration), {},
                   fmt::format("{} stands below `{}`, and there is no such account", declaration.title(),
                               printable(above)),
                   suggester.remedy_for(above));
    }
  }
}

void check_user_partitions(const Context& context, const accounting::Accounting& declared, Report& report) {
  std::set<std::string> known;
  for (const Partition& partition : context.cluster.partitions) known.insert(to_lower(partition.name));
  NameSuggester suggester(context.cluster.partitions, "Define the partition, or take the line out.");
  for (const accounting::Association& association : declared.associations) {
    const std::string& partition = association.key.partition;
    if (partition.empty() || known.contains(partition)) continue;
    report.warning(
        place_of(context, declaration_of(association)),
        fmt::format("there is no partition `{}`, so no job uses this association", printable(partition)),
        suggester.remedy_for(partition));
  }
}

void check_account_tree(const Context& context, Report& report) {
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared != nullptr && declared->associations.empty() && declared->qos.empty())
    report.warning({accounts_file_id, 0, 0}, "accounts.cfg declares nothing",
                   "Write the cluster's accounts into it, or delete it.");
  if (declared == nullptr || declared->associations.empty()) return;
  check_parents(context, *declared, report);
  if (!knows_slurm_conf(context)) return;
  check_user_partitions(context, *declared, report);
  const std::string_view name = context.config.value("ClusterName");
  if (name.empty() || iequals(name, declared->cluster)) return;
  report.warning(place_of(context, declaration_of(*declared->find_association(accounting::root_account))),
                 fmt::format("these are the accounts of cluster `{}`, and slurm.conf is that of `{}`",
                             printable(declared->cluster), printable(name)),
                 "Give the Cluster line and `ClusterName` the same name.");
}

}  // namespace

extern const Rule account_tree_rule{
    .name = "account-tree",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The accounts do not form one tree below this cluster.",
    .explanation =
        "Each `Parent` line names root or an account of the file, and no account stands below itself. The "
        "`Cluster` line names the cluster of slurm.conf, and a user's `Partition` one of its partitions.",
    .bad =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics'\n"
        "Parent - 'phisics'\n"
        "User - 'ann'\n",
    .good =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics'\n"
        "Parent - 'physics'\n"
        "User - 'ann'\n",
    .check = check_account_tree,
};

}  // namespace confc::lint
