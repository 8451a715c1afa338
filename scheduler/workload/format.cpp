#include "scheduler/workload/format.h"

#include "scheduler/job/lines.h"

namespace confc {

Result<void> LineFormat::add(std::string_view text) {
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  rest_ += text;
  // A carriage return in the last place may be half of a CRLF.
  const std::string_view settled(rest_.data(), rest_.size() - (rest_.ends_with('\r') ? 1 : 0));
  const std::size_t whole = settled.find_last_of("\r\n") + 1;
  if (auto added = add_lines(settled.substr(0, whole)); !added) return added;
  rest_.erase(0, whole);
  if (rest_.size() > longest_line) return fail({.cause = "a line is longer than 1 MiB", .line = lines_ + 1});
  return {};
}

Result<void> LineFormat::finish() {
  return add_lines(rest_).and_then([&] { return end(); });
}

Result<void> LineFormat::add_lines(std::string_view text) {
  LineReader lines(text);
  while (const auto line = lines.next()) {
    if (auto added = add_line(*line, ++lines_); !added) return added;
  }
  return {};
}

}  // namespace confc
