#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace confc::spec {

// One shape of schemas/machine-types.yaml.
struct MachineType {
  std::string name;
  std::uint64_t cpus = 0;
  std::uint64_t sockets = 1;
  std::uint64_t threads_per_core = 2;
  std::uint64_t memory = 0;  // in MiB, as listed
  std::string gpu_type;
  std::uint64_t gpus = 0;
  std::string accelerator;  // the GPU as Compute Engine names it

  // What a guest is sure to see once its kernel has taken its share.
  std::uint64_t usable_memory() const;
};

std::span<const MachineType> machine_types();
const MachineType* find_machine_type(std::string_view name);

}  // namespace confc::spec
