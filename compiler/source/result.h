#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

namespace confc {

// Why an input could not be used. `file`, `line` and `column` are empty or 0 where they do not apply.
struct Error {
  std::string cause;
  std::string file;
  int line = 0;
  int column = 0;
  std::string remedy;
  std::vector<Error> others;  // further errors of the same input, so that one run shows them all
};

template <typename T>
using Result = tl::expected<T, Error>;

tl::unexpected<Error> fail(Error error);

// A template, so that braces always mean an Error.
template <std::convertible_to<std::string_view> Text>
tl::unexpected<Error> fail(const Text& cause) {
  return fail(Error{.cause = std::string(cause)});
}

// Makes `all` fail with the error, or adds it to those that `all` has.
void add_error(Result<void>& all, Error error);

// The error and its others, each naming `file`.
Error in_file(Error error, const std::string& file);

// "file:line:column: cause. remedy", with a line for each of the others
std::string to_string(const Error& error);

}  // namespace confc
