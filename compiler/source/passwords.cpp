#include "compiler/source/passwords.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

struct PasswordPlace {
  std::string_view key;
  std::string_view value;  // part of the text, with its quotes
  bool commented = false;
};

constexpr std::array<std::string_view, 8> password_keys{
    "EnergyIPMIPassword", "EnergyIPMIk_g", "StoragePass",         "AccountingStoragePass",
    "DefaultStoragePass", "JobCompPass",   "ProfileInfluxDBPass", "JobCompLoc"};

// Slurm would take a `#` for a comment, but what follows may be meant as part of the password all the same.
std::string_view written_value(std::string_view rest) {
  const std::size_t sign = rest.find_first_not_of(" \t");
  if (sign == std::string_view::npos || rest[sign] != '=') return {};
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t", sign + 1), rest.size()));
  const std::size_t quote = rest.starts_with('"') ? rest.find_first_of("\"\n", 1) : std::string_view::npos;
  std::size_t end = quote != std::string_view::npos && rest[quote] == '"' ? quote : 0;
  for (; end < rest.size() && !is_space(rest[end]); ++end) {
    for (const std::string_view continuation : {"\\\n", "\\\r\n"}) {
      if (rest.substr(end).starts_with(continuation)) end += continuation.size() - 1;
    }
  }
  return rest.substr(0, end);
}

bool stands_for_password(std::string_view value) {
  return value.substr(value.starts_with('"') ? 1 : 0).starts_with(password_on_host);
}

bool is_file_on_host(std::string_view text) { return trim(text) == trim(file_on_host); }

bool is_password(std::string_view key, std::string_view value) {
  if (stands_for_password(value)) return true;
  if (value.empty() || value == "\"\"") return false;
  if (key == "JobCompLoc")
    return value.find("://") != std::string_view::npos && value.find('@') != std::string_view::npos;
  // With slurmdbd it is the socket of a second munged.
  return key != "AccountingStoragePass" || !value.substr(value.starts_with('"') ? 1 : 0).starts_with('/');
}

std::vector<PasswordPlace> find_passwords(std::string_view text) {
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  std::vector<PasswordPlace> places;
  bool commented = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_letter));
    if (rest.front() == '\n') commented = false;
    if (rest.front() == '#' && (at == 0 || text[at - 1] != '\\')) commented = true;
    at += std::max<std::size_t>(word.size(), 1);
    const auto* key =
        std::ranges::find_if(password_keys, [&](std::string_view each) { return iequals(each, word); });
    if (key == password_keys.end()) continue;
    const std::string_view value = written_value(text.substr(at));
    if (!is_password(*key, value)) continue;
    places.push_back({*key, value, commented});
    at = static_cast<std::size_t>(value.end() - text.begin());
  }
  return places;
}

template <typename Replacement>
std::string with_each_replaced(std::string_view text, const Replacement& replacement) {
  std::string result;
  std::string_view::const_iterator done = text.begin();
  for (const PasswordPlace& place : find_passwords(text)) {
    result.append(done, place.value.begin()).append(replacement(place));
    done = place.value.end();
  }
  return result.append(done, text.end());
}

}  // namespace

std::string leave_passwords_on_host(std::string_view text) {
  return with_each_replaced(text, [](const PasswordPlace& /*place*/) { return password_on_host; });
}

bool has_password_placeholder(std::string_view text) {
  if (text.find(password_on_host) == std::string_view::npos) return false;
  return is_file_on_host(text) || std::ranges::any_of(find_passwords(text), [](const PasswordPlace& place) {
           return stands_for_password(place.value);
         });
}

Result<std::string> with_passwords_from(std::string_view text, std::string_view hosts_copy) {
  if (is_file_on_host(text) && hosts_copy.empty())
    return fail("it stands for the host's copy, but there is none");
  if (is_file_on_host(text)) return std::string(hosts_copy);
  // Of a key that stands several times the last counts, so they are paired from the end.
  std::map<std::pair<std::string_view, bool>, std::vector<std::string_view>> held;
  for (const PasswordPlace& place : find_passwords(hosts_copy))
    held[{place.key, place.commented}].push_back(place.value);
  std::map<std::pair<std::string_view, bool>, std::size_t> to_come;
  for (const PasswordPlace& place : find_passwords(text)) ++to_come[{place.key, place.commented}];
  std::string_view lacking;
  std::string filled = with_each_replaced(text, [&](const PasswordPlace& place) {
    const std::vector<std::string_view>& values = held[{place.key, place.commented}];
    const std::size_t from_end = std::min(to_come[{place.key, place.commented}]--, values.size());
    if (!stands_for_password(place.value)) return place.value;
    const std::string_view value = values.empty() ? password_on_host : values[values.size() - from_end];
    if (stands_for_password(value) && !place.commented) lacking = place.key;
    return value;
  });
  if (lacking.empty()) return filled;
  return fail(
      {.cause = fmt::format("{} is {}, but the host's copy does not set it", lacking, password_on_host),
       .remedy = "Put the password into the file on the host first."});
}

std::optional<std::string_view> password_in(std::string_view text, std::string_view key) {
  std::optional<std::string_view> value;
  for (const PasswordPlace& place : find_passwords(text)) {
    if (place.key == key && !place.commented) value = place.value;
  }
  return value;
}

}  // namespace confc
