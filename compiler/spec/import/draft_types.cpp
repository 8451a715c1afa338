#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/model/gres.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"
#include "compiler/spec/import/names.h"

// Node types: what several node sets have in common, named in the site's own words.
namespace confc::spec {
namespace {

// Sets that differ in these or in their GPUs are of different types. Memory may differ, as it does by a few
// MiB where it was copied from each node.
constexpr auto processor_keys = std::to_array<std::string_view>(
    {"CPUs", "Boards", "SocketsPerBoard", "Sockets", "CoresPerSocket", "ThreadsPerCore"});
constexpr auto keys_of_a_set =
    std::to_array<std::string_view>({"BcastAddr", "NodeAddr", "NodeHostname", "Port", "Reason"});
constexpr std::size_t fewest_shared_features = 3;

using SetNumbers = std::vector<std::size_t>;

std::string gpu_words(const NodeGroup& group) {
  std::vector<std::string> words;
  for (const GresItem& item : parse_gres(group.settings.text("Gres")).value_or(std::vector<GresItem>())) {
    if (item.name == "gpu")
      words.push_back(fmt::format("{}x{}", item.count, item.type.empty() ? "gpu" : to_lower(item.type)));
  }
  return join(words, "-");
}

class TypeDrafter {
 public:
  TypeDrafter(const std::vector<SetOrigin>& origins, const Idioms& idioms, Spec& spec)
      : origins_(origins), spec_(spec), splits_features_(idioms.contains(Idiom::more_features)) {
    for (const SetOrigin& origin : origins) {
      for (const std::string& feature :
           std::set(origin.group->features.begin(), origin.group->features.end())) {
        ++feature_users_[{origin.stem, feature}];
        ++feature_users_[{"", feature}];
      }
    }
  }

  void draft() {
    std::vector<SetNumbers> users;
    for (SetNumbers& sets : families()) {
      Hardware shared = shared_by(sets);
      if (sets.size() < 2 || (shared.settings.size() < 2 && !shared.gpus)) continue;
      for (const std::size_t set : sets) leave_to_type(shared, spec_.node_sets[set]);
      spec_.node_types.push_back({{}, std::move(shared)});
      users.push_back(std::move(sets));
    }
    name_types(users);
  }

 private:
  const Hardware& hardware_of(std::size_t set) const { return spec_.node_sets[set].hardware; }

  std::string shape_of(std::size_t set) const {
    Hardware shape{.gpus = hardware_of(set).gpus};
    for (const std::string_view key : processor_keys)
      shape.settings.push_back({std::string(key), value_in(hardware_of(set).settings, key)});
    return fingerprint(shape) + gpu_words(*origins_[set].group);
  }

  template <typename Item, typename KeyOf>
  static std::vector<std::vector<Item>> grouped(const std::vector<Item>& items, const KeyOf& key_of) {
    std::vector<std::vector<Item>> groups;
    std::map<std::string, std::size_t> places;
    for (const Item& item : items) {
      const auto [place, is_new] = places.try_emplace(key_of(item), groups.size());
      (is_new ? groups.emplace_back() : groups[place->second]).push_back(item);
    }
    return groups;
  }

  // Sets of one prefix and shape form a family. Families of several prefixes join where they are the same.
  std::vector<SetNumbers> families() const {
    SetNumbers all;
    while (all.size() < origins_.size()) all.push_back(all.size());
    const auto by_prefix =
        grouped(all, [&](std::size_t set) { return origins_[set].stem + "\n" + shape_of(set); });
    std::vector<SetNumbers> joined;
    for (const auto& alike : grouped(by_prefix, [&](const SetNumbers& sets) {
           return sets.size() > 1 ? fingerprint(shared_by(sets))
                                  : shape_of(sets.front()) + "\n" +
                                        value_in(hardware_of(sets.front()).settings, "RealMemory");
         })) {
      SetNumbers& family = joined.emplace_back();
      for (const SetNumbers& sets : alike) family.insert(family.end(), sets.begin(), sets.end());
    }
    return joined;
  }

  std::string shared_features(const SetNumbers& sets) const {
    std::vector<std::string> shared = origins_[sets.front()].group->features;
    for (const std::size_t set : sets) {
      const std::set<std::string_view> own(origins_[set].group->features.begin(),
                                           origins_[set].group->features.end());
      std::erase_if(shared, [&](const std::string& feature) { return !own.contains(feature); });
    }
    return splits_features_ && shared.size() >= fewest_shared_features ? join(shared) : "";
  }

