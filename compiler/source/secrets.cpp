#include "compiler/source/secrets.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "compiler/source/text.h"

namespace confc {
namespace {

bool is_name_char(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

// The password in what follows the scheme of a URL: pw for "://user:pw@host".
std::string_view url_password(std::string_view rest) {
  if (!rest.starts_with("://")) return {};
  const std::string_view authority = rest.substr(3, rest.find_first_of("/ \t\n\"'", 3) - 3);
  const std::size_t host = authority.rfind('@');
  const std::size_t colon = authority.find(':');
  return host != std::string_view::npos && colon < host ? authority.substr(colon + 1, host - colon - 1)
                                                        : std::string_view();
}

// The value in what follows a name. A password may hold any separator, so it is the rest of the line.
std::string_view value_after_name(std::string_view rest, bool needs_sign) {
  const std::size_t sign = rest.find_first_not_of(" \t\"'+");
  const bool has_sign = sign != std::string_view::npos && (rest[sign] == '=' || rest[sign] == ':');
  if (needs_sign && !has_sign) return {};
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t", has_sign ? sign + 1 : 0), rest.size()));
  rest = rest.substr(0, rest.find('\n'));
  return rest == "\r" ? std::string_view() : rest;
}

std::string hide_secrets(std::string_view text, bool needs_sign) {
  std::string result;
  while (!text.empty()) {
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_name_char));
    const std::string_view rest = text.substr(name.size());
    const std::string_view secret =
        names_a_secret(name) ? value_after_name(rest, needs_sign) : url_password(rest);
    const std::size_t kept = secret.empty() ? std::max<std::size_t>(name.size(), 1)
                                            : static_cast<std::size_t>(secret.data() - text.data());
    result += text.substr(0, kept);
    if (!secret.empty()) result += hidden_value;
    text.remove_prefix(kept + secret.size());
  }
  return result;
}

}  // namespace

bool names_a_secret(std::string_view name) {
  static constexpr std::array endings{"pass",  "passwd",  "password", "passphrase", "secret",
                                      "token", "api_key", "apikey",   "access_key", "secret_key"};
  // The ports are here so that a slip near one of them is not taken for a password.
  static constexpr std::array<std::string_view, 7> keys{
      "StoragePass", "AccountingStoragePass", "JobCompPass", "DefaultStoragePass",
      "StoragePort", "AccountingStoragePort", "JobCompPort"};
  const std::string lower = to_lower(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); }) ||
         (lower.find("pa", name.size() / 2) != std::string::npos && !lower.ends_with("parameters") &&
          !lower.ends_with("params") && nearest(name, keys).ends_with("Pass"));
}

std::string without_secrets(std::string_view text) { return hide_secrets(text, true); }

std::string hide_passwords(std::string_view text) { return hide_secrets(text, false); }

}  // namespace confc
