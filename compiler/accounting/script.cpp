#include "compiler/accounting/script.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/command.h"
#include "compiler/accounting/read.h"
#include "compiler/accounting/shell.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

// A database in memory, which takes sacctmgr's commands. Each function says how many entries it changed.
class ScriptDatabase {
 public:
  ScriptDatabase() {
    qos_[std::string(normal_qos)];
    accounts_[std::string(root_account)].association.set(Attribute::qos, NameList{std::string(normal_qos)});
    UserEntry& root = users_["root"];
    root.own.set(Attribute::default_account, std::string(root_account));
    root.own.set(Attribute::admin_level, std::string("Administrator"));
    root.associations[{std::string(root_account), ""}];
  }

  Result<std::size_t> take(const SacctmgrCommand& command) {
    using Object = SacctmgrCommand::Object;
    changed_ = 0;
    if (command.verb == Verb::add && command.names.empty()) return fail("the command names nothing to add");
    const Result<void> done = command.object == Object::qos       ? take_qos(command)
                              : command.object == Object::account ? take_account(command)
                              : command.object == Object::user    ? take_user(command)
                              : command.object == Object::cluster ? take_cluster(command)
                                                                  : take_coordinator(command);
    if (work_ > most_work) return fail("the script makes too many changes");
    return done.map([&] { return changed_; });
  }

  Accounting result(std::string cluster) && {
    Accounting all{.cluster = std::move(cluster)};
    for (auto& [name, values] : qos_) all.qos.push_back({name, std::move(values)});
    for (auto& [name, account] : accounts_) {
      if (name != root_account) all.accounts.push_back({name, std::move(account.own)});
      all.associations.push_back({{name}, account.parent, std::move(account.association)});
    }
    for (auto& [name, user] : users_) {
      if (user.associations.empty()) continue;
      all.users.push_back({name, std::move(user.own), {}, user.associations.begin()->first.first});
      for (auto& [place, values] : user.associations)
        all.associations.push_back({{place.first, name, place.second}, {}, std::move(values)});
    }
    all.sort();
    return all;
  }

 private:
  using Verb = SacctmgrCommand::Verb;

  struct AccountEntry {
    std::string parent;
    AttributeValues own;
    AttributeValues association;
  };

  struct UserEntry {
    AttributeValues own;
    std::map<std::pair<std::string, std::string>, AttributeValues> associations;  // by account and partition
  };

  // A command without a name visits every entry, so the work can grow with the square of the script.
  static constexpr std::size_t most_work = 20'000'000;
  static constexpr std::size_t work_of_adding = 20;

  static bool selects(const NameList& wanted, std::string_view name) {
    return wanted.empty() || std::ranges::count(wanted, name) > 0;
  }

  template <typename Map>
  NameList selected(const Map& entries, const NameList& wanted) {
    NameList names = wanted;
    std::erase_if(names, [&](const std::string& name) { return !entries.contains(name); });
    if (wanted.empty()) {
      for (const auto& entry : entries) names.push_back(entry.first);
    }
    work_ += names.size();
    return names;
  }

  Result<void> set_fields(AttributeValues& values, Entity entity, const SacctmgrCommand& command) {
    for (const CommandSetting& setting : command.settings) {
      const AttributeFacts& facts = *setting.field.facts;
      if (!facts.belongs_to(entity)) continue;
      if (auto set = apply_setting(values, setting); !set)
        return fail(
            {.cause = fmt::format("{}: {}", facts.command, set.error().cause), .remedy = set.error().remedy});
      ++changed_;
      ++work_;
    }
    return {};
  }

  Result<void> require_account(const std::string& name) const {
    if (accounts_.contains(name)) return {};
    return fail(
        {.cause = fmt::format("the script has not added the account `{}` by this line", printable(name)),
         .remedy = "Add it first."});
  }

  Result<void> take_cluster(const SacctmgrCommand& command) {
    if (command.verb == Verb::remove) return fail("confc does not follow the deletion of the cluster");
    if (command.verb == Verb::add) ++changed_;
    return set_fields(accounts_[std::string(root_account)].association, Entity::association, command);
  }

  Result<void> take_qos(const SacctmgrCommand& command) {
    for (const std::string& name :
         command.verb == Verb::add ? command.names : selected(qos_, command.names)) {
      if (command.verb == Verb::add && qos_.contains(name)) continue;
      ++changed_;
      if (command.verb == Verb::remove) {
        remove_qos(name);
      } else if (auto set = set_fields(qos_[name], Entity::qos, command); !set) {
        return set;
      }
    }
    return {};
  }

