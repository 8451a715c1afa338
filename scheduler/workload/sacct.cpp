#include "scheduler/workload/sacct.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <initializer_list>

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "scheduler/job/array.h"
#include "scheduler/job/sbatch/option_values.h"

namespace confc {
namespace {

using ColumnNames = std::initializer_list<std::string_view>;

// What sacct prints where it has no value.
bool is_absent(std::string_view text) {
  return text.empty() || iequals(text, "Unknown") || iequals(text, "None") || iequals(text, "INVALID") ||
         iequals(text, "Partition_Limit") || iequals(text, "N/A");
}

// 2024-03-01T08:00:00, or seconds since 1970.
std::optional<SimTime> parse_timestamp(std::string_view text) {
  if (const auto seconds = parse_decimal(text)) {
    return *seconds < (std::uint64_t{1} << 40) ? std::optional(static_cast<SimTime>(*seconds)) : std::nullopt;
  }
  std::vector<unsigned> parts;
  for (const std::string_view part : split(text, "-T: ")) parts.push_back(parse_count(part).value_or(~0U));
  if (parts.size() != 6 || parts[0] < 1970 || parts[0] > 9999 || parts[1] > 12 || parts[2] > 31)
    return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(parts[0])),
                                         std::chrono::month(parts[1]), std::chrono::day(parts[2])};
  if (!date.ok() || parts[3] > 23 || parts[4] > 59 || parts[5] > 60) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * SimTime{86400} + parts[3] * 3600 +
         parts[4] * 60 + parts[5];
}

// "1.50G" in the unit that a bare number has: `units` lists the suffixes, and `bare` is that of no suffix.
std::optional<std::uint64_t> parse_amount(std::string_view text, std::string_view units, char bare) {
  double amount = 0;
  const auto [rest, problem] =
      std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed);
  const std::string unit = to_upper(std::string_view(rest, text.data() + text.size()));
  const std::size_t step = units.find(unit.empty() ? bare : unit[0]);
  if (problem != std::errc() || unit.size() > 1 || step == std::string_view::npos) return std::nullopt;
  amount =
      std::ceil(amount * std::pow(1024.0, static_cast<double>(step) - static_cast<double>(units.find(bare))));
  if (!(amount >= 0 && amount < 2e9)) return std::nullopt;
  return static_cast<std::uint64_t>(amount);
}

std::optional<std::uint64_t> parse_quantity(std::string_view text) { return parse_amount(text, "1KM", '1'); }
std::optional<std::uint64_t> parse_memory_amount(std::string_view text) {
  return parse_amount(text, "KMGTP", 'M');
}

class SacctRow {
 public:
  SacctRow(const std::vector<std::string>& columns, std::vector<std::string_view> fields)
      : columns_(columns), fields_(std::move(fields)) {}

  // The first of the columns that has a value.
  std::string_view text(ColumnNames names) const {
    for (const std::string_view name : names) {
      const auto at = static_cast<std::size_t>(std::ranges::find(columns_, name) - columns_.begin());
      if (at < fields_.size() && (name == "jobname" || !is_absent(trim(fields_[at]))))
        return trim(fields_[at]);
    }
    return {};
  }

  template <typename Parse>
  auto value(ColumnNames names, Parse parse) {
    return checked(*names.begin(), text(names), parse);
  }

  // An item such as cpu=4 of a list of trackable resources.
  template <typename Parse>
  auto tres(std::string_view column, std::string_view item, Parse parse) {
    for (const std::string_view pair : split(text({column}))) {
      if (pair.starts_with(item)) return checked(column, pair.substr(item.size()), parse);
    }
    return checked(column, "", parse);
  }

  template <typename Parse>
  auto checked(std::string_view column, std::string_view field, Parse parse) -> decltype(parse(field)) {
    if (field.empty()) return std::nullopt;
    auto parsed = parse(field);
    if (!parsed && problem.empty()) problem = fmt::format("cannot read '{}' in the column {}", field, column);
    return parsed;
  }

  std::string problem;  // the first

 private:
  const std::vector<std::string>& columns_;
  std::vector<std::string_view> fields_;
};

