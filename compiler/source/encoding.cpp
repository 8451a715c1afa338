#include "compiler/source/encoding.h"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <iconv.h>

namespace confc {

Encoding encoding_of(std::string_view bytes) {
  const auto zeros_at = [&](std::size_t at) {
    return bytes.size() >= 4 && bytes[at] == 0 && bytes[at + 2] == 0 && bytes[1 - at] != 0;
  };
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return Encoding::utf16_little_endian;
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return Encoding::utf16_big_endian;
  return leading_mark(bytes).empty() ? Encoding::plain : Encoding::marked_utf8;
}

std::string_view leading_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? mark : std::string_view();
}

TextDecoder::TextDecoder(std::string path) : path_(std::move(path)) {}

Result<std::string> TextDecoder::decode(std::string_view piece, bool is_last) {
  pending_ += piece;
  if (!encoding_ && pending_.size() < 4 && !is_last) return std::string();
  if (!encoding_) encoding_ = encoding_of(pending_);
  Result<std::string> text = is_utf16(*encoding_) ? convert(is_last) : std::exchange(pending_, {});
  if (!text) return text;
  if (std::exchange(at_start_, false)) text->erase(0, leading_mark(*text).size());
  if (text->find('\0') != std::string::npos)
    return fail({.cause = "the file is not text: it holds NUL bytes", .file = path_});
  return text;
}

Result<std::string> TextDecoder::convert(bool is_last) {
  const auto refuse = [&](const char* cause) {
    return fail({.cause = cause, .file = path_, .remedy = "Save it as UTF-8."});
  };
  if (!converter_) {
    iconv_t opened = iconv_open("UTF-8", encoding_ == Encoding::utf16_big_endian ? "UTF-16BE" : "UTF-16LE");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) return refuse("this system cannot convert UTF-16");
    converter_.reset(opened, iconv_close);
  }
  std::string text(pending_.size() / 2 * 3, '\0');
  char* from = pending_.data();
  char* to = text.data();
  std::size_t unread = pending_.size();
  std::size_t room = text.size();
  const bool stopped = iconv(converter_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
  // EINVAL means that the next piece holds the rest of a character.
  if (stopped && (errno != EINVAL || is_last))
    return refuse("the file begins as UTF-16, but is damaged or is not text");
  pending_.erase(0, pending_.size() - unread);
  text.resize(text.size() - room);
  return text;
}

Result<std::string> decode_text(std::string_view bytes, const std::string& path) {
  return TextDecoder(path).decode(bytes, true);
}

Result<std::string> read_text(const FileSystem& files, const std::string& path) {
  return files.read(path).and_then([&](const std::string& bytes) { return decode_text(bytes, path); });
}

}  // namespace confc
