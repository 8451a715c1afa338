#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/model/config.h"
#include "compiler/model/plugins.h"

// The keys of slurm.conf that hold lists of flags, with the flags that each one implies. Options that take a
// value, such as bf_window=, are read with Config::option.
namespace confc {

// What a job is given whole: CR_CPU, CR_Core or CR_Socket.
enum class ConsumableUnit : std::uint8_t { cpu, core, socket };

struct ConsumableResources {
  ConsumableUnit unit = ConsumableUnit::core;
  bool memory = false;  // CR_Core_Memory and the like
};

// The first CR_ word of a SelectTypeParameters value that names resources.
std::optional<ConsumableResources> parse_consumable_resources(std::string_view parameters);

struct SelectParameters {
  ConsumableResources resources;
  bool least_loaded = false;          // CR_LLN
  bool one_task_per_core = false;     // CR_ONE_TASK_PER_CORE
  bool block_by_default = false;      // CR_CORE_DEFAULT_DIST_BLOCK
  bool binds_gres = false;            // ENFORCE_BINDING_GRES
  bool one_task_per_sharing = false;  // ONE_TASK_PER_SHARING_GRES
  bool pack_nodes = false;            // CR_Pack_Nodes
};

// What happens to a job that is preempted.
enum class PreemptAction : std::uint8_t { off, cancel, requeue, suspend };

struct PreemptMode {
  PreemptAction action = PreemptAction::off;
  bool gang = false;
  bool within = false;
  bool priority = false;
};

// Empty where the release refuses the value.
std::optional<PreemptMode> parse_preempt_mode(std::string_view text, Release release);

struct PriorityFlags {
  bool accrue_always = false;
  bool calculate_running = false;
  bool small_relative_to_time = false;
  bool fair_tree = true;  // off under NO_FAIR_TREE or DEPTH_OBLIVIOUS
  bool depth_oblivious = false;
  bool increase_only = false;
  bool max_tres = false;
  bool max_tres_gres = false;
  // Each is off under its NO_NORMAL_ flag, or NO_NORMAL_ALL.
  bool normalize_association = true;
  bool normalize_partition = true;
  bool normalize_qos = true;
  bool normalize_tres = true;
};

// AccountingStorageEnforce
struct AccountingEnforce {
  bool associations = false;
  bool limits = false;
  bool safe = false;
  bool qos = false;
  bool wckeys = false;
  bool no_jobs = false;
  bool no_steps = false;
};

enum class EnforcePartLimits : std::uint8_t { no, any, all };

struct PrologFlags {
  bool alloc = false;  // every flag but Serial implies it
  bool contain = false;
};

// What only administrators may see.
struct PrivateData {
  bool accounts = false;
  bool jobs = false;
  bool nodes = false;
  bool partitions = false;
  bool reservations = false;
  bool usage = false;
  bool users = false;
};

struct ClusterFlags {
  SelectParameters select;
  PreemptMode preempt;
  PriorityFlags priority;
  AccountingEnforce enforce;
  EnforcePartLimits part_limits = EnforcePartLimits::no;
  PrologFlags prolog;
  PrivateData private_data;
  bool configless = false;            // SlurmctldParameters=enable_configless
  bool config_overrides = false;      // in SlurmdParameters: nodes are not held to their hardware
  bool keep_partition_info = false;   // ReconfigFlags=KeepPartInfo
  bool keep_partition_state = false;  // ReconfigFlags=KeepPartState or KeepPartInfo
};

ClusterFlags resolve_flags(const Config& config, const Plugins& plugins);

}  // namespace confc
