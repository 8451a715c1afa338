#include "scheduler/simulate/alteration_target.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/assignment.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

using TargetPlace = AlterationTarget::Place;

constexpr std::pair<std::string_view, TargetPlace> target_prefixes[] = {
    {"partition.", TargetPlace::partition},
    {"qos.", TargetPlace::qos},
    {"account.", TargetPlace::account},
    {"nodes.", TargetPlace::nodes}};

constexpr std::string_view target_forms =
    "A key is a setting of slurm.conf, partition.NAME.KEY, qos.NAME.KEY, account.NAME.KEY or nodes.NAME.";

// `text` is KEY or KEY.ITEM.
Result<void> find_field(AlterationTarget& target, std::string_view text) {
  const std::string_view word = text.substr(0, text.find('.'));
  if (target.place == TargetPlace::qos || target.place == TargetPlace::account) {
    const auto entity =
        target.place == TargetPlace::qos ? accounting::Entity::qos : accounting::Entity::association;
    target.attribute = find_attribute(entity, word);
    if (!target.attribute.facts) return fail(accounting::unknown_key(word, {entity}));
  } else {
    const Scope scope = target.place == TargetPlace::partition ? Scope::partition : Scope::slurm;
    target.key = find_key(scope, word);
    if (!target.key || target.key->opens) {
      std::vector<std::string_view> names;
      for (const Key& key : keys_of(scope)) {
        if (!key.opens) names.push_back(key.name);
      }
      return fail({.cause = fmt::format("`{}` is no {}", word,
                                        scope == Scope::slurm ? "setting" : "key of a partition"),
                   .remedy = find_key(Scope::partition, word) && scope == Scope::slurm
                                 ? fmt::format("Write partition.NAME.{}.", word)
                                 : suggestion(word, names, std::string(target_forms))});
    }
  }
  if (word == text) return {};
  const auto* facts = target.attribute.facts;
  if (!target.takes_list() || (facts && facts->kind != accounting::AttributeKind::tres))
    return fail(fmt::format("{} has no items that can be set one by one", word));
  target.item = text.substr(word.size() + 1);
  return {};
}

}  // namespace

bool AlterationTarget::takes_list() const {
  using accounting::AttributeKind;
  if (!item.empty() || !attribute.tres.empty() || place == Place::nodes) return false;
  if (const auto* facts = attribute.facts)
    return facts->kind == AttributeKind::tres || facts->kind == AttributeKind::names ||
           facts->kind == AttributeKind::flags;
  constexpr ValueType lists[] = {ValueType::hosts, ValueType::list, ValueType::flags, ValueType::options,
                                 ValueType::plugins};
  if (key->type != ValueType::text) return std::ranges::count(lists, key->type) > 0;
  // The tables call these lists text.
  return key->name == "PreemptMode" || key->name == "SuspendExcNodes" || key->name.ends_with("Parameters");
}

bool AlterationTarget::is_same(const AlterationTarget& other) const {
  return place == other.place && name == other.name && key == other.key &&
         attribute.facts == other.attribute.facts && attribute.tres == other.attribute.tres &&
         iequals(item, other.item);
}

Result<AlterationTarget> target_named(std::string_view text) {
  AlterationTarget target;
  const auto* prefix =
      std::ranges::find_if(target_prefixes, [&](const auto& each) { return istarts_with(text, each.first); });
  if (prefix == std::end(target_prefixes)) return find_field(target, text).map([&] { return target; });
  target.place = prefix->second;
  text.remove_prefix(prefix->first.size());
  target.name = text;
  if (target.place == TargetPlace::nodes) return target;
  // A name may hold dots too, so the key is the first word that is one.
  Result<void> found = fail({.cause = "a name or a key is missing", .remedy = std::string(target_forms)});
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
    target.name = text.substr(0, dot);
    found = find_field(target, text.substr(dot + 1));
    if (target.key || target.attribute.facts) break;
  }
  return found.map([&] { return target; });
}

}  // namespace confc::scheduling
