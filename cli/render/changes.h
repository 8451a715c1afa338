#pragma once

#include <span>
#include <string>

#include "cli/command.h"
#include "cli/render/json.h"
#include "compiler/diff/diff.h"

namespace confc::cli {

// Changes that share a reason stand under it, the most dangerous first.
void print_changes(const Console& console, std::span<const diff::Change> changes);

// "3 changes need a restart, and 1 may lose jobs", or "No changes".
std::string changes_summary(std::span<const diff::Change> changes);

// The array that stands under "changes".
Json changes_json(std::span<const diff::Change> changes);

// A table for a pull request.
std::string changes_markdown(std::span<const diff::Change> changes);

}  // namespace confc::cli
