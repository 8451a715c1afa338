#include "compiler/spec/emit/emit.h"

#include <utility>

#include <fmt/format.h>

#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

void check_unset(const Pairs& settings, Scope scope, const SpecPair& pair, Mistakes& mistakes) {
  const SpecPair* twin = find_pair(settings, scope, pair.key);
  if (twin == nullptr) return;
  mistakes.add_clash(twin->place, fmt::format("{} repeats what a field of the spec says", twin->key),
                     "Keep one of the two.", pair.place, "That field");
}

// Follows the lines that the spec's fields made with those given under Slurm's names.
void emit_further_lines(const Spec& spec, Draft& draft) {
  for (const Pairs& line : spec.slurm.lines) {
    const std::string& head = line.front().key;
    (head == "NodeName"        ? draft.nodes
     : head == "PartitionName" ? draft.partitions
                               : draft.other_lines)
        .push_back(line);
  }
  if (!spec.gres) return;
  if (!draft.gres) draft.gres.emplace();
  draft.gres->settings = spec.gres->settings;
  draft.gres->lines.insert(draft.gres->lines.end(), spec.gres->lines.begin(), spec.gres->lines.end());
}

// Each item is writable, but a quote in one and a space in another are not once they are joined.
void check_joined_values(const Draft& draft, Mistakes& mistakes) {
  std::vector<const Pairs*> all{&draft.settings};
  for (const auto* lines : {&draft.nodes, &draft.other_lines, &draft.partitions}) {
    for (const Pairs& line : *lines) all.push_back(&line);
  }
  for (const auto* file : {&draft.gres, &draft.topology, &draft.cgroup}) {
    if (!*file) continue;
    all.push_back(&(*file)->settings);
    for (const Pairs& line : (*file)->lines) all.push_back(&line);
  }
  for (const PluginSection& section : draft.plugin_sections) {
    all.push_back(&section.content.settings);
    for (const Pairs& line : section.content.lines) all.push_back(&line);
  }
  for (const Pairs* pairs : all) {
    for (const SpecPair& pair : *pairs)
      mistakes.pass(check_writable(pair.value, {.line = pair.place.line, .column = pair.place.column}));
  }
}

}  // namespace

void emit_settings(const Emitting& from, Draft& draft) {
  const Spec& spec = from.spec;
  Pairs stated = spec.scripts;
  if (spec.name.place.line != 0) stated.push_back({"ClusterName", spec.name.text, spec.name.place});
  for (const Word& host : spec.controllers) stated.push_back({"SlurmctldHost", host.text, host.place});
  stated.insert(stated.end(), spec.health_check.begin(), spec.health_check.end());
  if (spec.power_saving) {
    stated.insert(stated.end(), spec.power_saving->settings.begin(), spec.power_saving->settings.end());
  }
  draft.settings = spec.slurm.settings;
  for (const SpecPair& pair : stated) {
    check_unset(spec.slurm.settings, Scope::slurm, pair, from.mistakes);
    draft.settings.push_back(pair);
  }
  // Without an interval, Slurm runs the check only when slurmd starts.
  if (!spec.health_check.empty()) {
    add_default(draft.settings, Scope::slurm,
                {"HealthCheckInterval", "300", spec.health_check.front().place});
  }
}

void emit_cgroups(const Emitting& from, Draft& draft) {
  if (!from.spec.cgroups) return;
  const Cgroups& cgroups = *from.spec.cgroups;
  draft.cgroup = Verbatim{cgroups.settings};
  for (const Word& word : cgroups.constrain) {
    const SpecPair pair{word.text == "cores"    ? "ConstrainCores"
                        : word.text == "memory" ? "ConstrainRAMSpace"
                        : word.text == "swap"   ? "ConstrainSwapSpace"
                                                : "ConstrainDevices",
                        "yes", word.place};
    check_unset(cgroups.settings, Scope::cgroup, pair, from.mistakes);
    add_default(draft.cgroup->settings, Scope::cgroup, pair);
    add_default(draft.settings, Scope::slurm, {"ProctrackType", "proctrack/cgroup", word.place});
    add_default(draft.settings, Scope::slurm, {"TaskPlugin", "task/cgroup,task/affinity", word.place});
  }
}

Pairs group_line(const Emitting& from, std::string key, const Group& group) {
  const bool knows_all = key == "PartitionName";
  Pairs line{{std::move(key), group.name.text, group.name.place}};
  line.insert(line.end(), group.settings.begin(), group.settings.end());
  if (!group.nodes) return line;
  const std::vector<Word>& words = *group.nodes;
  // ALL is kept where Slurm knows it, since it also covers nodes that register by themselves.
  const bool all = knows_all && words.size() == 1 && words.front().text == "ALL";
  std::string list = all ? "ALL" : from.roster.host_list(words, from.mistakes);
  line.push_back({"Nodes", std::move(list), words.empty() ? group.name.place : words.front().place});
  return line;
}

Draft emit(const Spec& spec, Release release, Mistakes& mistakes) {
  const NodeRoster roster(spec, mistakes);
  const Emitting from{spec, roster, release, mistakes};
  Draft draft{.plugin_sections = spec.plugin_sections};
  for (const auto step : {emit_settings, emit_nodes, emit_partitions, emit_topology, emit_cgroups})
    step(from, draft);
  emit_further_lines(spec, draft);
  emit_power_saving(from, draft);
  check_joined_values(draft, mistakes);
  return draft;
}

}  // namespace confc::spec
