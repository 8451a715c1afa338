#include "compiler/spec/machine_types.h"

#include <algorithm>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/read/units.h"
#include "embedded/machine_types_yaml.h"

namespace confc::spec {
namespace {

MachineType read_machine_type(const Yaml& map) {
  const auto text = [&](std::string_view name) {
    const Yaml* node = map.find(name);
    return node == nullptr ? std::string() : node->text;
  };
  return {.name = map.key,
          .cpus = parse_decimal(text("cpus")).value_or(0),
          .sockets = parse_decimal(text("sockets")).value_or(1),
          .threads_per_core = parse_decimal(text("threads")).value_or(2),
          .memory = parse_size(text("memory")).value_or(0),
          .gpu_type = text("gpu"),
          .gpus = parse_decimal(text("gpus")).value_or(0),
          .accelerator = text("accelerator")};
}

}  // namespace

// The margin is the one that Google's Cluster Toolkit leaves.
std::uint64_t MachineType::usable_memory() const { return memory - 400 - 30 * (memory / 1024); }

std::span<const MachineType> machine_types() {
  static const std::vector<MachineType> types = [] {
    const Yaml table = parse_yaml(embedded::machine_types_yaml, "machine-types.yaml").value();
    std::vector<MachineType> all;
    for (const Yaml& item : table.find("machine_types")->items) all.push_back(read_machine_type(item));
    return all;
  }();
  return types;
}

const MachineType* find_machine_type(std::string_view name) {
  const auto found = std::ranges::find(machine_types(), name, &MachineType::name);
  return found == machine_types().end() ? nullptr : &*found;
}

}  // namespace confc::spec
