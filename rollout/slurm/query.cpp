#include "rollout/slurm/query.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "rollout/hosts/digest.h"

namespace confc::rollout {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::array<std::string_view, 11> job_columns{"%A", "%i", "%u", "%j", "%T", "%r",
                                                       "%P", "%N", "%n", "%x", "%v"};

// Only --Format has these columns, and only --format has the excluded nodes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> request_columns{{
    {"JobID", ""},
    {"NumNodes", "--nodes="},
    {"NumTasks", "--ntasks="},
    {"cpus-per-task", "--cpus-per-task="},
    {"MinMemory", "--mem="},  // it may be for each CPU, which asks no less of a node
    {"TimeLimit", "--time="},
    {"tres-per-node", "--gres="},
    {"tres-per-job", "--gpus="},
    {"Feature", "--constraint="},
}};

// A name may hold spaces, so it ends where the next key begins.
std::vector<Shown> parse_shown(std::string_view text, std::string_view key) {
  std::vector<Shown> records;
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with(key)) continue;
    const std::string_view name = line.substr(key.size());
    records.push_back({std::string(name.substr(0, name.rfind(' ', name.find('=')))), std::string(line)});
  }
  return records;
}

// Each cell ends in `mark`, since a job's name may hold any other separator, even a newline.
std::vector<Row> parse_rows(std::string_view text, std::string_view mark, std::size_t columns) {
  std::vector<Row> rows;
  Row row;
  for (std::size_t end = text.find(mark); end != std::string_view::npos; end = text.find(mark)) {
    std::string_view cell = text.substr(0, end);
    // Before a row's first cell stands the last row's newline, and perhaps a warning.
    if (row.empty()) cell.remove_prefix(cell.rfind('\n') + 1);
    row.push_back(cell == "(null)" || cell == "N/A" ? std::string_view() : cell);
    text.remove_prefix(end + mark.size());
    if (row.size() == columns) rows.push_back(std::exchange(row, {}));
  }
  return rows;
}

std::vector<Job> parse_jobs(std::string_view text, std::string_view mark) {
  std::vector<Job> jobs;
  for (const Row& row : parse_rows(text, mark, job_columns.size())) {
    const auto cell = [&](std::size_t column) { return std::string(row[column]); };
    const auto partitions = split(row[6]);
    jobs.push_back({cell(0),
                    cell(1),
                    cell(2),
                    cell(3),
                    cell(4),
                    cell(5),
                    {partitions.begin(), partitions.end()},
                    cell(7),
                    cell(8),
                    cell(9),
                    cell(10)});
  }
  return jobs;
}

// "gres:gpu:2" or "gres/gpu:2" as sbatch's option takes it; empty for what that option cannot say.
std::string option_value(std::string_view option, std::string_view cell) {
  if (option == "--mem=") return cell.starts_with('0') ? "" : std::string(cell);
  if (option == "--time=") return !cell.empty() && is_digit(cell.front()) ? std::string(cell) : "";
  if (option != "--gres=" && option != "--gpus=") return std::string(cell);
  std::vector<std::string> items;
  for (std::string_view item : split(cell)) {
    if (item.starts_with("gres:") || item.starts_with("gres/")) item.remove_prefix(5);
    if (option == "--gpus=") {
      if (!item.starts_with("gpu:") && !item.starts_with("gpu=")) continue;
      item.remove_prefix(4);
    }
    std::ranges::replace(items.emplace_back(item), '=', ':');
  }
  return join(items);
}

void add_requests(std::vector<Job>& jobs, std::string_view text, std::string_view mark) {
  std::unordered_map<std::string_view, Job*> by_id;
  for (Job& job : jobs) {
    if (job.pending()) by_id.emplace(job.id, &job);
  }
  for (const Row& row : parse_rows(text, mark, request_columns.size())) {
    const auto found = by_id.find(row[0]);
    if (found == by_id.end()) continue;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::string_view option = request_columns[column].second;
      const std::string value = option_value(option, row[column]);
      if (!value.empty()) found->second->options.push_back(std::string(option) + value);
    }
  }
}

