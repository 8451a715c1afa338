#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "cli/input.h"
#include "cli/render/accounts.h"
#include "cli/render/json.h"
#include "cli/render/table.h"
#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using TableRows = std::vector<std::vector<std::string>>;

// One row for each kind of node, as sinfo --exact prints.
void add_partition_rows(TableRows& rows, const Cluster& cluster, const std::vector<std::string>& lead,
                        const std::vector<NodeId>& nodes) {
  std::map<std::vector<std::string>, std::size_t> index;
  std::vector<std::pair<std::vector<std::string>, std::vector<NodeId>>> kinds;
  for (const NodeId id : nodes) {
    const NodeGroup& group = cluster.group_of(id);
    const std::string_view gres = group.settings.text("Gres");
    const std::vector<std::string> cells{
        std::to_string(group.cpus),
        fmt::format("{}:{}:{}", group.sockets, group.cores_per_socket, group.threads_per_core),
        std::to_string(group.real_memory), std::string(gres.empty() ? "(null)" : gres)};
    const auto [at, fresh] = index.emplace(cells, kinds.size());
    if (fresh) kinds.push_back({cells, {}});
    kinds[at->second].second.push_back(id);
  }
  if (kinds.empty()) kinds.push_back({{"-", "-", "-", "-"}, {}});
  for (const auto& [cells, ids] : kinds) {
    std::vector<std::string>& row = rows.emplace_back(lead);
    row.push_back(std::to_string(ids.size()));
    row.insert(row.end(), cells.begin(), cells.end());
    row.push_back(cluster.fold(ids));
  }
}

TableRows cluster_table(const Cluster& cluster) {
  TableRows rows{{"PARTITION", "AVAIL", "TIMELIMIT", "NODES", "CPUS", "S:C:T", "MEMORY", "GRES", "NODELIST"}};
  std::vector<bool> listed(cluster.nodes.size());
  for (const Partition& partition : cluster.partitions) {
    const std::string limit =
        partition.max_time == unlimited ? "infinite" : format_minutes(partition.max_time);
    add_partition_rows(
        rows, cluster,
        {partition.name + (partition.is_default ? "*" : ""), to_lower(to_string(partition.state)), limit},
        partition.nodes.ids());
    for (const NodeId id : partition.nodes) listed[id] = true;
  }
  std::vector<NodeId> others;
  for (NodeId id = 0; id < listed.size(); ++id) {
    if (!listed[id]) others.push_back(id);
  }
  if (!others.empty()) add_partition_rows(rows, cluster, {"(none)", "-", "-"}, others);
  return rows;
}

Json cluster_json(const Cluster& cluster) {
  Json controllers = Json::array();
  for (const Controller& host : cluster.controllers)
    controllers.push_back({{"name", host.name}, {"address", host.address}});
  Json nodes = Json::array();
  for (const Node& node : cluster.nodes) {
    const NodeGroup& group = cluster.groups[node.group];
    const std::string_view gres = group.settings.text("Gres");
    nodes.push_back({{"name", node.name},
                     {"cpus", group.cpus},
                     {"sockets", group.sockets},
                     {"cores_per_socket", group.cores_per_socket},
                     {"threads_per_core", group.threads_per_core},
                     {"real_memory", group.real_memory},
                     {"weight", group.weight},
                     {"features", group.features},
                     {"gres", gres.empty() ? Json() : Json(gres)},
                     {"state", to_string(node.state)}});
  }
  Json partitions = Json::array();
  for (const Partition& partition : cluster.partitions) {
    partitions.push_back({{"name", partition.name},
                          {"default", partition.is_default},
                          {"max_time", partition.max_time == unlimited ? Json() : Json(partition.max_time)},
                          {"state", to_string(partition.state)},
                          {"total_cpus", partition.total_cpus},
                          {"total_nodes", partition.nodes.size()},
                          {"nodes", cluster.fold(partition.nodes)}});
  }
  return {{"cluster", cluster.config->value("ClusterName")},
          {"slurm_version", to_string(cluster.release())},
          {"controllers", std::move(controllers)},
          {"nodes", std::move(nodes)},
          {"partitions", std::move(partitions)}};
}

