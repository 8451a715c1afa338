#include "cli/jobs/json_list.h"

#include <ostream>
#include <utility>

namespace confc::cli {

std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

JsonListPrinter::JsonListPrinter(std::ostream& out, std::string_view key) : out_(out) {
  out_ << "{\n  \"" << key << "\": [";
}

void JsonListPrinter::add_line(std::string_view item) {
  out_ << std::exchange(separator_, ",\n    ") << item;
}

void JsonListPrinter::finish(const Json& rest) {
  out_ << "\n  ]";
  for (const auto& [key, value] : rest.items()) out_ << ",\n  \"" << key << "\": " << json_line(value);
  out_ << "\n}\n";
}

}  // namespace confc::cli
