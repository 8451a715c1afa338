#include "compiler/spec/in_place/steps.h"

#include <algorithm>
#include <map>

#include "compiler/schema/canonical.h"
#include "compiler/schema/key.h"

namespace confc::spec {
namespace {

bool is_inherited(const Setting* setting, const Record& record) {
  return setting != nullptr && record.settings.find(setting->name) == nullptr;
}

}  // namespace

bool Gap::allows(const std::function<bool(const diff::Change&)>& selects) const {
  return effort != Effort::least || std::ranges::any_of(changes, selects);
}

std::vector<Want> pairs_of(std::span<const Setting* const> settings) {
  std::vector<Want> pairs;
  for (const Setting* setting : settings) {
    std::erase_if(pairs, [&](const Want& pair) { return pair.name == setting->name; });
    pairs.push_back({std::string(setting->name), setting->value});
  }
  return pairs;
}

std::string meaning_of(Scope scope, const Want& want, Release release) {
  const Key* key = find_key(scope, want.name);
  if (key == nullptr) return want.value.value_or("");
  const std::string value = want.value.value_or(std::string(default_value(*key, release)));
  return value.empty() ? value : canonical_value(*key, value, release);
}

std::vector<Want> wants_between(const std::vector<Want>& have, const std::vector<Want>& want, Scope scope,
                                Release release) {
  std::vector<Want> all = want;
  for (const Want& had : have) {
    if (std::ranges::find(want, had.name, &Want::name) == want.end()) all.push_back({had.name});
  }
  std::erase_if(all, [&](const Want& wanted) {
    const auto had = std::ranges::find(have, wanted.name, &Want::name);
    return meaning_of(scope, had == have.end() ? Want{wanted.name} : *had, release) ==
           meaning_of(scope, wanted, release);
  });
  return all;
}

void edit_targets(const std::vector<Target>& targets, Editor& editor) {
  // For each setting of a DEFAULT line, the values wanted by the lines that inherit it.
  std::map<const Setting*, std::vector<Want>> heirs;
  for (const Target& target : targets) {
    for (const Setting* setting : target.settings->all) {
      if (!is_inherited(setting, *target.record)) continue;
      const auto want = std::ranges::find(target.wants, setting->name, &Want::name);
      heirs[setting].push_back(want == target.wants.end() ? Want{std::string(setting->name), setting->value}
                                                          : *want);
    }
  }
  std::map<const Setting*, bool> agreed;
  for (const auto& [setting, wants] : heirs) {
    agreed[setting] = std::ranges::count(wants, wants.front()) == std::ssize(wants);
  }
  for (const Target& target : targets) {
    for (const Want& want : target.wants) {
      const Setting* setting = target.settings->find(want.name);
      const bool inherited = is_inherited(setting, *target.record);
      if (inherited && !want.value) {
        editor.remove(*setting);  // heirs that need it get their own in the next round
      } else if (inherited && agreed[setting]) {
        editor.replace(*setting, *want.value);
      } else {
        editor.set(*target.record, want);
      }
    }
  }
}

void drop_inherited(std::vector<Want>& pairs, const Target& neighbour, Release release) {
  const Scope scope = neighbour.record->scope;
  std::erase_if(pairs, [&](const Want& pair) {
    const Setting* setting = neighbour.settings->find(pair.name);
    return is_inherited(setting, *neighbour.record) &&
           meaning_of(scope, {pair.name, setting->value}, release) == meaning_of(scope, pair, release);
  });
}

}  // namespace confc::spec
