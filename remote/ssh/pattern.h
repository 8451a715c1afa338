#pragma once

#include <span>
#include <string>
#include <string_view>

// The patterns of OpenSSH's files: `*` and `?` are the only wildcards, and letter case matters.
namespace confc::remote {

bool matches_wildcard(std::string_view pattern, std::string_view name);

// True when a pattern matches and none that begins with `!` does.
bool matches_patterns(std::span<const std::string> patterns, std::string_view name);
// The same, for patterns separated by commas.
bool matches_pattern_list(std::string_view patterns, std::string_view name);

}  // namespace confc::remote
