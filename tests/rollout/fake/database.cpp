#include "tests/rollout/fake/database.h"

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"

namespace confc::test {
namespace {

using accounting::Accounting;
using accounting::Association;
using accounting::Attribute;
using accounting::AttributeValues;
using accounting::Entity;
using accounting::NameList;

NameList list_in(std::string_view text) {
  const auto names = split(text);
  return {names.begin(), names.end()};
}

bool lists(const NameList& list, std::string_view name) { return std::ranges::count(list, name) != 0; }

NameList merged_qos(NameList own, const NameList& given) {
  if (given.empty() || (given[0][0] != '+' && given[0][0] != '-')) return given;
  const bool is_whole = !own.empty() && own[0][0] != '+' && own[0][0] != '-';
  for (const std::string& edit : given) {
    std::erase_if(own,
                  [&](const std::string& old) { return old.substr(is_whole ? 0 : 1) == edit.substr(1); });
    if (!is_whole || edit[0] == '+') own.push_back(edit.substr(is_whole ? 1 : 0));
  }
  return own;
}

// One command's work on a copy, which is thrown away if it breaks a rule.
class FakeTransaction {
 public:
  FakeTransaction(const FakeDatabase& database, std::span<const std::string> words)
      : state(database.accounting), misread_lists(database.misread_lists), tres_(database.tres) {
    for (const std::string& word : words.subspan(2)) {
      const std::size_t sign = word.find('=');
      if (sign != std::string::npos) given_[word.substr(0, sign)] = word.substr(sign + 1);
    }
    for (const std::string& name : list_in(given_["name"])) {
      if (words[1] == "qos") on_qos(words[0], name);
      if (words[1] == "account") on_account(words[0], name);
      if (words[1] == "user") on_user(words[0], name);
      if (words[1] == "coordinator")
        edit_list(name, Attribute::coordinator, given_["account"], words[0] == "add");
      state.sort();
    }
    check_references();
    if (given_.contains("QOS") || given_.contains("DefaultQOS") || words[0] == "add")
      check_defaults(words[1]);
  }

  Accounting state;
  std::optional<std::set<std::string>> misread_lists;
  std::string refusal;

 private:
  void set(AttributeValues& values, Entity entity) {
    for (const Attribute attribute : attributes_of(entity)) {
      const accounting::AttributeFacts& facts = facts_of(attribute);
      const auto given = given_.find(std::string(facts.command));
      if (given == given_.end()) continue;
      if (facts.kind == accounting::AttributeKind::tres) {
        accounting::TresAmounts amounts = values.tres(attribute);
        if (!edit_amounts(amounts, given->second)) refusal = "bad TRES";
        for (const accounting::TresAmount& amount : amounts) {
          if (!lists(tres_, amount.name)) refusal = "no TRES " + amount.name;
        }
        values.set(attribute, amounts);
      } else if (attribute == Attribute::preempt && given->second.starts_with('-')) {
        NameList victims = values.names(attribute);
        for (const std::string& name : list_in(given->second)) std::erase(victims, name.substr(1));
        values.set(attribute, victims);
      } else if (attribute == Attribute::qos || attribute == Attribute::preempt) {
        values.set(attribute, merged_qos(values.names(attribute), list_in(given->second)));
      } else if (!values.read(attribute, given->second)) {
        refusal = "bad value " + given->second;
      }
    }
  }

  void misread(const std::string& name, const std::string& list) {
    const bool is_edit = list.starts_with('-') || list.starts_with('+');
    const bool was_empty = state.find_qos(name)->values.names(Attribute::preempt).empty();
    misread_lists->erase(name);
    if (list.empty() || (is_edit && !was_empty)) misread_lists->insert(name);
    for (const std::string& victim : is_edit ? NameList{} : list_in(list)) {
      for (const std::string& other : *misread_lists) {
        if (victim == other || preempts(victim, other, 0)) refusal = "QOS Preemption loop detected";
      }
    }
  }

  void on_qos(const std::string& verb, const std::string& name) {
    if (verb == "add") state.qos.push_back({name});
    if (misread_lists && given_.contains("Preempt")) misread(name, given_["Preempt"]);
    for (accounting::Qos& qos : state.qos) {
      if (qos.name == name) set(qos.values, Entity::qos);
    }
    if (verb != "delete") return;
    std::erase_if(state.qos, [&](const accounting::Qos& qos) { return qos.name == name; });
    for (accounting::Qos& qos : state.qos) {
      NameList victims = qos.values.names(Attribute::preempt);
      std::erase(victims, name);
      qos.values.set(Attribute::preempt, victims);
    }
  }

