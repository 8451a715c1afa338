#include "cli/render/json.h"

#include <ostream>

namespace confc::cli {

void print_json(std::ostream& out, const Json& json) {
  out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace confc::cli
