#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compiler/source/encoding.h"
#include "compiler/source/file_system.h"

namespace confc {

// Turns a file that arrives in pieces into text, unpacking it if gzip made it. Errors name `path`.
class TextStream {
 public:
  TextStream(std::string path, PieceReader take);
  ~TextStream();

  Result<void> add(std::string_view bytes);
  Result<void> finish();

 private:
  struct Inflation;

  Result<void> begin();
  Result<void> unpack(std::string_view bytes);
  Result<void> decode(std::string_view bytes, bool is_last);

  std::string path_;
  PieceReader take_;
  TextDecoder decoder_;
  std::string opening_;  // until it is long enough to tell the kind of file
  bool has_begun_ = false;
  std::unique_ptr<Inflation> inflation_;
};

}  // namespace confc
