#include "compiler/source/secrets.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// The name that ends just before `sign`, with any quotes and spaces between them skipped.
std::string_view name_before(std::string_view text, std::size_t sign) {
  const std::string_view head = text.substr(0, sign);
  const std::string_view name = head.substr(0, head.find_last_not_of(" \t\"'") + 1);
  return name.substr(name.find_last_of(" \t\n\"',;&?=:") + 1);
}

// Where the secret that the sign at `at` introduces begins and ends; an empty stretch when there is none.
std::pair<std::size_t, std::size_t> secret_after(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("://")) {
    const std::size_t begin = at + 3;
    const std::string_view authority = text.substr(begin, text.find_first_of("/ \t\n\"'", begin) - begin);
    const std::size_t host = authority.rfind('@');
    const std::size_t colon = authority.find(':');
    if (host != nowhere && colon < host) return {begin + colon + 1, begin + host};
  } else if (names_a_secret(name_before(text, at))) {
    // A password may hold any separator, so the rest of the line goes with it.
    return {at + 1, std::min(text.find('\n', at), text.size())};
  }
  return {at + 1, at + 1};
}

}  // namespace

bool names_a_secret(std::string_view name) {
  static constexpr std::array endings{"pass",  "passwd",  "password", "passphrase", "secret",
                                      "token", "api_key", "apikey",   "access_key", "secret_key"};
  const std::string lower = to_lower(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

std::string without_secrets(std::string_view text) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find_first_of("=:"); at != nowhere; at = text.find_first_of("=:", done)) {
    const auto [begin, end] = secret_after(text, at);
    result += text.substr(done, begin - done);
    if (end > begin) result += hidden_value;
    done = end;
  }
  result += text.substr(done);
  return result;
}

}  // namespace confc
