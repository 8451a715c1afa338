#include "rollout/rehearse/edits.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include <fmt/format.h>

namespace confc::rollout {
namespace {

// Each of these names something that only the database has, or makes slurmctld insist on it.
constexpr std::array<std::string_view, 12> database_keys{"AccountingStorageType",
                                                         "AccountingStorageEnforce",
                                                         "AccountingStorageExternalHost",
                                                         "AccountingStorageTRES",
                                                         "AccountingStoreFlags",
                                                         "PriorityWeightTRES",
                                                         "TRESBillingWeights",
                                                         "QOS",
                                                         "AllowQos",
                                                         "DenyQos",
                                                         "AllowAccounts",
                                                         "DenyAccounts"};

// The last in the file comes first, so that an edit moves none that is still to be made.
using SpanEdits = std::map<Span, std::string, std::greater<>>;

void take_out_database(const Settings& settings, SpanEdits& edits) {
  for (const std::string_view key : database_keys) {
    for (const Setting* setting : settings.find_all(key)) edits[setting->span()] = "";
  }
}

void append_line(const Config& config, std::string_view line, SpanEdits& edits) {
  if (!config.slurm.root) return;
  const auto end = static_cast<std::uint32_t>(config.files[*config.slurm.root].source.bytes().size());
  edits[{*config.slurm.root, end, end}] += fmt::format("\n\n{}\n", line);
}

// A job is launched once this prolog has ended. A copy has neither the job's script nor a way to its node,
// so a launch would end the job, or slurmctld itself.
void hold_launches(const Config& config, SpanEdits& edits) {
  for (const Setting* own : config.slurm.settings.find_all("PrologSlurmctld")) edits[own->span()] = "";
  append_line(config, fmt::format("PrologSlurmctld={}", endless_prolog), edits);
}

// Slurm takes the first of two values.
void schedule_at_once(const Config& config, SpanEdits& edits) {
  if (const Setting* own = config.slurm.settings.find("SchedulerParameters")) {
    edits[own->span()] = fmt::format("SchedulerParameters=\"sched_interval=1,{}\"", own->value);
  } else {
    append_line(config, "SchedulerParameters=sched_interval=1", edits);
  }
}

}  // namespace

std::map<std::string, std::string> staged_texts(const Config& config, const Staging& staging) {
  SpanEdits edits;
  hold_launches(config, edits);
  if (staging.without_database) {
    take_out_database(config.slurm.settings, edits);
    for (const Record& record : config.slurm.records) take_out_database(record.settings, edits);
  }
  if (staging.schedules) schedule_at_once(config, edits);
  std::map<std::string, std::string> texts;
  for (const auto& [span, replacement] : edits) {
    const ConfigFile& file = config.files[span.file];
    std::string& text = texts.try_emplace(file.name, file.source.bytes()).first->second;
    text.replace(span.begin, span.end - span.begin, replacement);
  }
  return texts;
}

}  // namespace confc::rollout
