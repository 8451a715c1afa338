#pragma once

#include <string>
#include <string_view>

#include "compiler/source/result.h"

namespace confc {

// A reader of one kind of text. Its errors need not name the file.
class TextFormat {
 public:
  virtual ~TextFormat() = default;

  // A piece may end anywhere.
  virtual Result<void> add(std::string_view text) = 0;
  virtual Result<void> finish() = 0;
};

// One that takes a line at a time.
class LineFormat : public TextFormat {
 public:
  Result<void> add(std::string_view text) final;
  Result<void> finish() final;

 private:
  virtual Result<void> add_line(std::string_view line, int number) = 0;
  virtual Result<void> end() { return {}; }

  Result<void> add_lines(std::string_view text);

  std::string rest_;
  int lines_ = 0;
};

}  // namespace confc
