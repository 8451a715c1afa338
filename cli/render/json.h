#pragma once

#include <iosfwd>

#include <nlohmann/json.hpp>

namespace confc::cli {

using Json = nlohmann::ordered_json;

// Prints one document. Bytes that are not UTF-8 are replaced.
void print_json(std::ostream& out, const Json& json);

}  // namespace confc::cli
