#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/compiled.h"
#include "compiler/spec/import/import.h"
#include "compiler/spec/import/write.h"

// slurm-gcp's slurm-cluster.yaml. Names, paths and timeouts are those that its set-up scripts give Slurm.
namespace confc::spec {
namespace {

// Reads the fields of one map, and remembers the first fault and which fields nobody asked for.
class GcpFields {
 public:
  explicit GcpFields(const Yaml& map) : map_(map) {}

  const Yaml* use(std::string_view name) {
    used_.emplace(name);
    const Yaml* field = map_.find(name);
    return field != nullptr && field->kind != Yaml::Kind::null ? field : nullptr;
  }

  // Every text that is read becomes part of a name, so nothing else may stand in it.
  std::string name(std::string_view key, bool required = true) {
    const Yaml* field = present(key, required);
    if (field == nullptr) return {};
    const auto allowed = [](char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || c == '-' || c == '_'; };
    if (field->text.empty() || !std::ranges::all_of(to_lower(field->text), allowed)) {
      refuse(*field, fmt::format("{} must be a name of letters, digits and hyphens", key));
    }
    return field->text;
  }

  std::uint64_t number(std::string_view key, std::optional<std::uint64_t> fallback = std::nullopt) {
    const Yaml* field = present(key, !fallback);
    if (field == nullptr) return fallback.value_or(0);
    const auto value = parse_decimal(field->text);
    if (!value || *value > max_hosts)
      refuse(*field, fmt::format("{} must be a whole number up to {}", key, max_hosts));
    return value.value_or(0);
  }

  bool flag(std::string_view key) {
    const Yaml* field = use(key);
    if (field == nullptr) return false;
    const auto value = parse_boolean(field->text);
    if (!value) refuse(*field, fmt::format("{} must be True or False", key));
    return value.value_or(false);
  }

  void refuse(const Yaml& node, std::string cause) {
    if (!fault_) fault_ = fail_at(node, std::move(cause)).value();
  }

  // Adds the names of the unread fields to `left_out`. Their values may be keys or passwords.
  Result<void> finish(const std::string& prefix, std::vector<std::string>& left_out) const {
    if (fault_) return fail(*fault_);
    for (const Yaml& field : map_.items) {
      if (!used_.contains(field.key)) left_out.push_back(prefix + field.key);
    }
    return {};
  }

 private:
  const Yaml* present(std::string_view key, bool required) {
    const Yaml* field = use(key);
    if (field == nullptr && required) refuse(map_, fmt::format("{} is missing", key));
    return field;
  }

  const Yaml& map_;
  std::set<std::string, std::less<>> used_;
  std::optional<Error> fault_;
};

// How the nodes of a partition are named: `stem` and a number, counting from `first`.
struct GcpNaming {
  std::string stem;
  std::uint64_t first = 0;

