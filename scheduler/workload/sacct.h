#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/workload/record.h"

namespace confc {

// Reads the output of `sacct --parsable2`. Times are seconds since 1970.
class SacctFormat {
 public:
  static bool is_header(std::string_view line);
  static Result<SacctFormat> from_header(std::string_view line);

  // Empty for a job step.
  Result<std::optional<WorkloadRecord>> read(std::string_view line) const;

 private:
  std::vector<std::string> columns_;  // in lower case
};

}  // namespace confc
