#pragma once

#include <span>
#include <string_view>

#include "compiler/schema/release.h"

namespace confc {

enum class Program { sbatch, srun };

struct JobOption {
  enum class Value { none, required, optional };
  enum class Use {
    quiet,       // modelled, or without a bearing on placement
    unmodelled,  // bears on placement, so it earns a warning
    no_job,      // prints something and submits nothing
  };
  std::string_view name;  // without the dashes
  Value value = Value::none;
  char letter = 0;
  Use use = Use::quiet;
  ReleaseSet releases = ReleaseSet::all();
};

// Whether a heterogeneous job's next component has the option too, unless it gives its own.
bool passes_to_next_component(const JobOption& option);

std::span<const JobOption> shared_job_options();
std::span<const JobOption> own_job_options(Program program);

}  // namespace confc
