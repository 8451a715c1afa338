#include "compiler/spec/google/shapes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/machine_types.h"
#include "compiler/spec/read/values.h"

namespace confc::spec::google {
namespace {

// A machine whose name begins so has these sockets when it has more vCPUs than `above`. The first match
// counts.
struct SocketRule {
  std::string_view prefix;
  std::uint64_t above;
  std::uint64_t sockets;
};

constexpr auto socket_rules = std::to_array<SocketRule>({
    {"a3-", 0, 2},
    {"c2-", 30, 2},
    {"c2d-", 56, 2},
    {"c3-", 88, 4},
    {"c3-", 44, 2},
    {"c3d-", 180, 2},
    {"c4-", 96, 4},
    {"c4-", 48, 2},
    {"c4d-", 192, 2},
    {"h3-", 0, 2},
    {"h4d-", 0, 2},
    {"n1-", 64, 2},
    {"n2-", 31, 2},
    {"n2d-highmem-", 23, 2},
    {"n2d-", 64, 2},
});

constexpr auto families_without_threads =
    std::to_array<std::string_view>({"c4a-", "h3-", "h4d-", "t2a-", "t2d-"});

// FAMILY-custom-CPUS-MEMORY, where N1 needs no family.
std::optional<MachineType> custom_machine(const std::string& name) {
  const std::vector<std::string_view> parts = split(name, "-");
  const auto word = std::ranges::find(parts, "custom");
  if (word - parts.begin() > 1 || parts.end() - word < 3) return {};
  const std::uint64_t cpus = parse_decimal(word[1]).value_or(0);
  const std::uint64_t memory = parse_decimal(word[2]).value_or(0);
  if (cpus == 0 || cpus > max_hosts || memory < 512) return {};
  return MachineType{
      .name = name, .cpus = cpus, .threads_per_core = cpus % 2 == 0 ? 2U : 1U, .memory = memory};
}

Result<MachineType> machine_named(const Word& name) {
  if (const MachineType* listed = find_machine_type(name.text)) return *listed;
  if (auto custom = custom_machine(name.text)) return *custom;
  std::vector<std::string_view> known;
  for (const MachineType& type : machine_types()) known.push_back(type.name);
  return fail_at(name.place, fmt::format("unknown machine type `{}`", printable(name.text)),
                 suggestion(name.text, known, "confc knows the types of its schemas/machine-types.yaml."));
}

MachineShape shape_of(const MachineType& machine) {
  return {.cpus = machine.cpus,
          .sockets = machine.sockets,
          .threads_per_core = machine.threads_per_core,
          .memory = machine.usable_memory(),
          .gpus = machine.gpus,
          .gpu_type = machine.accelerator};
}

}  // namespace

Result<MachineShape> listed_shape(const Word& machine_type) {
  return machine_named(machine_type).map(shape_of);
}

Result<MachineShape> toolkit_shape(const Word& machine_type, std::uint64_t threads_per_core,
                                   std::uint64_t visible_cores) {
  auto shape = listed_shape(machine_type);
  if (!shape) return shape;
  const auto is_of = [&](std::string_view prefix) { return machine_type.text.starts_with(prefix); };
  const auto rule = std::ranges::find_if(
      socket_rules, [&](const SocketRule& each) { return is_of(each.prefix) && shape->cpus > each.above; });
  shape->sockets = rule == socket_rules.end() ? 1 : rule->sockets;
  const bool has_threads = shape->cpus > 1 && std::ranges::none_of(families_without_threads, is_of);
  shape->threads_per_core = !has_threads ? 1 : threads_per_core == 0 ? 2 : threads_per_core;
  if (visible_cores != 0) {
    shape->cpus = visible_cores * shape->threads_per_core;
  } else if (has_threads && shape->threads_per_core == 1) {
    shape->cpus /= 2;
  }
  return shape;
}

Result<MachineShape> tpu_shape(const Word& version) {
  if (version.text == "v2" || version.text == "v3")
    return MachineShape{.cpus = 96, .sockets = 2, .threads_per_core = 2, .memory = 307200};
  if (version.text == "v4")
    return MachineShape{.cpus = 240, .sockets = 2, .threads_per_core = 2, .memory = 400000};
  return fail_at(version.place,
                 fmt::format("`{}` is no TPU that the Toolkit gives to Slurm", printable(version.text)),
                 "Set node_type, such as v4-8, or accelerator_config. The versions are v2, v3 and v4.");
}

}  // namespace confc::spec::google