// Mentions lint's findings that may make the table differ from what the author meant.
void print_doubts(const Input& input, const Console& console) {
  const std::vector<Diagnostic> found = lint_input(input);
  const auto error = std::ranges::find(found, Severity::error, &Diagnostic::severity);
  const auto misread = std::ranges::find_if(found, [](const Diagnostic& d) {
    return d.severity == Severity::warning && lint::find_rule(d.rule)->stage == lint::Stage::text;
  });
  if (error != found.end()) {
    console.err
        << "confc: Slurm " << to_string(input.cluster.release())
        << " would not take this configuration. `confc lint` lists the errors, of which the first is:\n  "
        << printable(to_string(error_of(*error))) << '\n';
  } else if (misread != found.end()) {
    console.err << "confc: warning: " << printable(to_string(error_of(*misread))) << '\n';
  }
}

Result<AssociationFilter> filter_of(const Arguments& arguments, const Cluster& cluster) {
  AssociationFilter filter{arguments.value("--user"), to_lower(arguments.value("--account"))};
  if (!filter.user.empty() && (!cluster.accounting || cluster.accounting->find_user(filter.user) == nullptr))
    return fail(fmt::format("the configuration declares no user `{}`", filter.user));
  if (!filter.account.empty() &&
      (!cluster.accounting || cluster.accounting->find_association(filter.account) == nullptr))
    return fail(fmt::format("the configuration declares no account `{}`", filter.account));
  return filter;
}

void print_cluster(std::ostream& out, const Cluster& cluster, const AssociationFilter& filter) {
  const bool is_whole = filter.user.empty() && filter.account.empty();
  const char* gap = "";
  const auto next_part = [&]() -> std::ostream& { return out << std::exchange(gap, "\n"); };
  if (is_whole && cluster.config->slurm.root) print_table(next_part(), cluster_table(cluster));
  if (cluster.accounting) print_accounts(next_part(), *cluster.accounting, filter);
  if (is_whole && cluster.reservations && !cluster.reservations->all.empty())
    print_reservations(next_part(), *cluster.reservations);
}

Result<Exit> run_show(const Arguments& arguments, Console& console) {
  const auto input = read_input(arguments.value("CONFIG"), arguments);
  if (!input) return fail(input.error());
  const Cluster& cluster = input->cluster;
  const bool has_only_accounts = !cluster.config->slurm.root && (cluster.accounting || cluster.reservations);
  const auto read = has_only_accounts ? workspace::require_readable_accounting(*cluster.config)
                                      : require_readable(*input, {.slurmctld = true});
  if (!read) return fail(read.error());
  const auto filter = filter_of(arguments, cluster);
  if (!filter) return fail(filter.error());
  if (arguments.value("--format") == "json") {
    Json json = cluster_json(cluster);
    if (cluster.accounting) json["accounting"] = accounts_json(*cluster.accounting, *filter);
    if (cluster.reservations) json["reservations"] = reservations_json(*cluster.reservations);
    print_json(console.out, json);
  } else {
    print_cluster(console.out, cluster, *filter);
  }
  print_doubts(*input, console);
  return Exit::ok;
}

}  // namespace

extern const Command show_command{
    .name = "show",
    .summary = "Print the cluster that a configuration describes",
    .description =
        "Prints the partitions and their nodes as sinfo would, with includes, DEFAULT lines and node "
        "sets resolved and hardware derived as slurmctld derives it. A star marks the default partition.\n\n"
        "With accounts, it also prints the QOS, and the tree of accounts and users with each limit in force "
        "and the account from which it comes. A star marks a user's default account.",
    .example = "confc show slurm.conf\nconfc show cluster.yaml --format json",
    .operands =
        [] { return std::vector<Operand>{{"CONFIG", "A slurm.conf, a folder that holds one, or a spec"}}; },
    .options =
        [] {
          return with_input_options({format_option(),
                                     {"--user", "NAME", "Show only the associations of this user"},
                                     {"--account", "NAME", "Show only this account and what is below it"}});
        },
    .run = run_show,
};

}  // namespace confc::cli
