#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "cli/render/json.h"

namespace confc::cli {

// Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& json);

// Prints {"KEY": [...], ...rest}, an item a line, without holding them all.
class JsonListPrinter {
 public:
  JsonListPrinter(std::ostream& out, std::string_view key);
  void add(const Json& item) { add_line(json_line(item)); }
  void add_line(std::string_view item);
  void finish(const Json& rest);

 private:
  std::ostream& out_;
  const char* separator_ = "\n    ";
};

}  // namespace confc::cli
