#include "compiler/source/result.h"

#include <utility>

#include <fmt/format.h>

namespace confc {

tl::unexpected<Error> fail(Error error) { return tl::unexpected<Error>(std::move(error)); }

void add_error(Result<void>& all, Error error) {
  if (all) {
    all = fail(std::move(error));
    return;
  }
  std::vector<Error> further = std::exchange(error.others, {});
  all.error().others.push_back(std::move(error));
  for (Error& other : further) all.error().others.push_back(std::move(other));
}

Error in_file(Error error, const std::string& file) {
  error.file = file;
  for (Error& other : error.others) other.file = file;
  return error;
}

std::string to_string(const Error& error) {
  std::string text = error.file;
  if (error.line > 0) text += fmt::format("{}{}", text.empty() ? "line " : ":", error.line);
  if (error.line > 0 && error.column > 0) text += fmt::format(":{}", error.column);
  if (!text.empty()) text += ": ";
  text += error.cause;
  if (!error.remedy.empty()) text += ". " + error.remedy;
  for (const Error& other : error.others) text += '\n' + to_string(other);
  return text;
}

}  // namespace confc
