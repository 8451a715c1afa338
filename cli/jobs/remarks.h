#pragma once

#include "cli/input.h"
#include "cli/jobs/preview.h"
#include "cli/render/json.h"

// What is said around a preview's table.
namespace confc::cli {

// An answer is still given, as most such faults have no bearing on jobs.
void warn_if_refused(const Input& input, Console& console);

// Each bad job is named; a warning that many jobs share is given once.
void report_job_problems(const Preview& preview, Console& console);

void print_why(Preview& preview, std::size_t job, Console& console);
// For every job if `asked`. A single job is explained anyway, unless an error has said it all.
void print_reasons(Preview& preview, bool asked, Console& console);

// The note that most scripts earn is given once.
void print_notes(const Preview& preview, Console& console);

void print_preview_limits(const Input& input, Console& console, std::string_view start = "an idle cluster");
// The notes and the limits.
Json preview_facts(const Preview& preview);

}  // namespace confc::cli