  // A set cannot unsay a key, so a type has only those that all its sets have, each with its most usual
  // value.
  Hardware shared_by(const SetNumbers& sets) const {
    Hardware shared{.gpus = hardware_of(sets.front()).gpus};
    for (const SpecPair& pair : hardware_of(sets.front()).settings) {
      if (std::ranges::count(keys_of_a_set, pair.key) != 0) continue;
      std::map<std::string, std::size_t> counts;
      for (const std::size_t set : sets) ++counts[value_in(hardware_of(set).settings, pair.key)];
      const auto usual = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
      // A new set of the type must not start out drained.
      const bool is_sound = pair.key != "State" || (counts.size() == 1 && !icontains(pair.value, "DRAIN") &&
                                                    !icontains(pair.value, "DOWN"));
      const std::string features = pair.key == "Features" && counts.size() > 1 ? shared_features(sets) : "";
      if (!features.empty()) {
        shared.settings.push_back({pair.key, features});
      } else if (!counts.contains("") && usual->second > 1 && is_sound) {
        shared.settings.push_back({pair.key, usual->first});
      }
    }
    return shared;
  }

  void leave_to_type(const Hardware& shared, NodeSetSpec& set) const {
    set.hardware.gpus.reset();
    std::erase_if(set.hardware.settings, [&](const SpecPair& pair) {
      return !pair.value.empty() && value_in(shared.settings, pair.key) == pair.value;
    });
    const std::string of_type = value_in(shared.settings, "Features");
    const std::string of_set = value_in(set.hardware.settings, "Features");
    const auto sorted = [](const std::string& list) {
      std::vector<std::string_view> items = split(list);
      std::ranges::sort(items);
      return items;
    };
    const std::vector<std::string_view> inherited = sorted(of_type);
    if (!splits_features_ || inherited.size() < fewest_shared_features ||
        !std::ranges::includes(sorted(of_set), inherited))
      return;
    take_pairs(set.hardware.settings, {"Features"});
    for (const std::string_view feature : split(of_set)) {
      if (!std::ranges::binary_search(inherited, feature))
        set.more_features.push_back({std::string(feature)});
    }
  }

  // A feature of these sets and of no other with the prefix, or with an empty prefix of no other at all.
  std::string own_feature(const SetNumbers& sets, const std::string& stem) const {
    std::map<std::string, std::size_t> counts;
    for (const std::size_t set : sets) {
      for (const std::string& feature : origins_[set].group->features) ++counts[feature];
    }
    for (const std::string& feature : origins_[sets.front()].group->features) {
      const auto users = feature_users_.find({stem, feature});
      if (counts[feature] == sets.size() && users != feature_users_.end() && users->second == sets.size())
        return feature;
    }
    return {};
  }

  std::string prefix_of(const SetNumbers& sets) const {
    std::vector<std::string> stems;
    for (const std::size_t set : sets) stems.push_back(origins_[set].stem);
    for (const std::string& name : {common_prefix(stems), own_feature(sets, "")}) {
      if (!name.empty()) return name;
    }
    return stems.front();
  }

  // gpu, or where a prefix has several types, gpu-nvlink, gpu-4xv100 or gpu-64c.
  void name_types(const std::vector<SetNumbers>& users) {
    std::vector<std::vector<std::string>> choices;
    std::map<std::string, int> uses;
    for (const SetNumbers& sets : users) {
      const NodeGroup& group = *origins_[sets.front()].group;
      const std::string prefix = prefix_of(sets);
      std::vector<std::string>& names = choices.emplace_back(std::vector{prefix});
      for (const std::string& word :
           {own_feature(sets, prefix), gpu_words(group), fmt::format("{}c", group.cpus),
            fmt::format("{}g", (group.real_memory + 512) / 1024)}) {
        // A feature such as elves-16c already speaks of the hosts elf[01-40].
        const bool stands_alone = prefix.size() > 2 && istarts_with(word, prefix.substr(0, 2));
        if (!word.empty()) names.push_back(stands_alone ? word : prefix + "-" + word);
      }
      for (const std::string& name : std::set(names.begin(), names.end())) ++uses[name];
    }
    UniqueNames names;
    for (std::size_t i = 0; i < users.size(); ++i) {
      const auto own = std::ranges::find(choices[i], 1, [&](const std::string& name) { return uses[name]; });
      spec_.node_types[i].name.text = names.take(own == choices[i].end() ? choices[i].front() : *own);
      for (const std::size_t set : users[i]) spec_.node_sets[set].type = spec_.node_types[i].name;
    }
  }

  const std::vector<SetOrigin>& origins_;
  Spec& spec_;
  bool splits_features_;
  std::map<std::pair<std::string, std::string>, std::size_t> feature_users_;  // by prefix and feature
};

}  // namespace

void draft_node_types(const std::vector<SetOrigin>& origins, const Idioms& idioms, Spec& spec) {
  TypeDrafter(origins, idioms, spec).draft();
}

}  // namespace confc::spec
