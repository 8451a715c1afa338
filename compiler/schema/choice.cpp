#include "compiler/schema/choice.h"

#include "compiler/source/text.h"

namespace confc {
namespace {

// The prefix of a plugin's former kind, where Slurm still takes it.
std::string_view former_kind(const Key& key, Release release) {
  if (key.name == "CryptoType") return "crypto";
  if (key.plugin_kind == "cred" && release >= Release::v23_11) return "auth";
  if (key.plugin_kind == "acct_gather_interconnect") return "acct_gather_infiniband";
  if (key.plugin_kind == "namespace") return "job_container";
  if (key.plugin_kind == "job_container" && release >= Release::v25_11) return "namespace";
  return {};
}

std::string_view after_kind(std::string_view word, std::string_view kind, char separator) {
  if (kind.empty() || !word.starts_with(kind) || word.size() <= kind.size()) return {};
  return word[kind.size()] == separator ? word.substr(kind.size() + 1) : std::string_view();
}

std::string_view before_equals(std::string_view word) { return word.substr(0, word.find('=')); }

}  // namespace

const Choice* find_choice(const Key& key, std::string_view word) {
  for (const Choice& choice : key.choices) {
    const bool takes_argument = choice.name.ends_with('=') || key.type == ValueType::options;
    if (iequals(before_equals(choice.name), takes_argument ? before_equals(word) : word)) return &choice;
  }
  return nullptr;
}

std::vector<std::string_view> choice_names(const Key& key, Release release) {
  std::vector<std::string_view> names;
  for (const Choice& choice : key.choices) {
    if (choice.releases.contains(release) && choice.alias_of.empty()) names.push_back(choice.name);
  }
  return names;
}

bool is_plugin(const Key& key) { return key.type == ValueType::plugin || key.type == ValueType::plugins; }

std::vector<std::string_view> plugin_words(const Key& key, std::string_view value) {
  return key.type == ValueType::plugins ? split(value) : std::vector{value};
}

std::string_view plugin_name(const Key& key, std::string_view word, Release release) {
  if (key.plugin_kind == "mpi") return word;
  for (const std::string_view kind : {key.plugin_kind, former_kind(key, release)}) {
    if (const auto name = after_kind(word, kind, '/'); !name.empty()) return name;
  }
  if (key.kind_optional.contains(release)) return word;
  if (key.plugin_kind == "topology" && release >= Release::v25_05) {
    if (iequals(word, "none") || iequals(word, "default")) return "none";
  }
  // Most plugins are found by their file's name, in which an underscore stands for the slash.
  const bool by_file =
      key.plugin_kind != "switch" && (key.plugin_kind != "select" || release >= Release::v25_05);
  return by_file ? after_kind(word, key.plugin_kind, '_') : std::string_view();
}

std::string spell_plugin(const Key& key, std::string_view name) {
  if (key.plugin_kind == "mpi") return std::string(name);
  return std::string(key.plugin_kind).append("/").append(name);
}

bool turns_plugins_off(const Key& key, std::string_view value, Release release) {
  if (release < Release::v23_11 || !icontains(value, "none")) return false;
  if (key.plugin_kind == "topology") return release < Release::v25_05;
  return default_value(key, release).ends_with("none") && key.plugin_kind != "preempt" &&
         key.plugin_kind != "tls";
}

}  // namespace confc
