#include "compiler/schema/canonical.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/series.h"
#include "compiler/schema/choice.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

std::string canonical_number(const Key& key, std::string_view value) {
  const auto number = parse_number(value, key.bits);
  if (!number) return std::string(value);
  return *number >= (unlimited >> (64 - key.bits)) ? "UNLIMITED" : std::to_string(*number);
}

std::string canonical_real(const std::string& value) {
  char* end = nullptr;
  const double number = std::strtod(value.c_str(), &end);
  return *end == '\0' ? fmt::format("{}", number) : value;
}

std::string canonical_time(const Key& key, std::string_view value) {
  const auto seconds = parse_seconds(value);
  if (!seconds) return std::string(value);
  if (key.unit != "seconds" || *seconds == unlimited) return format_minutes(*parse_minutes(value));
  const std::string minutes = format_minutes(*seconds / 60);
  return fmt::format("{}{:02}", minutes.substr(0, minutes.size() - 2), *seconds % 60);
}

std::string canonical_word(const Key& key, std::string_view word) {
  const Choice* choice = find_choice(key, word);
  if (choice == nullptr) return std::string(word);
  const std::string_view name = choice->alias_of.empty() ? choice->name : choice->alias_of;
  const std::string_view argument = word.substr(std::min(word.find('='), word.size()));
  return fmt::format("{}{}", name.substr(0, name.find('=')), argument);
}

std::string canonical_level(const Key& key, std::string_view value) {
  const auto number = parse_decimal(value);
  if (!number) return canonical_word(key, value);
  return std::string(key.choices[std::min<std::size_t>(*number, key.choices.size() - 1)].name);
}

// Of two options with one name Slurm takes the first, so those keep their order.
std::string canonical_list(const Key& key, std::string_view value) {
  std::vector<std::string> items;
  for (const std::string_view word : split(value)) items.push_back(canonical_word(key, word));
  std::ranges::stable_sort(items, {}, [](std::string_view item) { return item.substr(0, item.find('=')); });
  // In a plain list a repeat may count twice, as it does for licences.
  if (key.type != ValueType::list) items.erase(std::unique(items.begin(), items.end()), items.end());
  return join(items);
}

std::string canonical_plugins(const Key& key, std::string_view value, Release release) {
  if (turns_plugins_off(key, value, release)) return spell_plugin(key, "none");
  std::vector<std::string> plugins;
  for (const std::string_view word : plugin_words(key, value)) {
    std::string_view name = plugin_name(key, word, release);
    const Choice* choice = find_choice(key, name);
    if (choice != nullptr && choice->name == name && !choice->alias_of.empty() &&
        choice->releases.contains(release)) {
      name = choice->alias_of;
    }
    plugins.push_back(name.empty() ? std::string(word) : spell_plugin(key, name));
  }
  // Plugins run in the order given, except that from 23.02 Slurm sorts those of TaskPlugin.
  if (key.plugin_kind == "task" && release >= Release::v23_02) std::ranges::sort(plugins);
  return join(plugins);
}

std::string canonical_text(const Key& key, std::string_view value) {
  if (key.name == "ClusterName") return to_lower(value);
  if (key.unit.empty()) return std::string(value);
  // SuspendTime and a partition's OverTimeLimit are numbers with words of their own for "never".
  if (key.name == "SuspendTime") {
    const bool never =
        iequals(value, "INFINITE") || value == "-1" || (key.scope == Scope::slurm && iequals(value, "NONE"));
    if (never) return "INFINITE";
  } else if (iequals(value, "INFINITE") || iequals(value, "UNLIMITED")) {
    return "UNLIMITED";
  }
  const auto number = parse_decimal(value);
  return number ? std::to_string(*number) : std::string(value);
}

}  // namespace

std::string canonical_value(const Key& key, std::string_view value, Release release) {
  switch (key.type) {
    case ValueType::boolean:
      if (const auto flag = parse_boolean(value)) return *flag ? "YES" : "NO";
      break;
    case ValueType::path:
      while (value.size() > 1 && value.ends_with('/')) value.remove_suffix(1);
      break;
    case ValueType::hosts:
      if (const auto list = refold_hosts(value)) return *list;
      break;
    case ValueType::number:
      return canonical_number(key, value);
    case ValueType::integer:
    case ValueType::real:
      return canonical_real(std::string(value));
    case ValueType::time:
      return canonical_time(key, value);
    case ValueType::choice:
      return canonical_word(key, value);
    case ValueType::level:
      return canonical_level(key, value);
    case ValueType::list:
    case ValueType::flags:
    case ValueType::options:
      return canonical_list(key, value);
    case ValueType::plugin:
    case ValueType::plugins:
      return canonical_plugins(key, value, release);
    case ValueType::text:
      return canonical_text(key, value);
  }
  return std::string(value);
}

}  // namespace confc