  void remove_qos(const std::string& name) {
    qos_.erase(name);
    const auto forget = [&](AttributeValues& values, Attribute list) {
      NameList names = values.names(list);
      std::erase_if(names, [&](const std::string& each) {
        return each == name || each == "+" + name || each == "-" + name;
      });
      values.set(list, std::move(names));
      ++work_;
    };
    for (auto& other : qos_) forget(other.second, Attribute::preempt);
    for (auto& account : accounts_) forget(account.second.association, Attribute::qos);
    for (auto& user : users_) {
      for (auto& association : user.second.associations) forget(association.second, Attribute::qos);
    }
  }

  Result<void> take_account(const SacctmgrCommand& command) {
    const std::string parent = command.new_parent.empty() && command.verb == Verb::add
                                   ? std::string(root_account)
                                   : command.new_parent;
    if (auto known = parent.empty() ? Result<void>{} : require_account(parent); !known) return known;
    for (const std::string& name :
         command.verb == Verb::add ? command.names : selected(accounts_, command.names)) {
      const auto found = accounts_.find(name);
      const bool exists = found != accounts_.end();
      if (exists == (command.verb == Verb::add) ||
          (exists && !selects(command.parents, found->second.parent)))
        continue;
      if (command.verb == Verb::remove) {
        remove_account(name);
        continue;
      }
      if (exists && stands_below(parent, name))
        return fail(fmt::format("account {} cannot be moved below itself", printable(name)));
      AccountEntry& account = accounts_[name];
      // It stays when the account moves.
      if (!exists) account.own.set(Attribute::organization, parent == root_account ? name : parent);
      if (!parent.empty() && name != root_account) account.parent = parent;
      ++changed_;
      if (auto set = set_fields(account.own, Entity::account, command); !set) return set;
      if (auto set = set_fields(account.association, Entity::association, command); !set) return set;
    }
    return {};
  }

  bool stands_below(std::string account, const std::string& top) {
    for (; !account.empty() && account != top; ++work_) account = accounts_[account].parent;
    return !account.empty();
  }

  // With all that is below it.
  void remove_account(const std::string& top) {
    for (NameList pending{top}; !pending.empty() && work_ <= most_work;) {
      const std::string name = std::move(pending.back());
      pending.pop_back();
      if (name == root_account || accounts_.erase(name) == 0) continue;
      ++changed_;
      work_ += accounts_.size() + users_.size();
      for (const auto& [other, account] : accounts_) {
        if (account.parent == name) pending.push_back(other);
      }
      for (auto& user : users_) {
        std::erase_if(user.second.associations,
                      [&](const auto& association) { return association.first.first == name; });
        NameList coordinated = user.second.own.names(Attribute::coordinator);
        if (std::erase(coordinated, name) > 0)
          user.second.own.set(Attribute::coordinator, std::move(coordinated));
      }
    }
  }

  Result<void> take_user(const SacctmgrCommand& command) {
    if (command.verb == Verb::add) return add_users(command);
    const auto is_meant = [&](const auto& association) {
      const auto& [account, partition] = association.first;
      return selects(command.accounts, account) &&
             (command.without_partition ? partition.empty() : selects(command.partitions, partition));
    };
    for (const std::string& name : selected(users_, command.names)) {
      UserEntry& user = users_[name];
      work_ += user.associations.size();
      if (command.verb == Verb::remove) {
        changed_ += std::erase_if(user.associations, is_meant);
        if (user.associations.empty()) users_.erase(name);
        continue;
      }
      if (std::ranges::none_of(user.associations, is_meant)) continue;
      if (auto set = set_fields(user.own, Entity::user, command); !set) return set;
      for (auto& association : user.associations) {
        if (auto set = is_meant(association) ? set_fields(association.second, Entity::association, command)
                                             : Result<void>{};
            !set)
          return set;
      }
    }
    return {};
  }

