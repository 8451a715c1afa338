#include "cli/jobs/stream.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/disk.h"
#include "compiler/source/unicode.h"
#include "scheduler/job/lines.h"

namespace confc::cli {

Result<void> stream_text(const std::string& path, Console& console,
                         const std::function<Result<void>(std::string_view)>& take) {
  constexpr std::size_t piece_size = std::size_t{1} << 20;
  std::ifstream file;
  if (path != "-") {
    if (disk().type(path) == FileType::folder)
      return fail(Error{.cause = "it is a folder, not a file", .file = path});
    file.open(path, std::ios::binary);
    if (!file)
      return fail(Error{.cause = std::string("cannot be read: ") + std::strerror(errno), .file = path});
  }
  std::istream& in = path == "-" ? console.in : file;
  std::string buffer;
  for (bool first = true; in; first = false) {
    const std::size_t kept = buffer.size();
    if (kept > piece_size) return fail(Error{.cause = "a line is longer than 1 MiB", .file = path});
    buffer.resize(kept + piece_size);
    in.read(buffer.data() + kept, piece_size);
    buffer.resize(kept + static_cast<std::size_t>(in.gcount()));
    if (in.bad()) return fail(Error{.cause = "cannot be read to its end", .file = path});
    if (first && !in) buffer = plain_text(std::move(buffer));
    if (auto text = check_plain_text(path, buffer); !text) return text;
    // A carriage return in the last place may be half of a line end.
    const std::size_t last = buffer.ends_with('\r') ? buffer.size() - 2 : std::string::npos;
    const std::size_t whole = in ? buffer.find_last_of("\r\n", last) + 1 : buffer.size();
    if (auto taken = take(std::string_view(buffer).substr(0, whole)); !taken) return taken;
    buffer.erase(0, whole);
  }
  return {};
}

}  // namespace confc::cli
