#include "rollout/accounts/members.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/source/text.h"
#include "rollout/accounts/default_qos.h"

namespace confc::rollout {
namespace {

using SettingWords = std::vector<std::string>;

struct MemberChange {
  AssociationKey key;
  SettingWords settings;
};

using MemberChanges = std::vector<MemberChange>;

// One change for each setting. A list and its default stay together, as slurmdbd checks one against the
// other.
MemberChanges setting_by_setting(const MemberChanges& changes) {
  MemberChanges parts;
  for (const MemberChange& change : changes) {
    SettingWords qos;
    for (const std::string& word : change.settings) {
      if (word.starts_with("QOS=") || word.starts_with("DefaultQOS=")) {
        qos.push_back(word);
      } else {
        parts.push_back({change.key, {word}});
      }
    }
    if (!qos.empty()) parts.push_back({change.key, std::move(qos)});
  }
  return parts;
}

// slurmdbd works out what an association inherits each time that a command changes it. The command itself,
// with its commit and the message to slurmctld, takes as long as this many of those.
std::size_t cost_of(const AccountsCommands& commands) {
  constexpr std::size_t associations_per_command = 25;
  std::size_t cost = commands.size() * associations_per_command;
  for (const AccountsCommand& command : commands) cost += command.touches.associations.size();
  return cost;
}

// Several commands for one association leave it half-made for a moment, so they must save much.
AccountsCommands quicker(AccountsCommands whole, AccountsCommands in_parts) {
  constexpr std::size_t few = 10;
  return whole.size() > few && cost_of(in_parts) * 3 <= cost_of(whole) * 2 ? std::move(in_parts)
                                                                           : std::move(whole);
}

class MemberBatcher {
 public:
  MemberBatcher(const Accounting& now, const Accounting& wanted) : now_(now), wanted_(wanted) {
    for (const Association& each : wanted.associations) {
      if (each.is_user()) by_user_[each.key.user].push_back(&each.key);
    }
  }

  AccountsCommands add(const MemberChanges& changes) const {
    // What all the newcomers of an account share can go with the adding in any case.
    std::map<std::pair<std::string, std::string>, SettingWords> shared;
    for (const MemberChange& change : changes) {
      SettingWords& common =
          shared.try_emplace({change.key.account, change.key.partition}, change.settings).first->second;
      std::erase_if(common, [&](const std::string& word) {
        return word.starts_with("DefaultQOS=") || std::ranges::count(change.settings, word) == 0;
      });
    }
    MemberChanges bare;
    MemberChanges rest = changes;
    for (MemberChange& change : rest) {
      const SettingWords& common = shared.at({change.key.account, change.key.partition});
      bare.push_back({change.key, common});
      std::erase_if(change.settings,
                    [&](const std::string& word) { return std::ranges::count(common, word) != 0; });
    }
    AccountsCommands in_two_steps = add_as_they_are(bare);
    std::ranges::move(modify(rest), std::back_inserter(in_two_steps));
    return quicker(add_as_they_are(changes), std::move(in_two_steps));
  }

  AccountsCommands modify(const MemberChanges& changes) const {
    return quicker(modify_as_they_are(changes), modify_as_they_are(setting_by_setting(changes)));
  }

 private:
  // A new user's first association gives the default account.
  bool may_come_first(const AssociationKey& key) const {
    const accounting::User* user = wanted_.find_user(key.user);
    return user == nullptr || now_.find_user(key.user) != nullptr ||
           !user->values.has(Attribute::default_account) ||
           user->values.text(Attribute::default_account) == key.account;
  }

