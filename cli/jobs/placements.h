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
// One row for the job, or one for each part of an array or of a heterogeneous job.
Rows placement_rows(Preview& preview, std::size_t job);
// The same, and in a further cell what makes the answer uncertain and what it assumes.
Rows noted_placement_rows(Preview& preview, std::size_t job);
std::vector<Rows> noted_placement_rows(Preview& preview);  // of each job
// Adds the heading of those cells, if there is any.
void head_notes(Rows& table);

Json job_json(Preview& preview, std::size_t job, bool with_why);

// Which job holds which cores and GPUs, on each node that is in use.
void print_node_map(std::ostream& out, Preview& preview);

}  // namespace confc::cli
