#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc {

// Hands out the lines of a text, without line ends of any kind.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}

  std::optional<std::string_view> next();
  int number() const { return number_; }  // of the line last handed out

 private:
  std::string_view rest_;
  int number_ = 0;
};

// Where an unquoted # begins a comment: to a shell only before a word, but on an #SBATCH line within one too.
enum class Comments : std::uint8_t { between_words, anywhere };

// Splits at spaces as a shell does, with quotes and backslashes.
Result<std::vector<std::string>> split_words(std::string_view line,
                                             Comments comments = Comments::between_words);

}  // namespace confc
