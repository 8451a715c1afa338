#include "compiler/source/result.h"

#include <utility>

#include <fmt/format.h>

namespace confc {

tl::unexpected<Error> fail(Error error) { return tl::unexpected<Error>(std::move(error)); }

std::string to_string(const Error& error) {
  std::string text = error.file;
  if (error.line > 0) text += fmt::format("{}{}", text.empty() ? "line " : ":", error.line);
  if (error.line > 0 && error.column > 0) text += fmt::format(":{}", error.column);
  if (!text.empty()) text += ": ";
  text += error.cause;
  if (!error.remedy.empty()) text += ". " + error.remedy;
  return text;
}

}  // namespace confc
