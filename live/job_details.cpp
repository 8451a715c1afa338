#include "live/job_details.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/job_options.h"
#include "live/listing.h"

namespace confc::live {
namespace {

constexpr std::string_view record_start = "JobId=";

// A record runs to the next line that begins one.
std::vector<std::string_view> job_records(std::string_view text) {
  std::vector<std::string_view> records;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find("\nJobId="), text.size() - 1) + 1;
    if (text.starts_with(record_start)) records.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return records;
}

// The record on one line, without the job's name, command, folder, comments and output files. Empty when it
// is not the record of this job.
std::string without_users_text(std::string_view record, const LiveJob& job) {
  constexpr std::string_view name_key = " JobName=";
  const std::size_t name = record.find(name_key);
  if (name == std::string_view::npos) return {};
  std::string_view rest = record.substr(name + name_key.size());
  if (rest.starts_with(job.name)) rest.remove_prefix(job.name.size());
  const std::size_t begin = rest.find(fmt::format(" UserId={}(", job.user));
  const std::size_t end = rest.find(" Command=", begin);
  if (end == std::string_view::npos) return {};
  std::string_view tail = rest.substr(end);
  for (const std::string_view key : {" WorkDir=", " StdOut="}) {
    if (const std::size_t at = tail.rfind(key); at != std::string_view::npos) tail.remove_prefix(at);
  }
  std::string line = fmt::format("{}{}{}", record.substr(0, name), rest.substr(begin, end - begin), tail);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::vector<LiveShare> shares_of(const ScontrolRecord& record) {
  std::vector<LiveShare> shares;
  for (const auto& [key, value] : record.fields()) {
    if (key == "MinCPUsNode") break;
    if (key == "Nodes") shares.push_back({.nodes = value});
    if (shares.empty()) continue;
    if (key == "CPU_IDs") shares.back().cpu_ids = value;
    if (key == "Mem") shares.back().memory = parse_decimal(value).value_or(0);
    if (key == "GRES") shares.back().gres = value;
  }
  return shares;
}

void take_details(const ScontrolRecord& record, LiveJob& job) {
  const std::string_view nice = record.field("Nice");
  const std::string_view cpus = record.field("NumCPUs");
  std::from_chars(nice.data(), nice.data() + nice.size(), job.nice);
  job.options = sbatch_options_of(record);
  job.constraint = record.field("Features");
  job.prefer = record.field("Prefer");
  job.dependency = record.field("Dependency");
  job.priority = record.number("Priority").value_or(0);
  job.cpus = parse_decimal(cpus.substr(0, cpus.find('-'))).value_or(0);
  job.eligible_time = record.number("EligibleTime").value_or(0);
  job.accrue_time = record.number("AccrueTime").value_or(0);
  if (job.running()) job.shares = shares_of(record);
  // squeue cuts a long list of tasks short.
  if (!job.tasks())
    job.shown_id = fmt::format("{}_[{}]", record.field("ArrayJobId"), record.field("ArrayTaskId"));
}

// The items of a list in which commas may also stand in brackets.
std::vector<std::string_view> bracketed_items(std::string_view text) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    std::size_t end = text.find_first_of(",(");
    if (end != std::string_view::npos && text[end] == '(') end = text.find(',', text.find(')', end));
    items.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end, text.size() - 1) + 1);
  }
  return items;
}

}  // namespace

std::vector<std::string> details_command() {
  return {"env",       "SLURM_BITSTR_LEN=0", "scontrol", "--local", "--all",
          "--details", "--oneliner",         "show",     "job"};
}

Result<void> add_details(std::vector<LiveJob>& jobs, std::string_view text) {
  const std::vector<std::string_view> records = job_records(text);
  if (!text.ends_with('\n') ||
      (records.empty() && text.find("No jobs in the system") == std::string_view::npos))
    return unintelligible("scontrol", text);
  std::unordered_map<std::string_view, std::string_view> by_id;
  for (const std::string_view record : records) {
    const std::string_view id = record.substr(record_start.size(), record.find(' ') - record_start.size());
    if (const auto [entry, is_new] = by_id.emplace(id, record); !is_new) entry->second = {};
  }
  std::erase_if(jobs, [&](const LiveJob& job) { return !by_id.contains(job.id); });
  for (LiveJob& job : jobs) {
    if (!job.pending() && !job.running()) continue;
    if (const std::string line = without_users_text(by_id[job.id], job); !line.empty())
      take_details(ScontrolRecord(line), job);
  }
  return {};
}

// "afterok:1(unfulfilled)?after:2+5(failed)", in which +5 is a delay
std::vector<LiveDependency> dependencies_in(std::string_view text) {
  std::vector<LiveDependency> found;
  for (const std::string_view item : split(text, ",?")) {
    const auto parts = split(item.substr(0, item.find_first_of("+(")), ":");
    if (parts.empty()) continue;
    found.push_back({.kind = std::string(parts[0]),
                     .job = std::string(parts.size() > 1 ? parts[1] : ""),
                     .failed = item.ends_with("(failed)")});
  }
  return found;
}

std::vector<LiveGres> held_gres_in(std::string_view text) {
  // Some releases print a missing type.
  constexpr std::string_view no_type = ":(null)";
  std::string plain(text);
  for (std::size_t at = plain.find(no_type); at != std::string::npos; at = plain.find(no_type, at))
    plain.erase(at, no_type.size());
  std::vector<LiveGres> found;
  for (const std::string_view item : bracketed_items(plain)) {
    const std::size_t open = std::min(item.find('('), item.size());
    const std::vector<GresCount> amount = gres_in(item.substr(0, open));
    if (amount.empty()) continue;
    LiveGres& gres = found.emplace_back(LiveGres{.amount = amount.front()});
    std::string_view inside = item.substr(std::min(open + 1, item.size()));
    inside = inside.substr(0, inside.find(')'));
    if (inside.starts_with("CNT:")) {
      gres.amount.count = parse_decimal(inside.substr(4)).value_or(0);
    } else if (inside.starts_with("IDX:")) {
      if (inside != "IDX:N/A") gres.indices = inside.substr(4);
    } else {
      for (const std::string_view device : split(inside))
        gres.per_device.push_back(parse_decimal(device.substr(0, device.find('/'))).value_or(0));
    }
  }
  return found;
}

}  // namespace confc::live
