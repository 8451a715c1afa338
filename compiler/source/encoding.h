#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/file_system.h"
#include "compiler/source/result.h"

// The one place where the bytes of a user's file become text. It is for files that only confc reads: those
// that Slurm reads keep their bytes, and lint says when Slurm would refuse them.
namespace confc {

enum class Encoding { plain, marked_utf8, utf16_little_endian, utf16_big_endian };

// By the first four bytes, as YAML defines it: a byte-order mark, or the zeros of ASCII in UTF-16.
Encoding encoding_of(std::string_view bytes);
inline bool is_utf16(Encoding encoding) { return encoding >= Encoding::utf16_little_endian; }

// The byte-order mark that begins UTF-8 text; empty when there is none.
std::string_view leading_mark(std::string_view text);

// Turns a file that arrives in pieces into text: UTF-16 becomes UTF-8, a byte-order mark is dropped, and
// other bytes stay as they are. A binary file is an error, which names `path`.
class TextDecoder {
 public:
  explicit TextDecoder(std::string path);

  // A piece may end anywhere, even within a character.
  Result<std::string> decode(std::string_view piece, bool is_last);

 private:
  Result<std::string> convert(bool is_last);

  std::string path_;
  std::string pending_;
  std::optional<Encoding> encoding_;
  std::shared_ptr<void> converter_;  // an iconv_t
  bool at_start_ = true;
};

// The same for a whole file.
Result<std::string> decode_text(std::string_view bytes, const std::string& path);
Result<std::string> read_text(const FileSystem& files, const std::string& path);

}  // namespace confc
