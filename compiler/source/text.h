#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// ASCII text helpers. None depends on the locale.
namespace confc {

inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool iequals(std::string_view a, std::string_view b);
bool istarts_with(std::string_view text, std::string_view prefix);
bool icontains(std::string_view text, std::string_view part);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string_view trim(std::string_view text);

// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = ",");
// Every piece between separators, empty ones too.
std::vector<std::string_view> split_fields(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator = ",");

// Decimal digits and nothing else; empty on overflow.
std::optional<std::uint64_t> parse_decimal(std::string_view text);

// The candidate that `word` most likely misspells, ignoring case; empty when none is close.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);
// "Did you mean `x`?" for that candidate, or else `otherwise`.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates,
                       std::string otherwise = {});

// "1 node", "2 nodes"
std::string counted(std::uint64_t count, std::string_view noun);

// Valid UTF-8 that is safe on a terminal: other bytes are read as Latin-1, controls are escaped.
std::string printable(std::string_view bytes);

}  // namespace confc
