#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/source/result.h"

namespace confc::accounting {

struct ScriptResult {
  Accounting accounting;
  Reservations reservations;       // from `scontrol create reservation`
  std::vector<std::string> notes;  // what was left out or changed nothing, each with its line
};

// What a script of sacctmgr's commands makes of a new database, for one cluster. Without `cluster` that is
// the first that the script names. See shell.h for what a script may do. Errors have a line, but no file.
Result<ScriptResult> read_script(std::string_view text, std::string_view cluster = {});

}  // namespace confc::accounting
