#pragma once

#include <map>
#include <string>
#include <string_view>

namespace confc::lint {

// The files that a rule's example stands for, by name: see Rule.
std::map<std::string, std::string> example_files(std::string_view example);

}  // namespace confc::lint
