#pragma once

#include <memory>
#include <string>

#include "scheduler/workload/builder.h"

namespace confc {

// Reads a job from each line: at=, runs= and cancel=, and then sbatch's options.
std::unique_ptr<TextFormat> jobs_file_format(WorkloadBuilder& builder, const FileSystem& files,
                                             const std::string& path);

}  // namespace confc
