#pragma once

#include <string>

#include "compiler/workspace/lint_run.h"

namespace confc::workspace {

// One round of lint for a template, with the templates and files beside it.
Result<LintOutcome> lint_template(const FileSystem& files, const std::string& path,
                                  const LintRequest& request);

}  // namespace confc::workspace
