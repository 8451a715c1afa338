#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "compiler/source/result.h"
#include "scheduler/workload/record.h"

namespace confc {

// Reads the Standard Workload Format: eighteen numbers a line, with -1 for unknown.
class SwfFormat {
 public:
  static bool is_record(std::string_view line);

  // `number` counts the file's records from 1.
  Result<WorkloadRecord> read(std::string_view line, std::uint32_t number);

 private:
  std::unordered_map<std::int64_t, std::uint32_t> numbers_;  // by the job's own number
};

}  // namespace confc
