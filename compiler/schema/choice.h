#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/key.h"

// The words and plugins that a key's value may hold.
namespace confc {

// Ignores case and whatever follows an =, and finds the words of any release.
const Choice* find_choice(const Key& key, std::string_view word);

// The words or plugin names that a release takes, without their aliases.
std::vector<std::string_view> choice_names(const Key& key, Release release);

bool is_plugin(const Key& key);

// The plugins that a value names, as written.
std::vector<std::string_view> plugin_words(const Key& key, std::string_view value);

// The plugin that Slurm looks for: cons_tres for select/cons_tres. Empty when the word cannot name one.
std::string_view plugin_name(const Key& key, std::string_view word, Release release);

// How a plugin is written: select/cons_tres for cons_tres.
std::string spell_plugin(const Key& key, std::string_view name);

// From 23.11, Slurm loads no plugin of most kinds when `none` stands anywhere in the value.
bool turns_plugins_off(const Key& key, std::string_view value, Release release);

}  // namespace confc
