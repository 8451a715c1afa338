#include "cli/jobs/stream.h"

#include <cstddef>

#include "cli/disk.h"
#include "compiler/source/encoding.h"

namespace confc::cli {

Result<void> stream_text(const std::string& path, Console& console,
                         const std::function<Result<void>(std::string_view)>& take, std::string* bytes) {
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  TextDecoder decoder(path);
  std::string buffer;
  const auto hand_over = [&](std::string_view piece, bool is_last) -> Result<void> {
    if (bytes) bytes->append(piece);
    const auto text = decoder.decode(piece, is_last);
    if (!text) return fail(text.error());
    buffer += *text;
    // A carriage return in the last place may be half of a CRLF.
    const std::string_view settled(buffer.data(), buffer.size() - (buffer.ends_with('\r') ? 1 : 0));
    const std::size_t whole = is_last ? buffer.size() : settled.find_last_of("\r\n") + 1;
    if (buffer.size() - whole > longest_line)
      return fail(Error{.cause = "a line is longer than 1 MiB", .file = path});
    auto taken = take(std::string_view(buffer).substr(0, whole));
    buffer.erase(0, whole);
    return taken;
  };
  const PieceReader next = [&](std::string_view piece) { return hand_over(piece, false); };
  const auto read = path == "-" ? read_stream(console.in, path, next) : disk().read_in_pieces(path, next);
  return read.and_then([&] { return hand_over({}, true); });
}

}  // namespace confc::cli
