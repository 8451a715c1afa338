#include "compiler/schema/describe.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/schema/choice.h"
#include "compiler/schema/value.h"

namespace confc {
namespace {

struct KeyPlace {
  Scope scope;
  Scope file;
  std::string_view name;  // of the file, or of the key that begins the line
};

constexpr std::array key_places{
    KeyPlace{Scope::slurm, Scope::slurm, "slurm.conf"},
    KeyPlace{Scope::node, Scope::slurm, "NodeName"},
    KeyPlace{Scope::partition, Scope::slurm, "PartitionName"},
    KeyPlace{Scope::node_set, Scope::slurm, "NodeSet"},
    KeyPlace{Scope::down_nodes, Scope::slurm, "DownNodes"},
    KeyPlace{Scope::frontend, Scope::slurm, "FrontendName"},
    KeyPlace{Scope::power_action, Scope::slurm, "PowerAction"},
    KeyPlace{Scope::gres, Scope::gres, "gres.conf"},
    KeyPlace{Scope::gres_line, Scope::gres, "Name or NodeName"},
    KeyPlace{Scope::topology, Scope::topology, "topology.conf"},
    KeyPlace{Scope::switch_line, Scope::topology, "SwitchName"},
    KeyPlace{Scope::block, Scope::topology, "BlockName"},
    KeyPlace{Scope::ring, Scope::topology, "RingName"},
    KeyPlace{Scope::cgroup, Scope::cgroup, "cgroup.conf"},
    KeyPlace{Scope::slurmdbd, Scope::slurmdbd, "slurmdbd.conf"},
    KeyPlace{Scope::acct_gather, Scope::acct_gather, "acct_gather.conf"},
    KeyPlace{Scope::job_container, Scope::job_container, "job_container.conf"},
    KeyPlace{Scope::container_line, Scope::job_container, "BasePath or NodeName"},
    KeyPlace{Scope::mpi, Scope::mpi, "mpi.conf"},
    KeyPlace{Scope::oci, Scope::oci, "oci.conf"},
    KeyPlace{Scope::helpers, Scope::helpers, "helpers.conf"},
    KeyPlace{Scope::helper_line, Scope::helpers, "Feature or NodeName"},
    KeyPlace{Scope::burst_buffer, Scope::burst_buffer, "burst_buffer.conf"},
    KeyPlace{Scope::other, Scope::other, "another file"},
};

const KeyPlace& place_of(Scope scope) { return *std::ranges::find(key_places, scope, &KeyPlace::scope); }

std::string describe_number(const Key& key) {
  std::string text = key.type == ValueType::real ? "a number" : "a whole number";
  if (!key.unit.empty()) text += fmt::format(" {} {}", key.unit == "percent" ? "in" : "of", key.unit);
  if (key.type != ValueType::number) return text;
  const std::uint64_t max = std::min(key.max, unlimited >> (64 - key.bits));
  if (key.max != unlimited || key.bits == 16) return fmt::format("{} from {} to {}", text, key.min, max);
  return key.min > 0 ? fmt::format("{}, at least {}", text, key.min) : text;
}

std::string describe_plugins(const Key& key, Release release) {
  std::vector<std::string> plugins;
  for (const std::string_view name : choice_names(key, release)) plugins.push_back(spell_plugin(key, name));
  return either_of(std::vector<std::string_view>(plugins.begin(), plugins.end()));
}

std::string describe_defaults(const Key& key) {
  std::string text;
  for (const KeyDefault& entry : key.defaults) {
    if (entry.releases == ReleaseSet::all()) return std::string(entry.value);
    text += fmt::format("{}{} in {}", text.empty() ? "" : "; ", entry.value, to_string(entry.releases));
  }
  return text;
}

std::string describe_releases(ReleaseSet releases) { return releases.empty() ? "" : to_string(releases); }

}  // namespace

std::vector<const Key*> find_keys(std::string_view name) {
  std::vector<const Key*> keys;
  for (const KeyPlace& place : key_places) {
    if (const Key* key = find_key(place.scope, name)) keys.push_back(key);
  }
  return keys;
}

std::vector<std::string_view> key_names() {
  std::vector<std::string_view> names;
  for (const KeyPlace& place : key_places) {
    for (const Key& key : keys_of(place.scope)) names.push_back(key.name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Scope file_scope(Scope scope) { return place_of(scope).file; }

std::string_view file_name(Scope scope) { return place_of(file_scope(scope)).name; }

std::string describe_place(Scope scope) {
  const KeyPlace& place = place_of(scope);
  if (scope == place.file) return fmt::format("in {}", place.name);
  if (place.file == Scope::slurm) return fmt::format("on a {} line", place.name);
  return fmt::format("on a {} line of {}", place.name, file_name(scope));
}

std::string describe_value(const Key& key, Release release) {
  switch (key.type) {
    case ValueType::text:
      return key.unit.empty() ? "text" : fmt::format("a whole number of {}, or INFINITE", key.unit);
    case ValueType::path:
      return "a path";
    case ValueType::hosts:
      return "a host list, such as n[01-08],login";
    case ValueType::list:
      return "a list with commas between its items";
    case ValueType::boolean:
      return "YES or NO";
    case ValueType::number:
    case ValueType::integer:
    case ValueType::real:
      return describe_number(key);
    case ValueType::time:
      return "a time as minutes, minutes:seconds, hours:minutes:seconds or days-hours";
    case ValueType::choice:
    case ValueType::level:
      return either_of(choice_names(key, release));
    case ValueType::flags:
    case ValueType::options:
      return "a list of " + either_of(choice_names(key, release));
    case ValueType::plugin:
      return describe_plugins(key, release);
    case ValueType::plugins:
      return "a list of " + describe_plugins(key, release);
  }
  return {};
}

std::vector<KeyFact> describe(const Key& key, Release release) {
  // A key that this release lacks is described as the nearest release that has it.
  for (const Release other : all_releases) {
    if (!key.parsed.contains(other)) continue;
    if (other >= release) {
      release = other;
      break;
    }
    if ((key.parsed.bits >> (static_cast<unsigned>(other) + 1)) == 0) release = other;
  }
  const std::string removed = fmt::format("removed before {}", to_string(oldest_release));
  std::vector<KeyFact> facts{
      {"Place", describe_place(key.scope)},
      {"Releases", key.parsed.empty() ? removed : to_string(key.parsed)},
      {"Plugins", std::string(key.plugins)},
      {"Same as", std::string(key.alias_of)},
      {"Value", describe_value(key, release)},
      {"Default", describe_defaults(key)},
      {"May repeat in", describe_releases(key.repeats)},
      {"Deprecated in", describe_releases(key.deprecated)},
      {"Ignored in", describe_releases(key.ignored)},
      {"Refused in", describe_releases(key.refused)},
      {"Replacement", std::string(key.replacement)},
      {"Advice", std::string(key.advice)},
  };
  std::erase_if(facts, [](const KeyFact& fact) { return fact.text.empty(); });
  return facts;
}

std::string either_of(std::span<const std::string_view> words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
    text += words[i];
  }
  return text;
}

}  // namespace confc
