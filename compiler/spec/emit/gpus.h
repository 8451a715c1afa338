#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

inline constexpr std::uint64_t max_gpus = 1024;

// The value of Gres= for these GPUs, such as gpu:v100:4.
std::string gres_of(const std::vector<Gpus>& kinds);

// The lines of gres.conf that describe them on the nodes of a host list.
Result<std::vector<Pairs>> gres_lines(const std::vector<Gpus>& kinds, const std::string& nodes);

}  // namespace confc::spec