std::uint32_t first_positive(std::initializer_list<std::optional<std::uint64_t>> counts) {
  for (const auto& count : counts) {
    if (count > 0U) return static_cast<std::uint32_t>(*count);
  }
  return 0;
}

void read_sacct_memory(SacctRow& row, std::uint32_t nodes, Resources& job) {
  // Up to 20.11 ReqMem ends in c or n, for each CPU or node. Later it is the job's total.
  std::string_view asked = row.text({"reqmem"});
  const char per = asked.ends_with('c') || asked.ends_with('n') || asked.ends_with('?') ? asked.back() : '\0';
  if (per != 0) asked.remove_suffix(1);
  const std::uint64_t amount =
      first_positive({row.checked("reqmem", asked, parse_memory_amount),
                      per != 0 ? std::nullopt : row.tres("reqtres", "mem=", parse_memory_amount),
                      per != 0 ? std::nullopt : row.tres("alloctres", "mem=", parse_memory_amount)});
  if (amount == 0) return;
  if (per == 'c') {
    job.memory_per_cpu = amount;
  } else if (per == 'n' || job.max_nodes) {
    job.memory_per_node = std::max<std::uint64_t>(per == 'n' ? amount : amount / nodes, 1);
  } else {
    job.memory_per_cpu = std::max<std::uint64_t>(amount / job.min_cpus, 1);
  }
}

void read_sacct_gres(SacctRow& row, std::uint32_t nodes, Resources& job) {
  const std::string_view column =
      row.text({"reqtres"}).find("gres/") != std::string_view::npos ? "reqtres" : "alloctres";
  for (const std::string_view item : split(row.text({column}))) {
    const std::size_t equals = item.rfind('=');
    if (!item.starts_with("gres/") || equals == std::string_view::npos) continue;
    const auto names = split(item.substr(5, equals - 5), ":");
    const auto count = row.checked(column, item.substr(equals + 1), parse_quantity);
    if (names.empty() || count.value_or(0) == 0 || names[0] == "gpumem" || names[0] == "gpuutil") continue;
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
  job.gres = row.value({"reqgres"}, per_node).value_or(job.gres);
}

void read_sacct_resources(SacctRow& row, bool started, WorkloadRecord& record) {
  Resources& job = record.request.leader();
  for (const std::string_view name : split(row.text({"partition"}))) job.partitions.emplace_back(name);
  job.constraint = row.text({"constraints"});
  const auto least = [](std::string_view text) { return parse_quantity(text.substr(0, text.find('-'))); };
  const std::uint32_t used = first_positive({row.value({"allocnodes"}, least), row.value({"nnodes"}, least),
                                             row.tres("alloctres", "node=", least)});
  const std::uint32_t nodes =
      first_positive({used, row.value({"reqnodes"}, least), row.tres("reqtres", "node=", least), 1});
  const std::uint32_t cpus = first_positive(
      {row.value({"reqcpus"}, least), row.tres("reqtres", "cpu=", least), row.value({"ncpus"}, least),
       row.value({"alloccpus"}, least), row.tres("alloctres", "cpu=", least)});
  if (cpus == 0) record.warnings.emplace_back("a job without a number of CPUs is given one on each node");
  job.min_nodes = nodes;
  // Until a job has started, sacct gives only the least number of nodes.
  if (started && used > 0) job.max_nodes = nodes;
  job.tasks = job.min_cpus = std::max(cpus, nodes);
  read_sacct_memory(row, nodes, job);
  read_sacct_gres(row, nodes, job);
}

std::optional<SimTime> parse_elapsed(std::string_view text) {
  const auto seconds = parse_seconds(text);
  return seconds && *seconds < (std::uint64_t{1} << 40) ? std::optional(static_cast<SimTime>(*seconds))
                                                        : std::nullopt;
}

// Returns whether the job started.
bool read_sacct_times(SacctRow& row, WorkloadRecord& record) {
  const auto submit = row.value({"submit"}, parse_timestamp);
  const auto eligible = row.value({"eligible"}, parse_timestamp);
  const auto start = row.value({"start"}, parse_timestamp);
  const auto end = row.value({"end"}, parse_timestamp);
  auto elapsed = row.value({"elapsed"}, parse_elapsed);
  if (!elapsed) elapsed = row.value({"elapsedraw"}, parse_count);
  if (!elapsed && start && end) elapsed = *end - *start;
  if (row.problem.empty() && !submit) row.problem = "the job has no submit time";
  if (row.problem.empty() && elapsed < 0 && elapsed) row.problem = "the job ends before it starts";
  record.submit = submit.value_or(0);
  if (eligible > record.submit) record.request.begin = static_cast<std::uint64_t>(*eligible - record.submit);
  record.request.time_limit = row.value({"timelimit", "timelimitraw"}, parse_minutes);
  if (record.request.time_limit == 0U) record.request.time_limit = unlimited;

  // Older releases give a job that was cancelled while it waited a start time equal to its end.
  const std::string_view state = row.text({"state"});
  const bool waited = istarts_with(state, "PENDING") || istarts_with(state, "CANCELLED");
  const bool started = elapsed > 0 || (elapsed && !waited && (start || !state.empty()));
  if (started) {
    record.runs = *elapsed;
  } else if (end || istarts_with(state, "CANCELLED")) {
    record.cancel = std::max(end.value_or(0), record.submit);
  } else {
    record.warnings.emplace_back("a job without a run time is taken to run for its whole time limit");
  }
  return started;
}

}  // namespace

