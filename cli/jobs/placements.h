#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "cli/jobs/preview.h"
#include "cli/render/json.h"

// A preview as text and as JSON.
namespace confc::cli {

using Rows = std::vector<std::vector<std::string>>;

std::vector<std::string> placement_header();
// One row for the job, or one for each part of an array.
Rows placement_rows(Preview& preview, std::size_t job);

Json job_json(Preview& preview, std::size_t job, bool with_why);

// Which job holds which cores and GPUs, on each node that is in use.
void print_node_map(std::ostream& out, Preview& preview);

}  // namespace confc::cli