  Result<void> add_users(const SacctmgrCommand& command) {
    AttributeValues own;
    AttributeValues limits;
    if (auto set = set_fields(own, Entity::user, command); !set) return set;
    if (auto set = set_fields(limits, Entity::association, command); !set) return set;
    changed_ = 0;
    NameList accounts = command.accounts;
    if (own.has(Attribute::default_account)) accounts.emplace_back(own.text(Attribute::default_account));
    if (accounts.empty())
      return fail({.cause = "a user cannot be added without an account", .remedy = "Add Account=NAME."});
    const NameList partitions = command.partitions.empty() ? NameList{""} : command.partitions;
    work_ += work_of_adding * command.names.size() * accounts.size() * partitions.size();
    if (work_ > most_work) return {};
    for (const std::string& account : accounts) {
      if (auto known = require_account(account); !known) return known;
    }
    for (const std::string& name : command.names) {
      const auto [user, is_new] = users_.try_emplace(name);
      if (is_new) user->second.own.set(Attribute::default_account, accounts.front());
      for (const auto& [attribute, value] : own) {
        if (is_new || attribute == Attribute::default_account) user->second.own.set(attribute, value);
      }
      for (const std::string& account : accounts) {
        for (const std::string& partition : partitions)
          changed_ += user->second.associations.try_emplace({account, partition}, limits).second ? 1 : 0;
      }
    }
    return {};
  }

  Result<void> take_coordinator(const SacctmgrCommand& command) {
    for (const std::string& name :
         command.verb == Verb::add ? command.names : selected(users_, command.names)) {
      const auto user = users_.find(name);
      if (user == users_.end())
        return fail(
            {.cause = fmt::format("the script has not added the user `{}` by this line", printable(name)),
             .remedy = "Add the user first."});
      NameList accounts = user->second.own.names(Attribute::coordinator);
      work_ += command.accounts.size() + accounts.size();
      if (command.verb == Verb::add) {
        accounts.insert(accounts.end(), command.accounts.begin(), command.accounts.end());
        changed_ += command.accounts.size();
      } else {
        changed_ += std::erase_if(
            accounts, [&](const std::string& account) { return selects(command.accounts, account); });
      }
      user->second.own.set(Attribute::coordinator, std::move(accounts));
    }
    return {};
  }

  std::map<std::string, AttributeValues> qos_;
  std::map<std::string, AccountEntry> accounts_;
  std::map<std::string, UserEntry> users_;
  std::size_t changed_ = 0;
  std::size_t work_ = 0;
};

class ScriptReader {
 public:
  explicit ScriptReader(std::string_view cluster) : cluster_(to_lower(cluster)) {}

  Result<void> take(const ScriptCall& call) {
    if (call.is_conditional && !std::exchange(saw_condition_, true))
      note(call, "each call below an `if` is taken to be made");
    if (call.program == ScriptCall::Program::scontrol) return take_reservation(call);
    const auto command = parse_command(call.arguments);
    if (!command) return fail(command.error());
    if (command->object == SacctmgrCommand::Object::other) {
      note(call, fmt::format("`{} {}` is left out", call.arguments[0], call.arguments[1]));
      return {};
    }
    const NameList& clusters =
        command->object == SacctmgrCommand::Object::cluster ? command->names : command->clusters;
    if (cluster_.empty() && !clusters.empty()) cluster_ = clusters.front();
    if (!clusters.empty() && std::ranges::count(clusters, cluster_) == 0) {
      note(call, fmt::format("it is left out, since it is not for cluster {}", cluster_));
      return {};
    }
    return database_.take(*command).map([&](std::size_t changed) {
      if (changed == 0) note(call, "it changes nothing in a new database");
    });
  }

  ScriptResult result() && {
    result_.accounting = std::move(database_).result(cluster_);
    for (auto& entry : reservations_) result_.reservations.all.push_back(std::move(entry.second));
    return std::move(result_);
  }

 private:
  void note(const ScriptCall& call, std::string_view text) {
    constexpr std::size_t most_notes = 100;
    if (result_.notes.size() < most_notes)
      result_.notes.push_back(fmt::format("line {}: {}", call.line, text));
    if (result_.notes.size() == most_notes) result_.notes.emplace_back("further notes are left out");
  }

  Result<void> take_reservation(const ScriptCall& call) {
    if (!iequals(call.arguments[0], "create") || call.arguments.size() < 2 ||
        !istarts_with(call.arguments[1], "res")) {
      note(call, fmt::format("`scontrol {}` is left out", call.arguments[0]));
      return {};
    }
    return read_reservation(call.arguments).map([&](const Reservation& reservation) {
      reservations_.try_emplace(reservation.name, reservation);
    });
  }

  std::string cluster_;
  ScriptDatabase database_;
  std::map<std::string, Reservation> reservations_;
  ScriptResult result_;
  bool saw_condition_ = false;
};

}  // namespace

Result<ScriptResult> read_script(std::string_view text, std::string_view cluster) {
  ScriptReader reader(cluster);
  return for_each_call(text, [&](const ScriptCall& call) { return reader.take(call); }).map([&] {
    return std::move(reader).result();
  });
}

}  // namespace confc::accounting
