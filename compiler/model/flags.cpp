#include "compiler/model/flags.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

bool has_any_word(std::string_view list, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(split(list), [&](std::string_view item) {
    return std::ranges::any_of(words, [&](std::string_view word) { return iequals(item, word); });
  });
}

SelectParameters select_parameters_of(const Config& config, SelectPlugin plugin) {
  constexpr std::string_view key = "SelectTypeParameters";
  const std::string_view value = config.value(key);
  // select/linear gives whole nodes, and the default, CR_Core_Memory, is not for it.
  const ConsumableResources resources =
      plugin == SelectPlugin::linear
          ? ConsumableResources{ConsumableUnit::cpu,
                                has_any_word(config.slurm.settings.text(key), {"CR_Memory"})}
          : parse_consumable_resources(value).value_or(ConsumableResources{ConsumableUnit::core, true});
  return {.resources = resources,
          .least_loaded = has_any_word(value, {"CR_LLN"}),
          .one_task_per_core = has_any_word(value, {"CR_ONE_TASK_PER_CORE"}),
          .block_by_default = has_any_word(value, {"CR_CORE_DEFAULT_DIST_BLOCK"}),
          .binds_gres = has_any_word(value, {"ENFORCE_BINDING_GRES"}),
          .one_task_per_sharing = has_any_word(value, {"ONE_TASK_PER_SHARING_GRES"}),
          .pack_nodes = has_any_word(value, {"CR_Pack_Nodes"})};
}

// Slurm looks for these words anywhere in the value, so before 25.05 MAX_TRES_GRES means MAX_TRES.
PriorityFlags priority_flags_of(std::string_view value, Release release) {
  const auto has = [&](std::string_view word) { return icontains(value, word); };
  const bool normalizes = !has("NO_NORMAL_ALL");
  const bool max_tres_gres = release >= Release::v25_05 && has("MAX_TRES_GRES");
  return {.accrue_always = has("ACCRUE_ALWAYS"),
          .calculate_running = has("CALCULATE_RUNNING"),
          .small_relative_to_time = has("SMALL_RELATIVE_TO_TIME"),
          .fair_tree = !has("NO_FAIR_TREE") && !has("DEPTH_OBLIVIOUS"),
          .depth_oblivious = has("DEPTH_OBLIVIOUS"),
          .increase_only = has("INCR_ONLY"),
          .max_tres = has("MAX_TRES") && !max_tres_gres,
          .max_tres_gres = max_tres_gres,
          .normalize_association = normalizes && !has("NO_NORMAL_ASSOC"),
          .normalize_partition = normalizes && !has("NO_NORMAL_PART"),
          .normalize_qos = normalizes && !has("NO_NORMAL_QOS"),
          .normalize_tres = normalizes && !has("NO_NORMAL_TRES")};
}

AccountingEnforce accounting_enforce_of(std::string_view value) {
  AccountingEnforce enforce{.limits = has_any_word(value, {"limits", "2", "safe", "all"}),
                            .safe = has_any_word(value, {"safe", "all"}),
                            .qos = has_any_word(value, {"qos", "all"}),
                            .wckeys = has_any_word(value, {"wckeys", "all"}),
                            .no_jobs = has_any_word(value, {"nojobs"}),
                            .no_steps = has_any_word(value, {"nosteps", "nojobs"})};
  enforce.associations =
      enforce.limits || enforce.qos || enforce.wckeys || has_any_word(value, {"associations", "1"});
  return enforce;
}

EnforcePartLimits part_limits_of(std::string_view value) {
  if (iequals(value, "ALL")) return EnforcePartLimits::all;
  return iequals(value, "ANY") || parse_boolean(value).value_or(false) ? EnforcePartLimits::any
                                                                       : EnforcePartLimits::no;
}

PrologFlags prolog_flags_of(std::string_view value) {
  const bool contain = has_any_word(value, {"Contain", "RunInJob", "X11"});
  return {.alloc = contain || has_any_word(value, {"Alloc", "DeferBatch", "ForceRequeueOnFail", "NoHold"}),
          .contain = contain};
}

PrivateData private_data_of(std::string_view value) {
  const auto has = [&](std::string_view word) { return icontains(value, word) || icontains(value, "all"); };
  return {.accounts = has("account"),
          .jobs = has("job"),
          .nodes = has("node"),
          .partitions = has("partition"),
          .reservations = has("reservation"),
          .usage = has("usage"),
          .users = has("user")};
}

std::optional<PreemptAction> preempt_action_named(std::string_view word) {
  if (has_any_word(word, {"OFF", "CLUSTER"})) return PreemptAction::off;
  if (has_any_word(word, {"SUSPEND", "ON"})) return PreemptAction::suspend;
  if (iequals(word, "CANCEL")) return PreemptAction::cancel;
  if (iequals(word, "REQUEUE")) return PreemptAction::requeue;
  return std::nullopt;
}

}  // namespace

std::optional<ConsumableResources> parse_consumable_resources(std::string_view parameters) {
  using enum ConsumableUnit;
  static constexpr std::array<std::pair<std::string_view, ConsumableResources>, 7> named{{
      {"CR_CPU", {cpu, false}},
      {"CR_CPU_Memory", {cpu, true}},
      {"CR_Core", {core, false}},
      {"CR_Core_Memory", {core, true}},
      {"CR_Socket", {socket, false}},
      {"CR_Socket_Memory", {socket, true}},
      {"CR_Memory", {cpu, true}},
  }};
  for (const std::string_view item : split(parameters)) {
    for (const auto& [name, resources] : named) {
      if (iequals(item, name)) return resources;
    }
  }
  return std::nullopt;
}

std::optional<PreemptMode> parse_preempt_mode(std::string_view text, Release release) {
  PreemptMode mode;
  int actions = 0;
  for (const std::string_view word : split(text)) {
    if (const auto action = preempt_action_named(word)) {
      mode.action = *action;
      ++actions;
    } else if (iequals(word, "GANG")) {
      mode.gang = true;
    } else if (iequals(word, "WITHIN") && release >= Release::v22_05) {
      mode.within = true;
    } else if (iequals(word, "PRIORITY") && release >= Release::v25_05) {
      mode.priority = true;
    } else {
      return std::nullopt;
    }
  }
  if (actions > 1 || (mode.gang && (mode.within || mode.priority))) return std::nullopt;
  return mode;
}

ClusterFlags resolve_flags(const Config& config, const Plugins& plugins) {
  const std::string_view reconfigure = config.value("ReconfigFlags");
  return {.select = select_parameters_of(config, plugins.select),
          .preempt = parse_preempt_mode(config.value("PreemptMode"), config.release).value_or(PreemptMode{}),
          .priority = priority_flags_of(config.value("PriorityFlags"), config.release),
          .enforce = accounting_enforce_of(config.value("AccountingStorageEnforce")),
          .part_limits = part_limits_of(config.value("EnforcePartLimits")),
          .prolog = prolog_flags_of(config.value("PrologFlags")),
          .private_data = private_data_of(config.value("PrivateData")),
          .configless = config.option("SlurmctldParameters", "enable_configless").has_value(),
          .config_overrides = config.option("SlurmdParameters", "config_overrides").has_value(),
          .keep_partition_info = has_any_word(reconfigure, {"KeepPartInfo"}),
          .keep_partition_state = has_any_word(reconfigure, {"KeepPartInfo", "KeepPartState"})};
}

}  // namespace confc
