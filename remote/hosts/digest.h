#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace confc::remote {

// In hexadecimal, as sha256sum prints it.
std::string sha256(std::string_view bytes);

// Sixteen hexadecimal digits that nobody can guess.
std::string random_word();

// Stands in for the checksum of something that is no regular file.
inline constexpr std::string_view not_a_file = "not a file";

// Reads the answer to Verb::inspect: a checksum for each path, empty for a missing file.
std::optional<std::vector<std::string>> parse_checksums(std::string_view text, std::size_t paths);

}  // namespace confc::remote
