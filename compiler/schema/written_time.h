#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace confc {

// The seconds that a time such as 30, 1:00:00, 2-12 or -5 spells, before Slurm cuts them to 32 bits. Empty
// for UNLIMITED, and for text of another form.
std::optional<std::int64_t> written_seconds(std::string_view text);

}  // namespace confc
