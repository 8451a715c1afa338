#include "scheduler/workload/text_stream.h"

#include <utility>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

namespace confc {
namespace {

constexpr std::size_t longest_signature = 4;

// The signatures of what is not unpacked here, each with the program that does it.
constexpr std::pair<std::string_view, std::string_view> other_packings[] = {
    {"BZh9", "bzcat"}, {"\xFD\x37zX", "xzcat"}, {"\x28\xB5\x2F\xFD", "zstdcat"}, {"PK\x03\x04", "unzip -p"}};

}  // namespace

struct TextStream::Inflation {
  Inflation() : status(inflateInit2(&stream, MAX_WBITS + 16)) {}  // 16 asks for gzip's wrapper
  Inflation(const Inflation&) = delete;
  ~Inflation() { inflateEnd(&stream); }

  z_stream stream{};
  int status;
  std::string block = std::string(std::size_t{1} << 18, '\0');
};

TextStream::TextStream(std::string path, PieceReader take)
    : path_(std::move(path)), take_(std::move(take)), decoder_(path_) {}

TextStream::~TextStream() = default;

Result<void> TextStream::add(std::string_view bytes) {
  if (has_begun_) return inflation_ ? unpack(bytes) : decode(bytes, false);
  opening_ += bytes;
  return opening_.size() < longest_signature ? Result<void>() : begin();
}

Result<void> TextStream::begin() {
  has_begun_ = true;
  for (const auto& [signature, program] : other_packings) {
    if (!opening_.starts_with(signature)) continue;
    return fail({.cause = "the file is packed, and not by gzip",
                 .file = path_,
                 .remedy = fmt::format("Unpack it with `{}`, or save a spreadsheet as CSV.", program)});
  }
  if (opening_.starts_with("\x1F\x8B")) inflation_ = std::make_unique<Inflation>();
  return add(std::exchange(opening_, {}));
}

Result<void> TextStream::unpack(std::string_view bytes) {
  auto& [stream, status, block] = *inflation_;
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  while (stream.avail_in > 0 || (stream.avail_out == 0 && status == Z_OK)) {
    if (status == Z_STREAM_END) inflateReset(&stream);  // as in `cat a.gz b.gz`
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = static_cast<uInt>(block.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      return fail({.cause = fmt::format("the file cannot be unpacked: {}", zError(status)), .file = path_});
    if (auto taken = decode({block.data(), block.size() - stream.avail_out}, false); !taken) return taken;
  }
  return {};
}

Result<void> TextStream::decode(std::string_view bytes, bool is_last) {
  return decoder_.decode(bytes, is_last).and_then(take_);
}

Result<void> TextStream::finish() {
  if (auto begun = has_begun_ ? Result<void>() : begin(); !begun) return begun;
  if (inflation_ && inflation_->status != Z_STREAM_END)
    return fail({.cause = "the compressed file is cut short", .file = path_});
  return decode({}, true);
}

}  // namespace confc
