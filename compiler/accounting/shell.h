#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

// Finds the calls of sacctmgr and scontrol in a shell script, and runs nothing.
namespace confc::accounting {

struct ScriptCall {
  enum class Program { sacctmgr, scontrol };
  Program program = Program::sacctmgr;
  std::span<const std::string> arguments;  // without options such as -i; never empty
  int line = 0;
  bool is_conditional = false;  // it stands below an `if`
};

// Follows plain variables, `for` loops over plain words, and here-documents. A line may also be one of
// sacctmgr's own commands. It fails where a call depends on anything else, and at the first error of `take`.
// Errors have a line, but no file.
Result<void> for_each_call(std::string_view script,
                           const std::function<Result<void>(const ScriptCall&)>& take);

// Whether a line calls sacctmgr, or is one of its commands.
bool looks_like_script(std::string_view text);

}  // namespace confc::accounting
