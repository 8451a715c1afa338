#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/inspect.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/model/host_names.h"
#include "compiler/schema/key.h"

namespace confc::lint {
namespace {

using SetRecords = std::set<const Record*>;

// The node sets that a partition names, by itself or through earlier sets.
SetRecords sets_in_partitions(const Cluster& cluster) {
  std::set<std::string> named;
  const auto add = [&](std::string_view list) {
    for (std::string& name : host_names(list, cluster.release())) named.insert(std::move(name));
  };
  for (const Setting* nodes : settings_in_use(cluster.partitions, "Nodes")) add(nodes->value);
  SetRecords used;
  for (const NodeSet& set : cluster.node_sets) {
    if (named.erase(set.name) == 0) continue;
    used.insert(set.record);
    add(set.record->settings.text("Nodes"));
  }
  return used;
}

// The daemons that cannot start with a malformed list in this place. Elsewhere Slurm drops the list.
std::optional<Stops> stopped_by_list(const Context& context, const Record& record, const Setting& setting,
                                     std::optional<SetRecords>& used_sets) {
  const Scope scope = record.scope;
  if (scope == Scope::node) return stops_both;
  if (scope == Scope::switch_line || scope == Scope::block || scope == Scope::ring) return stops_slurmctld;
  if (scope == Scope::partition && setting.name == "Nodes") return stops_slurmctld;
  constexpr ReleaseSet crash_on_a_bad_set = ReleaseSet::between(Release::v23_11, Release::v25_05);
  if (scope != Scope::node_set || !crash_on_a_bad_set.contains(context.release)) return std::nullopt;
  if (!used_sets) used_sets = sets_in_partitions(context.cluster);
  return used_sets->contains(&record) ? std::optional(stops_slurmctld) : std::nullopt;
}

struct ListFault {
  Error error;
  std::optional<ReleaseSet> accepting;
  bool tolerated = false;
};

std::optional<ListFault> fault_in_list(std::string_view list, Release release) {
  const auto traits = inspect_hosts(list);
  if (!traits) {
    ListFault fault{traits.error()};
    if (count_hosts(host_list_as_read(list, oldest_release))) {
      fault.accepting = ReleaseSet::before(Release::v23_02);
      fault.tolerated = fault.accepting->contains(release);
    }
    if (fault.tolerated)
      fault.error.cause += fmt::format(", so Slurm reads `{}`", host_list_as_read(list, release));
    return fault;
  }
  if (traits->longest_range > max_range_size) {
    return ListFault{{.cause = "a range holds more than 65,536 numbers",
                      .column = 1,
                      .remedy = "Check its ends for a slip."}};
  }
  if (traits->has_suffix && release < Release::v23_11) {
    return ListFault{{.cause = "text follows the last `]` of a name",
                      .column = 1,
                      .remedy = "Write these names out, with commas between them."},
                     ReleaseSet::since(Release::v23_11)};
  }
  return std::nullopt;
}

void check_list(const Context& context, const Record& record, const Setting& setting,
                std::optional<SetRecords>& used_sets, Report& report) {
  if (setting.key->type != ValueType::hosts || setting.value.find('[') == std::string::npos) return;
  const auto fault = fault_in_list(setting.value, context.release);
  if (!fault) return;
  Span span = setting.value_span;
  if (span.end - span.begin == setting.value.size())
    span.begin += static_cast<std::uint32_t>(fault->error.column - 1);
  const std::string message = fmt::format("bad host list in `{}`: {}", setting.name, fault->error.cause);
  const std::string remedy =
      fault->error.remedy.empty() ? "Write it like `gpu[01-08,12],login1`." : fault->error.remedy;
  const auto stops = fault->tolerated ? std::nullopt : stopped_by_list(context, record, setting, used_sets);
  Finding& finding =
      stops ? report.error(span, *stops, message, remedy) : report.warning(span, message, remedy);
  if (!fault->tolerated) finding.accepting = fault->accepting;
}

void check_bad_host_list(const Context& context, Report& report) {
  std::optional<SetRecords> used_sets;  // worked out at the first need
  for (const Section* section : context.config.sections()) {
    for (const Record& record : section->records) {
      // A space inside the brackets is one mistake, which the rule on syntax reports.
      if (record.damaged && !line_at(context.config, record.span)->strays.empty()) continue;
      check_list(context, record, record.head, used_sets, report);
      for (const Setting& setting : record.settings.all)
        check_list(context, record, setting, used_sets, report);
    }
  }
}

}  // namespace

extern const Rule bad_host_list_rule{
    .name = "bad-host-list",
    .stage = Stage::text,
    .summary = "A host list is malformed.",
    .explanation =
        "Brackets hold numbers and rising ranges, parted by commas. Leading zeros set the width, and a name "
        "may have several brackets. Text after the last bracket needs 23.11. Slurm drops a malformed list in "
        "a "
        "NodeSet, but from 23.11 to 25.05 slurmctld crashes when a partition uses that set.",
    .bad = "NodeName=gpu[08-01] CPUs=8\n",
    .good = "NodeName=gpu[01-08] CPUs=8\n",
    .check = check_bad_host_list,
};

}  // namespace confc::lint
