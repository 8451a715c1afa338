#pragma once

#include <iosfwd>
#include <string_view>

#include "cli/render/json.h"

namespace confc::cli {

// Prints {"KEY": [...], ...rest}, an item a line, without holding them all.
class JsonListPrinter {
 public:
  JsonListPrinter(std::ostream& out, std::string_view key);
  void add(const Json& item);
  void finish(const Json& rest);

 private:
  std::ostream& out_;
  const char* separator_ = "\n    ";
};

}  // namespace confc::cli
