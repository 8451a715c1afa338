#include "live/listing.h"

#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::live {

tl::unexpected<Error> unintelligible(std::string_view program, std::string_view text) {
  text = trim(text);
  if (text.empty()) return fail(fmt::format("{} printed nothing", program));
  return fail(fmt::format("cannot make sense of what {} printed: {}", program,
                          printable(text.substr(0, std::min<std::size_t>(text.find('\n'), 100)))));
}

Result<void> read_records(std::string_view text, std::string_view first_key, std::string_view needed_key,
                          const std::function<void(ScontrolRecord)>& take) {
  const std::string start = fmt::format("{}=", first_key);
  bool understood = false;
  for (const std::string_view line : split(text, "\n")) {
    understood = understood || (line.starts_with("No ") && line.ends_with(" in the system"));
    // Warnings, and the rest of a comment that holds a newline.
    if (!line.starts_with(start)) continue;
    ScontrolRecord record(line);
    if (!record.has(needed_key)) return unintelligible("scontrol", line);
    take(std::move(record));
    understood = true;
  }
  if (!understood || !text.ends_with('\n')) return unintelligible("scontrol", text);
  return {};
}

Result<void> read_rows(std::string_view text, std::string_view mark, std::size_t columns,
                       const std::function<void(std::span<const std::string_view>)>& take) {
  std::vector<std::string_view> row;
  bool headed = false;
  std::string_view rest = text;
  for (std::size_t end = rest.find(mark); end != std::string_view::npos; end = rest.find(mark)) {
    std::string_view cell = rest.substr(0, end);
    // Before a row's first cell stands the last row's newline, and perhaps a warning.
    if (row.empty()) cell.remove_prefix(cell.rfind('\n') + 1);
    row.push_back(cell == "(null)" || cell == "N/A" ? std::string_view() : cell);
    rest.remove_prefix(end + mark.size());
    if (row.size() < columns) continue;
    if (headed ? !parse_decimal(row[0]) : row[0] != "JOBID") return unintelligible("squeue", row[0]);
    if (std::exchange(headed, true)) take(row);
    row.clear();
  }
  if (!headed || !row.empty() || !rest.ends_with('\n')) return unintelligible("squeue", text);
  return {};
}

}  // namespace confc::live
