#include "cli/jobs/stream.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/disk.h"
#include "compiler/source/encoding.h"

namespace confc::cli {

Result<void> stream_text(const std::string& path, Console& console,
                         const std::function<Result<void>(std::string_view)>& take, std::string* bytes) {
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
  TextDecoder decoder(path);
  std::string piece(piece_size, '\0');
  std::string buffer;
  while (in) {
    if (buffer.size() > piece_size) return fail(Error{.cause = "a line is longer than 1 MiB", .file = path});
    in.read(piece.data(), piece_size);
    if (in.bad()) return fail(Error{.cause = "cannot be read to its end", .file = path});
    const std::string_view read(piece.data(), static_cast<std::size_t>(in.gcount()));
    if (bytes) bytes->append(read);
    const auto text = decoder.decode(read, !in);
    if (!text) return fail(text.error());
    buffer += *text;
    // A carriage return in the last place may be half of a line end.
    const std::size_t last = buffer.ends_with('\r') ? buffer.size() - 2 : std::string::npos;
    const std::size_t whole = in ? buffer.find_last_of("\r\n", last) + 1 : buffer.size();
    if (auto taken = take(std::string_view(buffer).substr(0, whole)); !taken) return taken;
    buffer.erase(0, whole);
  }
  return {};
}

}  // namespace confc::cli
