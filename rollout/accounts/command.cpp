#include "rollout/accounts/command.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/changes.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

std::string tres_setting(const accounting::TresAmounts& before, const accounting::TresAmounts& after) {
  std::vector<std::string> items;
  for (const accounting::TresAmount& amount : after)
    items.push_back(fmt::format("{}={}", amount.name, amount.count));
  for (const accounting::TresAmount& amount : before) {
    if (!amount_of(after, amount.name)) items.push_back(amount.name + "=-1");
  }
  return join(items);
}

}  // namespace

AccountsCommand sacctmgr(std::vector<std::string> words, std::span<const std::string> settings,
                         AccountsScope touches) {
  words.insert(words.begin(), {"sacctmgr", "--immediate"});
  words.insert(words.end(), settings.begin(), settings.end());
  return {std::move(words), std::move(touches)};
}

std::vector<std::string> settings_between(const AttributeValues& before, const AttributeValues& after,
                                          accounting::Entity entity,
                                          std::initializer_list<Attribute> skipped) {
  std::vector<std::string> words;
  for (const accounting::AttributeChange& change : changes_between(before, after, entity)) {
    if (std::ranges::count(skipped, change.attribute) != 0) continue;
    const accounting::AttributeFacts& facts = facts_of(change.attribute);
    const std::string value = facts.kind == accounting::AttributeKind::tres
                                  ? tres_setting(before.tres(change.attribute), after.tres(change.attribute))
                              : change.after ? format_value(change.attribute, *change.after)
                                             : std::string(facts.clear);
    words.push_back(fmt::format("{}={}", facts.command, value));
  }
  return words;
}

std::vector<std::span<const std::string>> in_lists(std::span<const std::string> names, std::size_t most) {
  std::vector<std::span<const std::string>> lists;
  for (std::size_t at = 0; at < names.size(); at += most)
    lists.push_back(names.subspan(at, std::min(most, names.size() - at)));
  return lists;
}

}  // namespace confc::rollout
