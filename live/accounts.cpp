#include "live/accounts.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

using accounting::Accounting;
using accounting::Association;
using accounting::Attribute;
using accounting::AttributeKind;
using accounting::AttributeValues;
using accounting::Entity;
using accounting::facts_of;

using SacctmgrRow = std::vector<std::string>;

// One `sacctmgr show`: the columns that name an entry, then those of its fields. Nothing is quoted, so free
// text comes last, where it may hold `|` and newlines.
struct SacctmgrTable {
  std::string entity;
  std::vector<std::string> conditions;
  std::vector<std::string_view> keys;
  std::vector<Attribute> fields;

  std::size_t width() const { return keys.size() + fields.size(); }
  bool ends_in_text() const { return !fields.empty() && facts_of(fields.back()).kind == AttributeKind::text; }
};

enum TableIndex : std::size_t { qos_table, association_table, account_table, user_table, wckey_table };

std::vector<Attribute> fields_of(Entity entity, Release release) {
  std::vector<Attribute> fields;
  for (const Attribute attribute : attributes_of(entity)) {
    // Each of these two is read in a way of its own.
    if (attribute == Attribute::wckeys || attribute == Attribute::organization) continue;
    if (facts_of(attribute).releases.contains(release)) fields.push_back(attribute);
  }
  std::ranges::stable_partition(fields,
                                [](Attribute each) { return facts_of(each).kind != AttributeKind::text; });
  return fields;
}

std::array<SacctmgrTable, 5> tables_of(std::string_view cluster, Release release) {
  const std::string here = "cluster=" + to_lower(cluster);
  return {{{"qos", {}, {"Name"}, fields_of(Entity::qos, release)},
           {"assoc",
            {"WOPLimits", "WithRawQOSLevel"},
            {"Cluster", "Account", "User", "Partition", "ParentName"},
            fields_of(Entity::association, release)},
           {"account", {}, {"Account"}, fields_of(Entity::account, release)},
           {"user", {"WithCoord", here}, {"User"}, fields_of(Entity::user, release)},
           {"wckey", {here}, {"User", "WCKey"}, {}}}};
}

Result<std::vector<SacctmgrRow>> rows_of(const SacctmgrTable& table, std::string_view text) {
  if (!text.ends_with('\n')) return unintelligible("sacctmgr", text);
  std::vector<SacctmgrRow> rows;
  bool headed = false;
  for (const std::string_view line : split_fields(text.substr(0, text.size() - 1), '\n')) {
    if (line.starts_with("sacctmgr: ")) continue;  // a warning
    const std::vector<std::string_view> cells = split_fields(line, '|');
    if (!headed) {
      if (cells.size() < table.width() || cells[0] != table.keys[0]) return unintelligible("sacctmgr", line);
      headed = true;
    } else if (cells.size() == table.width() || (cells.size() > table.width() && table.ends_in_text())) {
      SacctmgrRow& row =
          rows.emplace_back(cells.begin(), cells.begin() + std::ssize(table.keys) + std::ssize(table.fields));
      row.back() = line.substr(static_cast<std::size_t>(cells[table.width() - 1].data() - line.data()));
    } else if (table.ends_in_text() && !rows.empty()) {
      rows.back().back().append("\n").append(line);
    } else {
      return unintelligible("sacctmgr", line);
    }
  }
  if (!headed) return unintelligible("sacctmgr", text);
  return rows;
}

Result<AttributeValues> values_of(const SacctmgrTable& table, const SacctmgrRow& row) {
  AttributeValues values;
  for (std::size_t i = 0; i < table.fields.size(); ++i) {
    const Attribute attribute = table.fields[i];
    const std::string& cell = row[table.keys.size() + i];
    if (facts_of(attribute).kind == AttributeKind::text) {
      values.set(attribute, cell);
      continue;
    }
    if (cell.empty()) continue;
    if (const auto read = values.read(attribute, cell); !read) {
      return fail(printable(fmt::format("cannot make sense of {}={} in `sacctmgr show {}`: {}",
                                        facts_of(attribute).name, cell, table.entity, read.error().cause)));
    }
    const accounting::AttributeValue* value = values.find(attribute);
    if (value != nullptr &&
        is_fallback(attribute, *value, table.entity == "qos" ? Entity::qos : Entity::association))
      values.erase(attribute);
  }
  return values;
}

void note_other_cluster(const std::string& cluster, const Association& association, OtherClusters& others) {
  others.names.insert(cluster);
  others.accounts[association.key.account].insert(cluster);
  if (association.is_user()) others.users[association.key.user].insert(cluster);
  for (const std::string& name : association.values.names(Attribute::qos)) {
    if (!name.starts_with('-')) others.qos[name.substr(name.starts_with('+') ? 1 : 0)].insert(cluster);
  }
  if (const std::string_view name = association.values.text(Attribute::default_qos); !name.empty())
    others.qos[std::string(name)].insert(cluster);
}

class ListingsReader {
 public:
  explicit ListingsReader(std::string_view cluster) { live_.accounting.cluster = to_lower(cluster); }

