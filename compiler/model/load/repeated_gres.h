#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "compiler/model/config.h"

namespace confc {

// Tells the lines of gres.conf that say to one host what a sound line above has said to another.
class RepeatedGresLines {
 public:
  // `line` is one of `bytes` that omits its pairs.
  bool repeats(std::string_view bytes, const syntax::Line& line) const;
  void note(std::string_view bytes, const syntax::Line& line, const Section& section);  // once it is sorted

 private:
  std::unordered_set<std::string> known_;
};

}  // namespace confc
