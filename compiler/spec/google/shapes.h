#pragma once

#include <cstdint>

#include "compiler/source/result.h"
#include "compiler/spec/google/deployment.h"

namespace confc::spec::google {

// As the Toolkit describes a machine type to Slurm. It goes by the machine's family and not by its true
// sockets, which is why its examples for A4 and A4X set node_conf. 0 stands for the machine's own threads or
// cores.
Result<MachineShape> toolkit_shape(const Word& machine_type, std::uint64_t threads_per_core,
                                   std::uint64_t visible_cores);

// With the machine's true sockets and all of its threads.
Result<MachineShape> listed_shape(const Word& machine_type);

// The host of a TPU of this version, such as v4.
Result<MachineShape> tpu_shape(const Word& version);

}  // namespace confc::spec::google
