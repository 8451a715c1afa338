#pragma once

#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/schema/key.h"

// Why a key is not known where it stands.
namespace confc::lint {

enum class KeyFault {
  misspelt,
  misplaced,  // a key of another line or file
  removed,
  newer,
};

struct FaultyKey {
  const UnknownKey* unknown = nullptr;
  const Key* key = nullptr;  // the key of that name; null when misspelt
};

std::vector<FaultyKey> faulty_keys(const Config& config, KeyFault fault);

// The key of its own scope that an unknown one most likely stands for; empty when there is none.
std::string_view meant_key(const UnknownKey& unknown, Release release);

}  // namespace confc::lint
