#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/source/result.h"
#include "live/snapshot.h"

// A snapshot as JSON, with a line for each node and job.
namespace confc::live {

// It rises only when an earlier confc would misread the file. A new member does not raise it.
inline constexpr std::uint64_t snapshot_version = 1;

std::string encode_snapshot(Snapshot snapshot);

// The caller fills in Error::file.
Result<Snapshot> decode_snapshot(std::string_view text);

}  // namespace confc::live
