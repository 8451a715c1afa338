#include "compiler/lint/support/lua.h"

#include <algorithm>
#include <cstddef>
#include <memory>

#include <lua.hpp>

#include "compiler/source/text.h"

static_assert(LUA_VERSION_NUM == 504, "dumped_name follows the layout of Lua 5.4");

namespace confc::lint {
namespace {

// A dump holds a short string as its length plus one, with the top bit set, and then its bytes.
std::string dumped_name(std::string_view name) {
  return static_cast<char>(0x80U | (name.size() + 1)) + std::string(name);
}

std::string dump_chunk(lua_State* state, bool strip) {
  std::string code;
  const lua_Writer append = [](lua_State* /*state*/, const void* piece, std::size_t size, void* to) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(piece), size);
    return 0;
  };
  lua_dump(state, append, &code, strip ? 1 : 0);
  return code;
}

// ":12: unexpected symbol near '='", from a chunk without a name.
Error lua_error_of(std::string_view message) {
  const std::size_t end = message.find(": ");
  const auto line = message.starts_with(':') ? parse_decimal(message.substr(1, end - 1)) : std::nullopt;
  if (!line) return {.cause = std::string(message), .line = 1};
  return {.cause = std::string(message.substr(end + 2)), .line = static_cast<int>(*line)};
}

}  // namespace

bool LuaChunk::mentions(std::string_view name) const {
  return code.find(dumped_name(name)) != std::string::npos;
}

bool LuaChunk::has_local(std::string_view name) const {
  return !mentions(name) && annotated_code.find(dumped_name(name)) != std::string::npos;
}

Result<LuaChunk> compile_lua(std::string_view text) {
  // As when Lua opens a file, a first line such as #!/usr/bin/lua is passed over.
  if (text.starts_with('#')) text.remove_prefix(std::min(text.find('\n'), text.size()));
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  if (!state) return fail("out of memory");
  if (luaL_loadbufferx(state.get(), text.data(), text.size(), "=", "t") != LUA_OK)
    return fail(lua_error_of(lua_tostring(state.get(), -1)));
  return LuaChunk{dump_chunk(state.get(), true), dump_chunk(state.get(), false)};
}

}  // namespace confc::lint