  void on_account(const std::string& verb, const std::string& name) {
    if (verb == "add") {
      state.accounts.push_back({name});
      state.associations.push_back({{name}});
    }
    for (accounting::Account& account : state.accounts) {
      if (account.name == name) set(account.values, Entity::account);
    }
    for (Association& each : state.associations) {
      if (each.key != accounting::AssociationKey{name}) continue;
      set(each.values, Entity::association);
      if (given_.contains("parent")) each.parent = given_["parent"];
    }
    if (verb != "delete") return;
    std::erase_if(state.accounts, [&](const accounting::Account& account) { return account.name == name; });
    std::erase_if(state.associations,
                  [&](const Association& each) { return each.key == accounting::AssociationKey{name}; });
    for (const accounting::User& user : std::vector(state.users))
      edit_list(user.name, Attribute::coordinator, name, false);
  }

  void edit_list(const std::string& name, Attribute attribute, const std::string& items, bool adding) {
    for (accounting::User& user : state.users) {
      if (user.name != name) continue;
      NameList list = user.values.names(attribute);
      for (const std::string& item : list_in(items))
        adding ? list.push_back(item) : void(std::erase(list, item));
      user.values.set(attribute, list);
    }
  }

  void on_user(const std::string& verb, const std::string& name) {
    if (given_.contains("WCKeys")) return edit_list(name, Attribute::wckeys, given_["WCKeys"], verb == "add");
    const auto matches = [&](const Association& each) {
      return each.key.user == name &&
             (!given_.contains("account") || lists(list_in(given_["account"]), each.key.account)) &&
             (!given_.contains("partition") || given_["partition"] == each.key.partition);
    };
    if (verb == "add") {
      if (state.find_user(name) == nullptr)
        state.users.emplace_back(accounting::User{name})
            .values.set(Attribute::default_account, given_["account"]);
      const accounting::AssociationKey key{given_["account"], name, given_["partition"]};
      if (state.find_association(key.account, name, key.partition) != nullptr)
        return void(refusal = "Nothing new added");
      state.associations.push_back({key});
    }
    for (Association& each : state.associations) {
      if (matches(each)) set(each.values, Entity::association);
    }
    const auto user = std::ranges::find(state.users, name, &accounting::User::name);
    if (user == state.users.end()) return void(refusal = "Nothing modified");
    set(user->values, Entity::user);
    if (verb != "delete") return;
    const bool from_default = std::ranges::any_of(state.associations, [&](const Association& each) {
      return matches(each) && each.key.account == user->default_account();
    });
    std::erase_if(state.associations, matches);
    if (std::ranges::none_of(state.associations,
                             [&](const Association& each) { return each.key.user == name; })) {
      state.users.erase(user);
    } else if (from_default) {
      refusal = "You can not remove the default account of a user";
    }
  }

  bool preempts(const std::string& name, const std::string& victim, std::size_t depth) const {
    const accounting::Qos* qos = state.find_qos(name);
    return qos != nullptr && depth < state.qos.size() &&
           std::ranges::any_of(
               qos->values.names(Attribute::preempt),
               [&](const std::string& next) { return next == victim || preempts(next, victim, depth + 1); });
  }

  void check_references() {
    const auto need_qos = [&](const std::string& name) {
      if (state.find_qos(name.substr(name.find_first_not_of("+-"))) == nullptr) refusal = "bad qos " + name;
    };
    for (const accounting::Qos& qos : state.qos) {
      std::ranges::for_each(qos.values.names(Attribute::preempt), need_qos);
      if (preempts(qos.name, qos.name, 0)) refusal = "QOS Preemption loop detected";
    }
    for (const Association& each : state.associations) {
      std::ranges::for_each(each.values.names(Attribute::qos), need_qos);
      const Association* above = &each;
      for (std::size_t depth = 0; above != nullptr && !above->is_root() && depth < 100; ++depth)
        above = state.find_association(above->above());
      if (above == nullptr || !above->is_root()) refusal = "no way to root from " + to_string(each.key);
    }
  }

