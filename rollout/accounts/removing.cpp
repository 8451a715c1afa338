#include "rollout/accounts/removing.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <utility>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

AccountsCommand delete_members(std::span<const std::string> users, const std::string& account,
                               const std::string& partition, const std::string& cluster) {
  AccountsScope touched{.users = {users.begin(), users.end()}};
  for (const std::string& user : users) touched.associations.insert({account, user, partition});
  return sacctmgr({"delete", "user", "where", "name=" + join(users), "account=" + account,
                   "partition=" + partition, "cluster=" + cluster},
                  {}, std::move(touched));
}

void add_detour(const AssociationKey& key, const Accounting& wanted, AccountsCommands& commands) {
  const std::string here = "cluster=" + wanted.cluster;
  const auto make_default = [&](const std::string& account) {
    commands.push_back(
        sacctmgr({"modify", "user", "where", "name=" + key.user, here, "set", "DefaultAccount=" + account},
                 {}, {.users = {key.user}}));
  };
  const auto elsewhere = [&](const Association& each) { return each.key.account != key.account; };
  const auto own = std::ranges::find_if(wanted.associations, [&](const Association& each) {
    return each.key.user == key.user && elsewhere(each);
  });
  const bool borrows = own == wanted.associations.end();
  const auto other = borrows ? std::ranges::find_if(wanted.associations, elsewhere) : own;
  if (other == wanted.associations.end()) return;
  const std::string& account = other->key.account;
  if (borrows) {
    // No job may come to depend on it.
    commands.push_back(
        sacctmgr({"add", "user", "name=" + key.user, "account=" + account, here, "MaxSubmitJobs=0"}, {},
                 {.associations = {{account, key.user}}}));
  }
  make_default(account);
  commands.push_back(delete_members({&key.user, 1}, key.account, key.partition, wanted.cluster));
  make_default(key.account);
  if (borrows) commands.push_back(delete_members({&key.user, 1}, account, "", wanted.cluster));
}

void add_member_removals(const AccountsScope& leaving, const Accounting& now, const Accounting& wanted,
                         bool by_detour, AccountsCommands& commands) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> members;
  std::map<std::string, std::vector<AssociationKey>> whole_users;
  AccountsCommands last;
  for (const AssociationKey& key : leaving.associations) {
    if (key.user.empty()) continue;
    const accounting::User* user = wanted.find_user(key.user);
    if (user == nullptr) {
      whole_users[key.user].push_back(key);
      // Slurm 22.05 may delete the default account only by itself: last, and one user and partition at a
      // time.
      const accounting::User* old = by_detour ? now.find_user(key.user) : nullptr;
      if (old == nullptr) continue;
      if (old->values.text(Attribute::default_account) == key.account) {
        last.push_back(delete_members({&key.user, 1}, key.account, key.partition, wanted.cluster));
      } else {
        members[{key.account, key.partition}].push_back(key.user);
      }
    } else if (by_detour && user->values.text(Attribute::default_account) == key.account) {
      add_detour(key, wanted, commands);
    } else {
      members[{key.account, key.partition}].push_back(key.user);
    }
  }
  for (const auto& [place, users] : members) {
    for (const auto names : in_lists(users))
      commands.push_back(delete_members(names, place.first, place.second, wanted.cluster));
  }
  std::ranges::move(last, std::back_inserter(commands));
  const std::vector<std::string> users(leaving.users.begin(), leaving.users.end());
  for (const auto names : in_lists(users)) {
    AccountsScope touched{.users = {names.begin(), names.end()}};
    for (const std::string& name : names)
      touched.associations.insert(whole_users[name].begin(), whole_users[name].end());
    // sacctmgr removes the user too, unless another cluster has it.
    commands.push_back(
        sacctmgr({"delete", "user", "where", "name=" + join(names), "cluster=" + wanted.cluster}, {},
                 std::move(touched)));
  }
}

}  // namespace

AccountsCommands removing_commands(const live::LiveAccounts& now, const Accounting& wanted, bool by_detour) {
  AccountsScope leaving = removed_entries({now.accounting}, {wanted});
  // A cluster that a run has added stays, with what every cluster has.
  const std::string root(accounting::root_account);
  leaving.users.erase(root);
  leaving.associations.erase({root, root});
  leaving.associations.erase({root});

  AccountsCommands commands;
  add_member_removals(leaving, now.accounting, wanted, by_detour, commands);
  // Deleting an account takes all below it along, so it waits until nothing is left there.
  if (!commands.empty()) return commands;
  const accounting::AssociationTree tree(now.accounting);
  std::set<std::string> occupied;
  for (const Association* each : tree.top_down() | std::views::reverse) {
    const std::string& name = each->key.account;
    if (!leaving.associations.contains(each->key) || occupied.contains(name)) {
      occupied.insert(each->above());
      continue;
    }
    const AccountsScope touched{.accounts = {name}, .associations = {each->key}};
    commands.push_back(
        sacctmgr({"delete", "account", "where", "name=" + name, "cluster=" + wanted.cluster}, {}, touched));
    // The name would linger, and keep its description from whoever adds it again.
    if (!now.others.accounts.contains(name))
      commands.push_back(sacctmgr({"delete", "account", "where", "name=" + name}, {}, touched));
  }
  for (const std::string& name : leaving.qos)
    commands.push_back(sacctmgr({"delete", "qos", "where", "name=" + name}, {}, {.qos = {name}}));
  return commands;
}

}  // namespace confc::rollout
