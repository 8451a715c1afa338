#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;

// Each of these bounds a single job too.
constexpr std::array job_bounds{Attribute::max_tres_per_job, Attribute::max_tres_per_user,
                                Attribute::max_tres_per_account, Attribute::grp_tres};

bool stops_every_job(Attribute attribute) {
  using enum Attribute;
  constexpr std::array counts{grp_jobs,
                              grp_submit_jobs,
                              max_jobs,
                              max_submit_jobs,
                              max_jobs_per_user,
                              max_jobs_per_account,
                              max_submit_jobs_per_user,
                              max_submit_jobs_per_account,
                              max_wall,
                              grp_wall};
  return std::ranges::count(counts, attribute) > 0;
}

void check_smallest_job(const Context& context, const Declaration& declaration, Report& report) {
  // Below this, gigabytes were surely meant.
  constexpr std::uint64_t least_useful_memory = 100;
  const bool is_relative = std::ranges::count(declaration.values.names(Attribute::qos_flags),
                                              to_string(accounting::QosFlag::relative)) > 0;
  for (const auto& [attribute, value] : declaration.values) {
    if (!facts_of(attribute).is_limit || attribute == Attribute::min_tres_per_job) continue;
    if (stops_every_job(attribute) && std::get<std::uint64_t>(value) == 0) {
      Finding& finding = report.note(place_of(context, declaration, attribute),
                                     fmt::format("{} lets no job run", quote_field(attribute, value)),
                                     "If no limit was meant, take the field out.");
      if (attribute == Attribute::max_wall) finding.severity = Severity::warning;
    }
    for (const accounting::TresAmount& amount : declaration.values.tres(attribute)) {
      const bool is_needed = amount.name == "cpu" || amount.name == "node" || amount.name == "mem";
      const bool is_little_memory =
          amount.name == "mem" && !is_relative && amount.count < least_useful_memory;
      if (!is_needed || (amount.count > 0 && !is_little_memory)) continue;
      report.warning(
          place_of(context, declaration, attribute),
          fmt::format("{} {}", quote_field(attribute, accounting::TresAmounts{amount}),
                      amount.count == 0 ? "lets no job run" : "is too little for a job"),
          amount.count == 0
              ? "If no limit was meant, take it out."
              : fmt::format("Memory is in megabytes unless it has a unit, as in mem={}G.", amount.count));
    }
  }
}

// What a partition has in all; empty for a TRES that is not counted here.
std::optional<std::uint64_t> partition_total(const Cluster& cluster, const Partition& partition,
                                             std::string_view tres) {
  if (tres == "cpu") return partition.total_cpus;
  if (tres == "node")
    return std::min<std::uint64_t>(partition.nodes.size(),
                                   partition.settings.number("MaxNodes").value_or(unlimited));
  const bool is_gres = tres.starts_with("gres/") && tres.find(':') == std::string_view::npos;
  if (tres != "mem" && !is_gres) return std::nullopt;
  std::uint64_t total = 0;
  for (const NodeId node : partition.nodes) {
    const GresResource* gres = is_gres ? cluster.gres().of(node).find(tres.substr(5)) : nullptr;
    total += !is_gres ? cluster.group_of(node).real_memory : gres != nullptr ? gres->count : 0;
  }
  return total;
}

void check_minimum(const Context& context, const accounting::Qos& qos, const accounting::TresAmount& least,
                   Report& report) {
  const auto warn = [&](std::string_view why) {
    report.warning(place_of(context, declaration_of(qos), Attribute::min_tres_per_job),
                   fmt::format("no job can meet {} of QOS {}: {}",
                               quote_field(Attribute::min_tres_per_job, accounting::TresAmounts{least}),
                               printable(qos.name), why),
                   "Lower the minimum, or raise what bounds it.");
  };
  for (const Attribute bound : job_bounds) {
    const auto most = amount_of(qos.values.tres(bound), least.name);
    if (most && *most < least.count)
      return warn("it also has " + quote_field(bound, accounting::TresAmounts{{least.name, *most}}));
  }
  if (!nodes_are_known(context) || has_dynamic_nodes(context) ||
      qos.has(accounting::QosFlag::partition_max_nodes))
    return;
  const std::vector<const Partition*> partitions = partitions_using(context.cluster, qos.name);
  const auto has_enough = [&](const Partition* partition) {
    return partition_total(context.cluster, *partition, least.name).value_or(unlimited) >= least.count;
  };
  if (!partitions.empty() && std::ranges::none_of(partitions, has_enough))
    warn("no partition in which it is used has that much");
}

void check_partition_minimum(const Context& context, const accounting::Qos& qos, Report& report) {
  if (qos.has(accounting::QosFlag::partition_min_nodes)) return;
  for (const Attribute bound : job_bounds) {
    const auto most = amount_of(qos.values.tres(bound), "node");
    if (!most || *most == 0) continue;
    const std::vector<const Partition*> partitions = partitions_using(context.cluster, qos.name);
    const auto fits = [&](const Partition* partition) {
      return partition->settings.number("MinNodes").value_or(0) <= *most;
    };
    if (partitions.empty() || std::ranges::any_of(partitions, fits)) continue;
    report.warning(place_of(context, declaration_of(qos), bound),
                   fmt::format("no job can meet {} of QOS {}: partition {} has a larger `MinNodes`",
                               quote_field(bound, accounting::TresAmounts{{"node", *most}}),
                               printable(qos.name), partitions.front()->name),
                   "Raise the limit, or lower `MinNodes`.");
  }
}

void check_impossible_limit(const Context& context, Report& report) {
  for_each_declaration(
      context, [&](const Declaration& declaration) { check_smallest_job(context, declaration, report); });
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr) return;
  for (const accounting::Qos& qos : declared->qos) {
    if (qos.has(accounting::QosFlag::relative)) continue;
    for (const accounting::TresAmount& least : qos.values.tres(Attribute::min_tres_per_job))
      check_minimum(context, qos, least, report);
    check_partition_minimum(context, qos, report);
  }
}

}  // namespace

extern const Rule impossible_limit_rule{
    .name = "impossible-limit",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "No job can meet a limit.",
    .explanation =
        "A job needs a CPU, a node and a minute. A QOS's minimum must fit its own maximums and the nodes on "
        "which it may be used, and a partition's `MinNodes` its QOS. Memory without a unit is in megabytes. "
        "A job count of 0 is the usual way to lock an account, so it gets only a note.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'wide':MinTRESPerJob=cpu=64:MaxTRESPerUser=cpu=32\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'wide':MinTRESPerJob=cpu=64:MaxTRESPerUser=cpu=128\n",
    .check = check_impossible_limit,
};

}  // namespace confc::lint