  void check_defaults(const std::string& entity) {
    if (!refusal.empty() || entity == "qos" || entity == "coordinator" || given_.contains("WCKeys")) return;
    const NameList names = list_in(given_["name"]);
    const accounting::AssociationTree tree(state);
    for (const Association& each : state.associations) {
      bool concerned = entity == "user" && lists(names, each.key.user) &&
                       each.key.partition == given_["partition"] &&
                       lists(list_in(given_["account"]), each.key.account);
      for (const Association* above = &each; above != nullptr && entity == "account";
           above = tree.parent(*above))
        concerned = concerned || lists(names, above->key.account);
      const AttributeValues in_force = concerned ? tree.effective(each) : AttributeValues{};
      if (in_force.has(Attribute::default_qos) &&
          !lists(in_force.names(Attribute::qos), in_force.text(Attribute::default_qos)))
        refusal = "These associations don't have access to their default qos: " + to_string(each.key);
    }
  }

  const NameList& tres_;
  std::map<std::string, std::string> given_;
};

using FakeCells = std::map<std::string, std::string>;

FakeCells cells_of(const AttributeValues& values, FakeCells cells) {
  for (const auto& [attribute, value] : values)
    cells[std::string(facts_of(attribute).column)] = format_value(attribute, value);
  return cells;
}

}  // namespace

FakeDatabase::FakeDatabase(const std::string& accounts_file) {
  const std::string fresh =
      "QOS - 'normal'\nCluster - 'lab':QOS='normal'\nParent - 'root'\n"
      "User - 'root':DefaultAccount='root':AdminLevel='Administrator'\n";
  accounting =
      accounting::read_accounts({"accounts.cfg", accounts_file.empty() ? fresh : accounts_file}).accounting;
  for (accounting::User& user : accounting.users)
    user.values.set(Attribute::default_account, std::string(user.default_account()));
}

std::string FakeDatabase::show(const std::string& entity, const std::string& columns) const {
  std::vector<FakeCells> rows;
  for (const std::string& name : entity == "tres" ? tres : NameList{})
    rows.push_back({{"id", "1"}, {"type", name}});
  for (const accounting::Qos& qos : accounting.qos) {
    if (entity == "qos")
      rows.push_back(cells_of(qos.values, {{"Name", qos.name}, {"id", "1"}, {"name", qos.name}}));
  }
  for (const accounting::Account& each : accounting.accounts) {
    if (entity == "account")
      rows.push_back(cells_of(each.values, {{"Account", each.name}, {"Acct", each.name}}));
  }
  for (const accounting::User& user : accounting.users) {
    if (entity == "user") rows.push_back(cells_of(user.values, {{"User", user.name}}));
    for (const std::string& key : entity == "wckey" ? user.values.names(Attribute::wckeys) : NameList{})
      rows.push_back({{"User", user.name}, {"WCKey", key}});
  }
  for (const Association& each : accounting.associations) {
    if (entity != "assoc") break;
    const auto& [account, user, partition] = each.key;
    rows.push_back(cells_of(each.values, {{"Cluster", "lab"},
                                          {"Account", account},
                                          {"User", user},
                                          {"Partition", partition},
                                          {"ParentName", each.parent},
                                          {"id", "1"},
                                          {"cluster", "lab"},
                                          {"account", account}}));
  }
  if (entity == "assoc" && !other_cluster_qos.empty())
    rows.push_back({{"Cluster", "far"}, {"Account", "root"}, {"QOS", join(other_cluster_qos)}, {"id", "1"}});
  std::string text;
  for (FakeCells& row : rows) {
    NameList cells = list_in(columns);
    for (std::string& cell : cells) cell = row[cell];
    text += join(cells, "|") + "\n";
  }
  return text;
}

remote::Answer FakeDatabase::command(std::vector<std::string> words) {
  if (down) return {1, "sacctmgr: error: Sending PersistInit msg: Connection refused\n"};
  const bool headed = std::ranges::count(words, "--noheader") == 0;
  words.erase(words.begin(), std::ranges::find(words, "sacctmgr") + 1);
  std::erase_if(words, [](const std::string& word) { return word.starts_with("--"); });
  if (words[0] == "show" && words[1] == "config") return {0, "Parameters = (null)\n"};
  if (words[0] == "show") {
    const std::string columns = words.back().substr(7);
    return {0, (headed ? join(list_in(columns), "|") + "\n" : "") + show(words[1], columns)};
  }
  changes.push_back(join(words, " "));
  FakeTransaction transaction(*this, words);
  if (transaction.refusal.empty()) {
    accounting = std::move(transaction.state);
    misread_lists = std::move(transaction.misread_lists);
  } else {
    refused.push_back(changes.back() + ": " + transaction.refusal);
  }
  return {0, transaction.refusal + "\n"};
}

}  // namespace confc::test