  AccountsCommands add_as_they_are(const MemberChanges& changes) const {
    std::map<std::tuple<bool, std::string, std::string, SettingWords>, std::vector<std::string>> groups;
    for (const auto& [key, settings] : changes)
      groups[{!may_come_first(key), key.account, key.partition, settings}].push_back(key.user);
    AccountsCommands commands;
    for (const auto& [group, users] : groups) {
      const auto& [later, account, partition, settings] = group;
      for (const std::span<const std::string> names : in_lists(users)) {
        SettingWords words{"add", "user", "name=" + join(names), "account=" + account,
                           "cluster=" + wanted_.cluster};
        if (!partition.empty()) words.push_back("partition=" + partition);
        AccountsScope touched{.users = {names.begin(), names.end()}};
        for (const std::string& name : names) touched.associations.insert({account, name, partition});
        commands.push_back(sacctmgr(std::move(words), settings, std::move(touched)));
      }
    }
    return commands;
  }

  // A condition matches every user of its list in every account of its list. So those who are in other
  // accounts, where they must stay as they are, get a command for each account.
  AccountsCommands modify_as_they_are(const MemberChanges& changes) const {
    std::map<std::pair<std::string, SettingWords>, std::set<AssociationKey>> groups;
    for (const auto& [key, settings] : changes) {
      if (!settings.empty()) groups[{key.partition, settings}].insert(key);
    }
    AccountsCommands commands;
    for (const auto& [group, keys] : groups) {
      std::map<std::string, std::set<std::string>> users;  // by account; under "" those who need none named
      for (const AssociationKey& key : keys) {
        const bool everywhere =
            std::ranges::all_of(by_user_.at(key.user), [&, &all = keys](const AssociationKey* own) {
              return own->partition != key.partition || all.contains(*own);
            });
        users[everywhere ? "" : key.account].insert(key.user);
      }
      for (const auto& [account, names] : users)
        add_modifying(account, {names.begin(), names.end()}, group.first, group.second, commands);
    }
    return commands;
  }

  void add_modifying(const std::string& account, const std::vector<std::string>& users,
                     const std::string& partition, const SettingWords& settings,
                     AccountsCommands& commands) const {
    for (const std::span<const std::string> names : in_lists(users)) {
      AccountsScope touched;
      std::set<std::string> accounts;
      for (const std::string& name : names) {
        for (const AssociationKey* key : by_user_.at(name)) {
          if (key->partition != partition || (!account.empty() && key->account != account)) continue;
          touched.associations.insert(*key);
          accounts.insert(key->account);
        }
      }
      // An empty partition matches only the association that has none.
      commands.push_back(sacctmgr({"modify", "user", "where", "name=" + join(names),
                                   "account=" + join(std::vector(accounts.begin(), accounts.end())),
                                   "partition=" + partition, "cluster=" + wanted_.cluster, "set"},
                                  settings, std::move(touched)));
    }
  }

  const Accounting& now_;
  const Accounting& wanted_;
  std::map<std::string_view, std::vector<const AssociationKey*>> by_user_;
};

}  // namespace

void add_member_commands(const Accounting& now, const Accounting& wanted, AccountsCommands& commands) {
  MemberChanges emptied;
  MemberChanges modified;
  MemberChanges added;
  for (const Association& goal : wanted.associations) {
    if (!goal.is_user()) continue;
    const Association* old = now.find_association(goal.key.account, goal.key.user, goal.key.partition);
    if (old == nullptr) {
      added.push_back({goal.key, settings_between({}, goal.values)});
    } else if (needs_emptying(old->values.names(Attribute::qos), goal.values.names(Attribute::qos))) {
      AttributeValues between = old->values;
      between.erase(Attribute::qos);
      between.erase(Attribute::default_qos);
      emptied.push_back({goal.key, settings_between(old->values, between)});
      modified.push_back({goal.key, settings_between(between, goal.values)});
    } else if (old->values != goal.values) {
      modified.push_back({goal.key, settings_between(old->values, goal.values)});
    }
  }
  if (modified.empty() && added.empty()) return;
  const MemberBatcher batcher(now, wanted);
  std::ranges::move(batcher.modify(emptied), std::back_inserter(commands));
  std::ranges::move(batcher.modify(modified), std::back_inserter(commands));
  std::ranges::move(batcher.add(added), std::back_inserter(commands));
}

}  // namespace confc::rollout
