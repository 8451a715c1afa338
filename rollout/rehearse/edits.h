#pragma once

#include <map>
#include <string>
#include <string_view>

#include "compiler/model/config.h"
#include "rollout/rehearse/request.h"

namespace confc::rollout {

// The staged files name this program, which the sealed copy must be given.
constexpr std::string_view endless_prolog = "/dev/endless-prolog";

// The files that a staging changes in the sealed copy, by name, with their text. Lines keep their numbers.
std::map<std::string, std::string> staged_texts(const Config& config, const Staging& staging);

}  // namespace confc::rollout
