#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "compiler/source/result.h"
#include "live/record.h"

// The two shapes in which Slurm's commands list things. Text that is cut short, or is something else, is an
// error and never an empty list.
namespace confc::live {

// The lines of `scontrol --oneliner show` that begin with `first_key`. Each must have `needed_key` too.
Result<void> read_records(std::string_view text, std::string_view first_key, std::string_view needed_key,
                          const std::function<void(ScontrolRecord)>& take);

// The rows of squeue below its header. Each cell ends in `mark`, since a job's name may hold any other
// separator, even a newline. "(null)" and "N/A" are given as empty cells.
Result<void> read_rows(std::string_view text, std::string_view mark, std::size_t columns,
                       const std::function<void(std::span<const std::string_view>)>& take);

// The error for an answer that makes no sense.
tl::unexpected<Error> unintelligible(std::string_view program, std::string_view text);

}  // namespace confc::live
