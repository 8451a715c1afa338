#pragma once

#include <string>
#include <string_view>

#include "compiler/source/result.h"

// Lua's own compiler. No script is run, and no library is opened for one.
namespace confc::lint {

struct LuaChunk {
  std::string code;            // without debug information, and so without the names of locals
  std::string annotated_code;  // with it

  // Whether the script names a global or a field so, or holds exactly that string. Comments do not count.
  bool mentions(std::string_view name) const;
  bool has_local(std::string_view name) const;
};

// The error has Lua's words, and a line.
Result<LuaChunk> compile_lua(std::string_view text);

}  // namespace confc::lint