bool SacctFormat::is_header(std::string_view line) {
  return std::ranges::any_of(split(line, "|"), [](std::string_view name) {
    return iequals(trim(name), "JobID") || iequals(trim(name), "JobIDRaw");
  });
}

Result<SacctFormat> SacctFormat::from_header(std::string_view line) {
  SacctFormat format;
  for (const std::string_view name : split_fields(line, '|')) format.columns_.push_back(to_lower(trim(name)));
  const auto has = [&](std::string_view name) { return std::ranges::count(format.columns_, name) > 0; };
  const bool has_run_time = has("elapsed") || has("elapsedraw") || (has("start") && has("end"));
  if (has("submit") && has_run_time) return format;
  return fail(Error{.cause = has("submit") ? "the header has neither Elapsed nor Start and End"
                                           : "the header has no Submit column",
                    .remedy = "'confc simulate --help' gives the sacct command."});
}

Result<std::optional<WorkloadRecord>> SacctFormat::read(std::string_view line) const {
  auto fields = split_fields(line, '|');
  // sacct does not escape a | in a job's name.
  const auto name = std::ranges::find(columns_, "jobname") - columns_.begin();
  if (fields.size() > columns_.size() && name < std::ssize(columns_)) {
    const auto first = fields.begin() + name;
    const auto last = first + (std::ssize(fields) - std::ssize(columns_));
    *first = std::string_view(first->begin(), last->end());
    fields.erase(first + 1, last + 1);
  }
  if (fields.size() != columns_.size()) {
    return fail(fmt::format("the record has {}, and the header {}", counted(fields.size(), "field"),
                            columns_.size()));
  }
  SacctRow row(columns_, std::move(fields));
  const std::string_view id = row.text({"jobid", "jobidraw"});
  if (id.empty() || !is_digit(id[0])) return fail(fmt::format("'{}' is not a job id", id));
  if (id.find('.') != std::string_view::npos && id.find('[') == std::string_view::npos) return std::nullopt;

  WorkloadRecord record{.id = std::string(id.substr(0, id.find("_[")))};
  if (record.id.size() < id.size()) {
    const auto tasks = id.substr(record.id.size() + 1);
    // sacct cuts a long list of tasks short, unless SLURM_BITSTR_LEN is 0.
    if (!tasks.ends_with(']') || tasks.find("...") != std::string_view::npos) {
      return fail(Error{.cause = fmt::format("the list of tasks in '{}' is cut short", id),
                        .remedy = "Run sacct with SLURM_BITSTR_LEN=0."});
    }
    record.request.array = row.checked("jobid", tasks.substr(0, tasks.size() - 1), parse_array);
  }
  record.request.name = row.text({"jobname"});
  record.request.owner = {std::string(row.text({"user", "uid"})), std::string(row.text({"account"})),
                          std::string(row.text({"qos"}))};
  const bool started = read_sacct_times(row, record);
  read_sacct_resources(row, started, record);
  if (!row.problem.empty()) return fail(row.problem);
  return record;
}

}  // namespace confc
