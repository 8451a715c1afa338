#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/schema/release.h"
#include "compiler/schema/scope.h"

namespace confc {

enum class ValueType {
  text,
  path,
  hosts,    // a host list
  list,     // names between commas
  boolean,  // read by parse_boolean
  number,   // read by parse_number, with Key::bits
  integer,  // may be negative
  real,
  time,     // read by parse_seconds or parse_minutes
  choice,   // one of Key::choices
  level,    // the same, or any number: a log level
  flags,    // some of Key::choices, between commas
  options,  // the same, but the list is open: Slurm looks for the words that it knows
  plugin,   // one of Key::choices, with or without Key::plugin_kind and a slash before it
  plugins,  // several of them, between commas
};

// What loads a plugin, and so fails without it.
enum class Loader { slurmctld, slurmd, both, commands };

// A word that a value may be or hold.
struct Choice {
  std::string_view name;  // ends in = when a value follows
  ReleaseSet releases;    // those that take it
  ReleaseSet deprecated;  // of those, the ones that log a complaint
  std::string_view alias_of;
  std::string_view replacement;     // where this is gone: another word, or a `Key=Value` that says the same
  std::optional<std::int64_t> min;  // of the number after the =
  std::optional<std::int64_t> max;
};

struct KeyDefault {
  ReleaseSet releases;
  std::string_view value;
};

// What is known about one key. The tables are made from schemas/keys at build time.
struct Key {
  std::string_view name;  // as the manual spells it
  Scope scope = Scope::slurm;
  ReleaseSet parsed;           // releases whose parser knows the key, though it may ignore or refuse it later
  std::string_view alias_of;   // the usual name, when this is another name for the same setting
  std::optional<Scope> opens;  // set when the rest of the line belongs to this key, as for NodeName
  std::string_view meaning;

  ValueType type = ValueType::text;
  int bits = 0;
  std::uint64_t min = 0;
  std::uint64_t max = std::numeric_limits<std::uint64_t>::max();
  std::string_view unit;         // "MB", "seconds" or "minutes"; for a time, the step that Slurm keeps
  std::string_view plugin_kind;  // "select" for select/cons_tres
  Loader loader = Loader::slurmctld;
  ReleaseSet kind_optional;  // releases that also take a plugin's name without its kind
  std::span<const Choice> choices;
  std::span<const KeyDefault> defaults;

  ReleaseSet deprecated;         // still works, with a complaint in the log
  ReleaseSet ignored;            // parsed, but without effect
  ReleaseSet refused;            // parsed, but fatal
  ReleaseSet repeats;            // each further line adds a value; elsewhere the last one counts
  ReleaseSet lenient;            // starts in spite of a value beyond `choices`, `min` or `max`
  std::string_view replacement;  // a key that takes the same value, or a `Key=Value` that says the same
  std::string_view advice;       // a sentence for those who still use a retired key
  bool secret = false;           // its value is never printed
  std::string_view plugins;      // in acct_gather.conf: those that bring the key, between commas
};

// Ignores case, and finds keys of any release.
const Key* find_key(Scope scope, std::string_view name);
// In the order of their names, ignoring case.
std::span<const Key> keys_of(Scope scope);

// What Slurm uses when the key is left out, as it would be written; empty when there is none.
std::string_view default_value(const Key& key, Release release);

}  // namespace confc
