#include "scheduler/workload/sacct_row.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/model/cluster.h"
#include "compiler/source/text.h"
#include "scheduler/job/sbatch/option_values.h"
#include "scheduler/workload/cells.h"

namespace confc {
namespace {

constexpr ColumnKind sacct_column_kinds[] = {
    {"JobID", CellShape::job_id},
    {"JobIDRaw", CellShape::job_id},
    {"JobName", CellShape::text},
    {"State", CellShape::state},
    {"Submit", CellShape::time},
    {"Eligible", CellShape::time},
    {"Start", CellShape::time},
    {"End", CellShape::time},
    {"Elapsed", CellShape::amount},
    {"ElapsedRaw", CellShape::count},
    {"User", CellShape::name},
    {"UID", CellShape::count},
    {"Account", CellShape::name},
    {"QOS", CellShape::name},
    {"Partition", CellShape::names},
    {"Reservation", CellShape::name},
    {"Constraints", CellShape::constraint},
    {"Exclusive", CellShape::name},
    {"Timelimit", CellShape::amount},
    {"TimelimitRaw", CellShape::amount},
    {"AllocNodes", CellShape::count},
    {"NNodes", CellShape::count},
    {"ReqNodes", CellShape::count},
    {"ReqCPUS", CellShape::count},
    {"NCPUS", CellShape::count},
    {"AllocCPUS", CellShape::count},
    {"ReqMem", CellShape::amount},
    {"ReqTRES", CellShape::tres},
    {"AllocTRES", CellShape::tres},
    {"ReqGRES", CellShape::names},

    {"AdminComment", CellShape::text},
    {"Comment", CellShape::text},
    {"Container", CellShape::text},
    {"Extra", CellShape::text},
    {"Licenses", CellShape::constraint},
    {"StdErr", CellShape::text},
    {"StdIn", CellShape::text},
    {"StdOut", CellShape::text},
    {"SubmitLine", CellShape::text},
    {"SystemComment", CellShape::text},
    {"WCKey", CellShape::text},
    {"WorkDir", CellShape::text},
    // These only help to tell where such a column ends.
    {"ConsumedEnergyRaw", CellShape::amount},
    {"CPUTime", CellShape::amount},
    {"DBIndex", CellShape::amount},
    {"GID", CellShape::amount},
    {"Suspended", CellShape::amount},
    {"TotalCPU", CellShape::amount},
};

// CPUs or nodes.
std::optional<std::uint64_t> parse_size(std::string_view text) {
  const auto count = parse_quantity(text);
  return count < 2'000'000'000U ? count : std::nullopt;
}

template <typename Parse>
std::optional<std::uint64_t> tres_item(SacctRow& row, Sacct::Column column, std::string_view item,
                                       Parse parse) {
  for (const std::string_view pair : split(row.text({column}))) {
    if (pair.starts_with(item)) return row.checked(column, pair.substr(item.size()), parse);
  }
  return std::nullopt;
}

std::uint64_t first_positive(std::initializer_list<std::optional<std::uint64_t>> counts) {
  const auto* found = std::ranges::find_if(counts, [](const auto& count) { return count > 0U; });
  return found == counts.end() ? 0 : **found;
}

void read_sacct_memory(SacctRow& row, std::uint64_t nodes, Resources& job) {
  // Up to 20.11 ReqMem ends in c or n, for each CPU or node. Later it is the job's total.
  std::string_view asked = row.text({Sacct::req_mem});
  const char per = asked.ends_with('c') || asked.ends_with('n') || asked.ends_with('?') ? asked.back() : '\0';
  if (per != 0) asked.remove_suffix(1);
  const std::uint64_t amount = first_positive(
      {row.checked(Sacct::req_mem, asked, parse_memory_amount),
       per != 0 ? std::nullopt : tres_item(row, Sacct::req_tres, "mem=", parse_memory_amount),
       per != 0 ? std::nullopt : tres_item(row, Sacct::alloc_tres, "mem=", parse_memory_amount)});
  if (amount == 0) return;
  if (per == 'c') {
    job.memory_per_cpu = amount;
  } else if (per == 'n' || job.max_nodes) {
    job.memory_per_node = std::max<std::uint64_t>(per == 'n' ? amount : amount / nodes, 1);
  } else {
    job.memory_per_cpu = std::max<std::uint64_t>(amount / job.min_cpus, 1);
  }
}

void read_sacct_gres(SacctRow& row, std::uint64_t nodes, Resources& job) {
  const bool is_asked = row.text({Sacct::req_tres}).find("gres/") != std::string_view::npos;
  const Sacct::Column column = is_asked ? Sacct::req_tres : Sacct::alloc_tres;
  for (const std::string_view item : split(row.text({column}))) {
    const std::size_t equals = item.rfind('=');
    if (!item.starts_with("gres/") || equals == std::string_view::npos) continue;
    const auto names = split(item.substr(5, equals - 5), ":");
    const auto count = row.checked(column, item.substr(equals + 1), parse_quantity);
    if (names.empty() || count.value_or(0) == 0) continue;
    // Slurm measures these two. Only a job that asks for one means a GRES of the site's own.
    if (!is_asked && (names[0] == "gpumem" || names[0] == "gpuutil")) continue;
    const bool even = *count % nodes == 0;
    // A typed count repeats the untyped one before it.
    std::erase_if(job.gres,
                  [&](const GresRequest& gres) { return gres.name == names[0] && gres.type.empty(); });
    job.gres.push_back({even ? GresRequest::Per::node : GresRequest::Per::job, std::string(names[0]),
                        std::string(names.size() > 1 ? names[1] : ""), even ? *count / nodes : *count});
  }
  if (!job.gres.empty()) return;
  const auto per_node = [](std::string_view text) {
    return parse_gres_request(text, GresRequest::Per::node);
  };
  job.gres = row.value({Sacct::req_gres}, per_node).value_or(job.gres);
}

// A job had --exclusive if it got whole nodes that neither its size nor its partition explains.
bool got_whole_nodes(const Cluster& cluster, const Resources& job, std::uint64_t nodes, std::uint64_t got) {
  const Partition* partition =
      job.partitions.empty() ? cluster.default_partition() : cluster.find_partition(job.partitions[0]);
  if (!partition || partition->over_subscribe.mode == OverSubscribe::Mode::exclusive ||
      partition->resources.unit == ConsumableUnit::socket || cluster.plugins.select == SelectPlugin::linear)
    return false;
  const std::uint64_t asked = (job.min_cpus + nodes - 1) / nodes;
  return std::ranges::any_of(cluster.groups, [&](const NodeGroup& group) {
    return group.cpus * nodes == got && asked + group.threads_per_core <= group.cpus &&
           !group.nodes.empty() && partition->nodes.contains(group.nodes.front());
  });
}

SharingOption sharing_named(std::string_view word) {
  return iequals(word, "NODE")   ? SharingOption::exclusive
         : iequals(word, "USER") ? SharingOption::user
         : iequals(word, "MCS")  ? SharingOption::mcs
         : iequals(word, "TOPO") ? SharingOption::topo
                                 : SharingOption::unset;
}

}  // namespace

ColumnKinds sacct_columns() {
  static_assert(sacct_column_kinds[Sacct::column_count - 1].name == "ReqGRES");
  return sacct_column_kinds;
}

std::string_view SacctRow::text(Columns columns) const {
  for (const Sacct::Column column : columns) {
    if (!is_absent(values_[column])) return values_[column];
  }
  return {};
}

void SacctRow::cannot_read(Sacct::Column column, std::string_view field) {
  if (problem) return;
  const ColumnKind& kind = sacct_column_kinds[column];
  problem = Error{.cause = fmt::format("cannot read '{}' in the column {}", field, kind.name)};
  if (kind.shape == CellShape::time)
    problem->remedy = "A time is written as 2026-03-01T08:00:00, or in seconds since 1970.";
}

JobOwner SacctRow::owner() const {
  return {std::string(text({Sacct::user, Sacct::uid})), std::string(text({Sacct::account})),
          std::string(text({Sacct::qos}))};
}

JobRequest SacctRow::request(bool has_started, const Cluster* cluster) {
  JobRequest asked{.time_limit = value({Sacct::time_limit, Sacct::time_limit_raw}, parse_minutes),
                   .reservation = std::string(text({Sacct::reservation}))};
  if (asked.time_limit == 0U) asked.time_limit = unlimited;
  Resources& job = asked.leader();
  for (const std::string_view name : split(text({Sacct::partition}))) job.partitions.emplace_back(name);
  job.constraint = text({Sacct::constraints});
  const auto size_in = [&](Sacct::Column column) { return value({column}, parse_size); };
  const std::uint64_t used = first_positive({size_in(Sacct::alloc_nodes), size_in(Sacct::nnodes),
                                             tres_item(*this, Sacct::alloc_tres, "node=", parse_size)});
  const std::uint64_t nodes = first_positive(
      {used, size_in(Sacct::req_nodes), tres_item(*this, Sacct::req_tres, "node=", parse_size), 1});
  const std::uint64_t got = first_positive({size_in(Sacct::ncpus), size_in(Sacct::alloc_cpus),
                                            tres_item(*this, Sacct::alloc_tres, "cpu=", parse_size)});
  const std::uint64_t cpus =
      first_positive({size_in(Sacct::req_cpus), tres_item(*this, Sacct::req_tres, "cpu=", parse_size), got});
  lacks_cpus = cpus == 0;
  job.min_nodes = nodes;
  // Until a job has started, sacct gives only the least number of nodes.
  if (has_started && used > 0) job.max_nodes = nodes;
  job.tasks = job.min_cpus = static_cast<std::uint32_t>(std::max(cpus, nodes));
  job.sharing = sharing_named(text({Sacct::exclusive}));
  if (cluster && got > cpus && got_whole_nodes(*cluster, job, nodes, got))
    job.sharing = SharingOption::exclusive;
  read_sacct_memory(*this, nodes, job);
  read_sacct_gres(*this, nodes, job);
  return asked;
}

}  // namespace confc