void add_settings(SlurmState& state, std::string_view text) {
  constexpr std::string_view heading = "Configuration data as of ";
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with(heading))
      state.loaded_at = parse_decimal(trim(line.substr(heading.size()))).value_or(0);
    const std::size_t equals = line.find(" =");
    if (equals == std::string_view::npos) continue;
    state.settings.emplace(to_lower(trim(line.substr(0, equals))), trim(line.substr(equals + 2)));
  }
}

// Without --states it lists the jobs that wait or run. Without --local it may list a whole federation's.
std::vector<std::string> squeue(std::initializer_list<std::string> options) {
  std::vector<std::string> words{"squeue", "--local", "--all", "--noheader"};
  words.insert(words.end(), options);
  return words;
}

std::string job_format(std::string_view mark) {
  return fmt::format("--format={}{}", fmt::join(job_columns, mark), mark);
}

// Before 22.05, --states=all leaves out a job that is stopped, signalled, resized or held after a requeue.
bool omits_jobs(const SlurmState& state) {
  const std::string_view version = state.setting("SLURM_VERSION");
  return !version.empty() && version < "22.05";
}

void add_missing(std::vector<Job>& jobs, std::vector<Job> more) {
  std::unordered_set<std::string> known;
  for (const Job& job : jobs) known.insert(job.id);
  for (Job& job : more) {
    if (!known.contains(job.id)) jobs.push_back(std::move(job));
  }
}

std::vector<Op> query_ops(Query query, const std::string& mark) {
  const auto run = [](std::vector<std::string> words) { return Op{.words = std::move(words)}; };
  std::vector<Op> ops{run({"scontrol", "--all", "--oneliner", "show", "nodes"})};
  if (query == Query::nodes) return ops;
  ops.push_back(run({"scontrol", "--all", "--oneliner", "show", "partitions"}));
  ops.push_back(run({"scontrol", "--oneliner", "show", "reservations"}));
  ops.push_back(run({"scontrol", "show", "config"}));
  ops.push_back(run(squeue({"--states=all", job_format(mark)})));
  if (query == Query::state) return ops;
  std::vector<std::string> columns;
  for (const auto& [name, option] : request_columns) columns.push_back(fmt::format("{}:{}", name, mark));
  // --states=PENDING would leave out the jobs that are held after a requeue.
  ops.push_back(attempt(squeue({"--noconvert", "--Format=" + join(columns)})));
  return ops;
}

}  // namespace

Op ping_op() { return attempt({"scontrol", "ping"}); }

std::vector<std::string> parse_ping(std::string_view text) {
  std::vector<std::string> up;
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(line, " ");
    if (words.size() == 5 && words[0].starts_with("Slurmctld(") && words[4] == "UP")
      up.emplace_back(words[2]);
  }
  return up;
}

Result<SlurmState> read_slurm(Hosts& hosts, const std::string& host, Query query, Seconds limit) {
  const std::string mark = "|" + random_word() + "|";
  const Reply reply = hosts.ask(host, query_ops(query, mark), limit);
  if (!reply.ok()) return fail(reply.problem);
  SlurmState state;
  for (Shown& node : parse_shown(reply.answers[0].text, "NodeName=")) {
    std::string name = node.name;
    state.nodes.emplace(std::move(name), LiveNode{std::move(node)});
  }
  if (query == Query::nodes) return state;
  state.partitions = parse_shown(reply.answers[1].text, "PartitionName=");
  state.reservations = parse_shown(reply.answers[2].text, "ReservationName=");
  add_settings(state, reply.answers[3].text);
  state.jobs = parse_jobs(reply.answers[4].text, mark);
  if (omits_jobs(state)) {
    const Reply rest = hosts.ask(host, {{.words = squeue({job_format(mark)})}}, limit);
    if (!rest.ok()) return fail(rest.problem);
    add_missing(state.jobs, parse_jobs(rest.answers[0].text, mark));
  }
  if (query == Query::everything) add_requests(state.jobs, reply.answers[5].text, mark);
  return state;
}

}  // namespace confc::rollout