  std::string nodes(std::uint64_t skipped, std::uint64_t count) const {
    const std::uint64_t low = first + skipped;
    return count == 1 ? fmt::format("{}{}", stem, low) : fmt::format("{}[{}-{}]", stem, low, low + count - 1);
  }
};

void add_gcp_partition(GcpFields& fields, const std::string& name, std::string_view machine_key,
                       const GcpNaming& naming, Spec& spec) {
  Hardware hardware{.machine_type = {fields.name(machine_key)}};
  const std::string gpu_type = fields.name("gpu_type", false);
  if (const std::uint64_t gpus = fields.number("gpu_count", 0); gpus != 0) {
    hardware.gpus = std::vector<Gpus>{{.type = gpu_type.substr(gpu_type.rfind('-') + 1), .count = gpus}};
  }
  const std::uint64_t always_on = fields.number("static_node_count", 0);
  const std::uint64_t total = fields.number("max_node_count");
  const Yaml* static_field = fields.use("static_node_count");
  if (always_on > total) fields.refuse(*static_field, "static_node_count is above max_node_count");
  const bool preemptible = fields.flag("preemptible_bursting");

  PartitionSpec partition{{.name = {name}, .nodes = std::vector<Word>()}, Sharing::cores};
  const auto add_set = [&](const std::string& set, std::uint64_t skipped, const Cloud& cloud) {
    const std::uint64_t count = cloud.static_count + cloud.dynamic_count;
    if (count == 0) return;
    spec.node_sets.push_back(
        {.name = {set}, .nodes = {naming.nodes(skipped, count)}, .hardware = hardware, .cloud = cloud});
    partition.nodes->push_back({set});
  };
  if (preemptible) {
    // Only the nodes that are made on demand are preemptible.
    add_set(name + "-static", 0, {.static_count = always_on});
    add_set(name, always_on, {.dynamic_count = total - always_on, .capacity = Capacity::spot});
  } else {
    add_set(name, 0, {.static_count = always_on, .dynamic_count = total - always_on});
  }
  if (spec.partitions.empty()) partition.settings.push_back({"Default", "YES"});
  partition.settings.push_back({"LLN", "YES"});
  spec.partitions.push_back(std::move(partition));
}

Spec gcp_frame(const std::string& name, std::uint64_t suspend_time) {
  const std::string scripts = "/apps/slurm/scripts/";
  return {.name = {name},
          .controllers = {{name + "-controller"}},
          .slurm = {.settings = {{"SlurmUser", "slurm"},
                                 {"StateSaveLocation", "/apps/slurm/state"},
                                 {"ReturnToService", "2"},
                                 {"ResumeRate", "0"},
                                 {"SuspendRate", "0"}}},
          .power_saving = PowerSaving{.settings = {{"ResumeProgram", scripts + "resume.py"},
                                                   {"SuspendProgram", scripts + "suspend.py"},
                                                   {"ResumeFailProgram", scripts + "suspend.py"},
                                                   {"SuspendTime", std::to_string(suspend_time)},
                                                   {"ResumeTimeout", "600"},
                                                   {"SuspendTimeout", "600"}}}};
}

const Yaml* gcp_properties(const Yaml& document) {
  const Yaml* resources = document.find("resources");
  if (resources == nullptr) return nullptr;
  for (const Yaml& resource : resources->items) {
    const Yaml* properties = resource.find("properties");
    if (properties != nullptr && properties->find("cluster_name") != nullptr) return properties;
  }
  return nullptr;
}

// A job gets memory in proportion to its CPUs, which takes the compiled hardware to work out.
Imported finish_gcp(Spec spec) {
  const auto cluster = compiled_cluster(write_spec(spec), spec.release.value_or(newest_release));
  if (!cluster) return {.text = write_spec(spec), .faults = {to_string(cluster.error())}};
  for (PartitionSpec& partition : spec.partitions) {
    const Partition* compiled = cluster->find_partition(partition.name.text);
    if (compiled == nullptr || compiled->nodes.empty()) continue;
    const NodeGroup& group = cluster->group_of(compiled->nodes.front());
    partition.settings.push_back({"DefMemPerCPU", std::to_string(group.real_memory / group.cpus)});
  }
  return {.text = write_spec(spec)};
}

}  // namespace

bool is_gcp_deployment(const Yaml& document) { return document.find("resources") != nullptr; }

Result<Imported> import_gcp(const Yaml& document, const ImportOptions& options) {
  const Yaml* properties = gcp_properties(document);
  if (properties == nullptr) {
    return fail_at(document, "no resource has a cluster_name", "Give the slurm-cluster.yaml of slurm-gcp.");
  }
  GcpFields fields(*properties);
  const std::string name = fields.name("cluster_name");
  Spec spec = gcp_frame(name, fields.number("suspend_time", 300));
  spec.release = options.release;
  spec.fleet.config_dir = options.config_dir;
  if (const Yaml* version = properties->find("slurm_version"); version != nullptr && !spec.release) {
    spec.release = parse_release(version->text.substr(0, version->text.find('-')));
    if (spec.release) fields.use("slurm_version");
  }

  std::vector<std::string> left_out;
  if (const Yaml* partitions = fields.use("partitions")) {
    if (partitions->kind != Yaml::Kind::list) return fail_at(*partitions, "partitions must be a list");
    for (const Yaml& entry : partitions->items) {
      GcpFields own(entry);
      const std::string partition = own.name("name");
      const auto same = [&](const PartitionSpec& other) { return other.name.text == partition; };
      if (std::ranges::any_of(spec.partitions, same))
        own.refuse(entry, "a second partition is named " + partition);
      add_gcp_partition(own, partition, "machine_type",
                        {fmt::format("{}-compute-{}-", name, spec.partitions.size()), 0}, spec);
      if (auto done = own.finish("partitions." + partition + ".", left_out); !done) return fail(done.error());
    }
  } else {
    add_gcp_partition(fields, "debug", "compute_machine_type", {name + "-compute", 1}, spec);
  }
  if (auto done = fields.finish("", left_out); !done) return fail(done.error());

  Imported imported = finish_gcp(std::move(spec));
  if (!left_out.empty()) imported.notes.push_back("left out: " + join(left_out, ", "));
  return imported;
}

}  // namespace confc::spec
