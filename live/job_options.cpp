#include "live/job_options.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "live/job.h"

namespace confc::live {
namespace {

using OptionWords = std::vector<std::string>;

// One of the numbers in a value such as 2-4 or 0:0:*:1, and 0 where there is none.
std::uint64_t number_at(std::string_view value, std::size_t place) {
  const auto parts = split(value, "-:");
  return place < parts.size() ? parse_decimal(parts[place]).value_or(0) : 0;
}

void add_count(OptionWords& words, std::string_view option, std::uint64_t count) {
  if (count != 0) words.push_back(fmt::format("--{}={}", option, count));
}

std::uint64_t nodes_asked(const ScontrolRecord& record) {
  for (const std::string_view item : split(record.field(record.has("ReqTRES") ? "ReqTRES" : "TRES"))) {
    if (item.starts_with("node=")) return std::max<std::uint64_t>(number_at(item.substr(5), 0), 1);
  }
  return 1;
}

// NumNodes begins with an estimate, and has a maximum only after -N, or where Slurm took it from -n.
void add_nodes(const ScontrolRecord& record, OptionWords& words) {
  const std::string_view shown = record.field("NumNodes");
  if (shown.find_first_of(",:") != std::string_view::npos)
    return words.push_back(fmt::format("--nodes={}", shown));
  const std::uint64_t least = nodes_asked(record);
  const std::uint64_t most = std::max(number_at(shown, 1), least);
  const bool follows_tasks = most > least && most == record.number("NumTasks");
  if (least == 1 && (follows_tasks || number_at(shown, 1) == 0)) return;
  words.push_back(most == least ? fmt::format("--nodes={}", least)
                                : fmt::format("--nodes={}-{}", least, most));
  if (follows_tasks) words.emplace_back("--use-min-nodes");
}

void add_tasks(const ScontrolRecord& record, OptionWords& words) {
  const std::string_view per = record.field("NtasksPerN:B:S:C");
  const std::uint64_t tasks = record.number("NumTasks").value_or(0);
  const std::uint64_t cpus_each = record.number("CPUs/Task").value_or(1);
  const std::uint64_t per_node = std::max<std::uint64_t>(number_at(per, 0), 1);
  const bool is_implied = tasks == nodes_asked(record) * per_node || record.has("NtasksPerTRES");
  if (!is_implied || !gres_in(record.field("TresPerTask")).empty()) add_count(words, "ntasks", tasks);
  if (cpus_each > 1 && !record.field("CpusPerTres").starts_with("gres"))
    add_count(words, "cpus-per-task", cpus_each);
  add_count(words, "ntasks-per-node", number_at(per, 0));
  add_count(words, "ntasks-per-socket", number_at(per, 2));
  add_count(words, "ntasks-per-core", number_at(per, 3));
  add_count(words, "ntasks-per-gpu", record.number("NtasksPerTRES").value_or(0));
  add_count(words, "sockets-per-node", record.number("Socks/Node").value_or(0));
  add_count(words, "cores-per-socket", number_at(record.field("ReqB:S:C:T"), 2));
  add_count(words, "threads-per-core", number_at(record.field("ReqB:S:C:T"), 3));
  if (const auto least = record.number("MinCPUsNode"); least > cpus_each * per_node)
    add_count(words, "mincpus", *least);
  if (number_at(record.field("NumCPUs"), 0) < tasks) words.emplace_back("--overcommit");
}

std::string gres_text(const GresCount& gres, bool with_name) {
  return fmt::format("{}{}{}{}{}", with_name ? gres.name : "", with_name ? ":" : "", gres.type,
                     gres.type.empty() ? "" : ":", gres.count);
}

// Returns whether the job has GPUs.
bool add_gres(const ScontrolRecord& record, OptionWords& words) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> options{
      {{"TresPerNode", "gres"},
       {"TresPerJob", "gpus"},
       {"TresPerSocket", "gpus-per-socket"},
       {"TresPerTask", "gpus-per-task"}}};
  bool has_gpus = false;
  for (const auto& [key, option] : options) {
    OptionWords items;
    for (const GresCount& gres : gres_in(record.field(key))) {
      has_gpus |= gres.name == "gpu";
      if (option == "gres" || gres.name == "gpu") {
        items.push_back(gres_text(gres, option == "gres"));
      } else if (key == "TresPerTask") {
        words.push_back(fmt::format("--tres-per-task=gres/{}", gres_text(gres, true)));
      }
    }
    if (!items.empty()) words.push_back(fmt::format("--{}={}", option, join(items)));
  }
  return has_gpus;
}

// A partition's DefMemPerGPU and DefCpuPerGPU are printed without "gres" in front.
void add_memory(const ScontrolRecord& record, bool has_gpus, OptionWords& words) {
  const auto per_gpu = [&](std::string_view key) {
    const std::string_view value = record.field(key);
    return value.starts_with("gres") ? number_at(value.substr(value.find_last_of(":=") + 1), 0) : 0;
  };
  add_count(words, "cpus-per-gpu", per_gpu("CpusPerTres"));
  add_count(words, "mem-per-gpu", per_gpu("MemPerTres"));
  if (const std::string_view disk = record.field("MinTmpDiskNode"); !disk.empty() && disk != "0")
    words.push_back(fmt::format("--tmp={}", disk));
  if (has_gpus && record.has("MemPerTres")) return;
  if (record.has("MinMemoryCPU"))
    words.push_back(fmt::format("--mem-per-cpu={}", record.field("MinMemoryCPU")));
  if (record.has("MinMemoryNode")) words.push_back(fmt::format("--mem={}", record.field("MinMemoryNode")));
}

// Before 26.05, OverSubscribe=NO stands for --exclusive, and OK for neither option.
void add_sharing(const ScontrolRecord& record, OptionWords& words) {
  const std::string_view sharing = record.field("OverSubscribe");
  const std::string_view exclusive =
      record.has("Exclusive") ? record.field("Exclusive") : (sharing == "NO" ? "NODE" : sharing);
  if (exclusive == "NODE") {
    words.emplace_back("--exclusive");
  } else if (exclusive == "USER" || exclusive == "MCS" || exclusive == "TOPO") {
    words.push_back("--exclusive=" + to_lower(exclusive));
  } else if (sharing == "YES") {
    words.emplace_back("--oversubscribe");
  }
}

void add_flags(const ScontrolRecord& record, OptionWords& words) {
  constexpr std::array<std::array<std::string_view, 3>, 7> flags{{
      {"Contiguous", "1", "--contiguous"},
      {"SpreadJob", "Yes", "--spread-job"},
      {"SpreadSegments", "Yes", "--spread-segments"},
      {"ConsolidateSegments", "Yes", "--consolidate-segments"},
      {"GresEnforceBind", "Yes", "--gres-flags=enforce-binding"},
      {"GresEnforceBind", "No", "--gres-flags=disable-binding"},
      {"Requeue", "0", "--no-requeue"},
  }};
  for (const auto& [key, value, option] : flags) {
    if (record.field(key) == value) words.emplace_back(option);
  }
  add_count(words, "segment", record.number("SegmentSize").value_or(0));
  add_count(words, "core-spec", record.number("CoreSpec").value_or(0));
  add_count(words, "thread-spec", record.number("ThreadSpec").value_or(0));
  if (const std::string_view least = record.field("TimeMin"); !least.empty() && least != "N/A")
    add_count(words, "time-min", parse_minutes(least).value_or(0));
  if (record.has("Switches")) words.push_back(fmt::format("--switches={}", record.field("Switches")));
}

}  // namespace

std::string sbatch_options_of(const ScontrolRecord& record) {
  OptionWords words;
  add_nodes(record, words);
  add_tasks(record, words);
  add_memory(record, add_gres(record, words), words);
  add_sharing(record, words);
  add_flags(record, words);
  return words.empty() ? "--mincpus=1" : join(words, " ");
}

}  // namespace confc::live
