#include "compiler/lint/secrets.h"

#include <algorithm>
#include <array>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool is_word_char(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

bool names_a_password(std::string_view word) {
  static constexpr std::array<std::string_view, 7> keys{
      "StoragePass", "AccountingStoragePass", "JobCompPass", "DefaultStoragePass",
      "StoragePort", "AccountingStoragePort", "JobCompPort"};
  if (word.size() > 40) return false;
  const std::string lower = to_lower(word);
  return names_a_secret(word) ||
         (lower.find("pa", word.size() / 2) != std::string::npos && !lower.ends_with("parameters") &&
          !lower.ends_with("params") && nearest(word, keys).ends_with("Pass"));
}

std::string hide_passwords(std::string_view text) {
  std::string hidden;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && is_word_char(text[end])) ++end;
    const std::string_view word = text.substr(at, end - at);
    const bool secret = !word.empty() && names_a_password(word);
    end = std::min(secret ? text.find_first_not_of(" \t+:=", end) : end + 1, text.size());
    hidden += text.substr(at, end - at);
    at = end;
    if (!secret || at == text.size() || text[at] == '\n' || text[at] == '\r') continue;
    hidden += hidden_value;
    at = std::min(text.find('\n', at), text.size());
  }
  return without_secrets(hidden);
}

}  // namespace confc::lint