  // The tables must come in the order of TableIndex.
  void take(std::size_t table, SacctmgrRow row, AttributeValues values) {
    Accounting& own = live_.accounting;
    if (table == qos_table) {
      own.qos.push_back({std::move(row[0]), std::move(values)});
    } else if (table == association_table) {
      take_association(row[0], {{row[1], row[2], row[3]}, row[2].empty() ? row[4] : "", std::move(values)});
    } else if (table == account_table) {
      if (accounts_.contains(row[0])) take_account(row[0], std::move(values));
    } else if (const auto user = users_.find(row[0]); user != users_.end() && table == user_table) {
      user->second = std::move(values);
    } else if (table == user_table) {
      if (values.has(Attribute::admin_level))
        live_.others.admin_levels.emplace(row[0], values.text(Attribute::admin_level));
    } else if (user != users_.end() && !row[1].empty() && !row[1].starts_with('*')) {
      // slurmdbd makes `*NAME` by itself, for the jobs that did not name their WCKey.
      accounting::NameList wckeys = user->second.names(Attribute::wckeys);
      wckeys.push_back(row[1]);
      user->second.set(Attribute::wckeys, std::move(wckeys));
    }
  }

  LiveAccounts finish() {
    for (auto& [name, values] : users_) live_.accounting.users.push_back({name, std::move(values)});
    live_.accounting.sort();
    drop_implied_coordinators(live_.accounting);
    return std::move(live_);
  }

 private:
  void take_association(const std::string& cluster, Association association) {
    if (!iequals(cluster, live_.accounting.cluster))
      return note_other_cluster(cluster, association, live_.others);
    if (association.is_user()) {
      users_.try_emplace(association.key.user);
    } else if (!association.is_root()) {
      accounts_.insert(association.key.account);
    }
    live_.accounting.associations.push_back(std::move(association));
  }

  // An account has two free texts, so its name is printed once more between them.
  void take_account(const std::string& name, AttributeValues values) {
    const std::string both(values.text(Attribute::description));
    const std::size_t between = std::min(both.rfind('|' + name + '|'), both.size());
    values.set(Attribute::description, both.substr(0, between));
    values.set(Attribute::organization, both.substr(std::min(between + name.size() + 2, both.size())));
    live_.accounting.accounts.push_back({name, std::move(values)});
  }

  LiveAccounts live_;
  std::set<std::string> accounts_;
  std::map<std::string, AttributeValues> users_;
};

}  // namespace

std::vector<std::vector<std::string>> accounts_commands(std::string_view cluster, Release release) {
  std::vector<std::vector<std::string>> commands;
  for (const SacctmgrTable& table : tables_of(cluster, release)) {
    std::vector<std::string> columns(table.keys.begin(), table.keys.end());
    for (const Attribute attribute : table.fields) columns.emplace_back(facts_of(attribute).column);
    if (table.entity == "account") columns.insert(columns.end(), {"Acct", "Organization"});
    std::vector<std::string> command{"sacctmgr", "--parsable2", "show", table.entity};
    command.insert(command.end(), table.conditions.begin(), table.conditions.end());
    command.push_back("format=" + join(columns));
    commands.push_back(std::move(command));
  }
  return commands;
}

Result<LiveAccounts> read_accounts(std::string_view cluster, Release release,
                                   std::span<const std::string_view> answers) {
  const auto tables = tables_of(cluster, release);
  if (answers.size() != tables.size()) return fail("some of sacctmgr's answers are missing");
  ListingsReader reader(cluster);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    auto rows = rows_of(tables[i], answers[i]);
    if (!rows) return fail(rows.error());
    for (SacctmgrRow& row : *rows) {
      auto values = values_of(tables[i], row);
      if (!values) return fail(values.error());
      reader.take(i, std::move(row), std::move(*values));
    }
  }
  return reader.finish();
}

void drop_implied_coordinators(Accounting& accounting) {
  const auto follows = [&](const accounting::User& user, const std::string& name) {
    const accounting::NameList& held = user.values.names(Attribute::coordinator);
    const Association* account = accounting.find_association(name);
    // The count ends the walk in a file whose accounts form a loop.
    for (std::size_t depth = 0; account != nullptr && depth <= accounting.accounts.size(); ++depth) {
      const accounting::Account* entry = accounting.find_account(account->key.account);
      const bool for_users =
          entry != nullptr &&
          std::ranges::count(entry->values.names(Attribute::account_flags), "UsersAreCoords") != 0;
      if (for_users && accounting.find_association(entry->name, user.name) != nullptr) return true;
      if (std::ranges::binary_search(held, account->parent)) return true;
      account = accounting.find_association(account->parent);
    }
    // It is another cluster's account.
    return accounting.find_association(name) == nullptr;
  };
  for (accounting::User& user : accounting.users) {
    accounting::NameList names = user.values.names(Attribute::coordinator);
    if (names.empty()) continue;
    std::erase_if(names, [&](const std::string& name) { return follows(user, name); });
    user.values.set(Attribute::coordinator, std::move(names));
  }
}

}  // namespace confc::live
