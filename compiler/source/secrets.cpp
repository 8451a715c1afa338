#include "compiler/source/secrets.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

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

std::string_view rest_of_line(std::string_view text) { return text.substr(0, text.find('\n')); }

// What follows the option with which a program takes a password: pw for `mysql -u me -ppw`.
std::string_view password_argument(std::string_view program, std::string_view rest) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> options{{
      {"mysql", " -p"},
      {"mysqldump", " -p"},
      {"mysqladmin", " -p"},
      {"mariadb", " -p"},
      {"sshpass", " -p"},
      {"ipmitool", " -P"},
      {"ldapsearch", " -w"},
      {"ldapmodify", " -w"},
      {"redis", " -a"},
      {"curl", " -u"},
      {"curl", " --user"},
  }};
  for (const auto& [name, option] : options) {
    if (name != program) continue;
    constexpr std::size_t longest_command = 4096;
    rest = rest.substr(0, longest_command);
    std::size_t end = rest.find('\n');
    while (end != std::string_view::npos && end > 0 && rest[end - 1] == '\\') end = rest.find('\n', end + 1);
    const std::size_t at = rest.substr(0, end).find(option);
    if (at != std::string_view::npos) return trim(rest_of_line(rest.substr(at + option.size())));
  }
  return {};
}

// A JWT, the tokens of GitHub, GitLab and AWS, and the address of a Slack webhook.
bool begins_with_token(std::string_view text) {
  static constexpr std::array starts{"eyJ",   "ghp_", "github_pat_",     "glpat-",
                                     "xoxb-", "AKIA", "hooks.slack.com/"};
  constexpr std::size_t shortest = 20;
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); }) &&
         text.size() >= shortest &&
         text.substr(0, shortest).find_first_of(" \t\n\"'") == std::string_view::npos;
}

// The secret that the word at the start of `text` gives away, if any.
std::string_view secret_at(std::string_view text, std::string_view word, bool after_dash, bool needs_sign) {
  const std::string_view rest = text.substr(word.size());
  if (word.empty()) return {};
  if (begins_with_token(text)) return rest_of_line(text);
  if (word == "Bearer" || word == "bearer") return value_after_name(rest, false);
  if (const std::string_view password = password_argument(word, rest); !password.empty()) return password;
  // After an option such as --password, a space does for the sign.
  if (names_a_secret(word))
    return value_after_name(rest, needs_sign && !(after_dash && rest.starts_with(' ')));
  return url_password(rest);
}

// In the order of the text, and without overlaps.
std::vector<std::string_view> find_secrets(std::string_view text, bool needs_sign) {
  std::vector<std::string_view> found;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_name_char));
    const bool after_dash = at > 1 && text[at - 1] == '-' && text[at - 2] != '\n';
    const std::string_view secret = secret_at(rest, word, after_dash, needs_sign);
    if (!secret.empty()) found.push_back(secret);
    at += std::max<std::size_t>(word.size(), 1);
    if (!found.empty() && text.data() + at >= found.back().data()) {
      at = std::max(at, static_cast<std::size_t>(found.back().end() - text.begin()));
    }
  }
  std::ranges::sort(found, {}, [](std::string_view secret) { return secret.data(); });
  std::vector<std::string_view> merged;
  for (const std::string_view secret : found) {
    if (merged.empty() || secret.begin() >= merged.back().end()) {
      merged.push_back(secret);
    } else {
      merged.back() = {merged.back().begin(), std::max(merged.back().end(), secret.end())};
    }
  }
  return merged;
}

std::string hide_secrets(std::string_view text, bool needs_sign) {
  std::string result;
  for (const std::string_view secret : find_secrets(text, needs_sign)) {
    const auto kept = static_cast<std::size_t>(secret.data() - text.data());
    result.append(text.substr(0, kept)).append(hidden_value);
    text.remove_prefix(kept + secret.size());
  }
  return result.append(text);
}

}  // namespace

bool names_a_secret(std::string_view name) {
  static constexpr std::array endings{"pass",       "passwd",     "password",    "passphrase",    "_pwd",
                                      "_pw",        "secret",     "token",       "api_key",       "apikey",
                                      "access_key", "secret_key", "private_key", "authorization", "ipmik_g"};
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

bool holds_a_secret(std::string_view text) {
  return std::ranges::any_of(find_secrets(text, true), [&](std::string_view secret) {
    std::vector<std::string_view> words = split(secret, " \t\"'");
    if (words.size() > 1 &&
        (iequals(words[0], "Bearer") || iequals(words[0], "Basic") || iequals(words[0], "Token")))
      return words[1].find_first_of("$`") == std::string_view::npos;
    // As in "# first pass: count the nodes".
    const std::string_view before(text.begin(), secret.begin());
    const std::string_view line = trim(before.substr(before.rfind('\n') + 1));
    const bool prose =
        (line.starts_with('#') || line.starts_with("--")) && line.ends_with(':') && words.size() > 1;
    return !prose && !words.empty() && !words[0].starts_with('/') && !words[0].starts_with('-') &&
           words[0].find_first_of("$`(") == std::string_view::npos;
  });
}

}  // namespace confc
