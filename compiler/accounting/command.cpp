#include "compiler/accounting/command.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/assignment.h"
#include "compiler/accounting/words.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

using CommandObject = SacctmgrCommand::Object;
using CommandVerb = SacctmgrCommand::Verb;

bool abbreviates(std::string_view word, std::string_view whole, std::size_t shortest = 1) {
  return word.size() >= shortest && istarts_with(whole, word);
}

// sacctmgr takes off quotes that the shell has left.
std::string_view without_quotes(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

void add_names(NameList& names, std::string_view list) {
  for (const std::string_view name : split(without_quotes(list))) {
    if (!trim(name).empty()) names.push_back(to_lower(trim(name)));
  }
}

CommandObject object_named(std::string_view word) {
  if (abbreviates(word, "accounts") || iequals(word, "acct")) return CommandObject::account;
  if (abbreviates(word, "clusters", 2)) return CommandObject::cluster;
  if (abbreviates(word, "coordinators", 2)) return CommandObject::coordinator;
  if (abbreviates(word, "qos")) return CommandObject::qos;
  return abbreviates(word, "users") ? CommandObject::user : CommandObject::other;
}

// The words that say which entries are meant. False for any other.
bool read_selection(SacctmgrCommand& command, const KeyedWord& word, bool is_condition) {
  const CommandObject object = command.object;
  const std::string_view key = word.key;
  const bool is_account = abbreviates(key, "Accounts", 2) || iequals(key, "Acct");
  const bool of_users = object == CommandObject::user || object == CommandObject::coordinator;
  if (abbreviates(key, "Names") || (of_users && abbreviates(key, "Users")) ||
      (object == CommandObject::account && is_account) ||
      (object == CommandObject::cluster && abbreviates(key, "Clusters", 3)) ||
      (object == CommandObject::qos && abbreviates(key, "QOSLevel"))) {
    add_names(command.names, word.value);
  } else if (abbreviates(key, "Clusters", 2)) {
    add_names(command.clusters, word.value);
  } else if (of_users && is_account) {
    add_names(command.accounts, word.value);
  } else if (of_users && abbreviates(key, "Partitions", 3)) {
    add_names(command.partitions, word.value);
    command.without_partition = command.partitions.empty();
  } else if (object == CommandObject::account && abbreviates(key, "Parent", 2)) {
    is_condition ? add_names(command.parents, word.value)
                 : void(command.new_parent = to_lower(without_quotes(word.value)));
  } else {
    return false;
  }
  return true;
}

Result<void> read_setting(SacctmgrCommand& command, const KeyedWord& word) {
  // Neither is part of what a file declares.
  if (abbreviates(word.key, "RawUsage", 7) || abbreviates(word.key, "Classification", 3)) return {};
  const Entity own = command.object == CommandObject::qos       ? Entity::qos
                     : command.object == CommandObject::account ? Entity::account
                     : command.object == CommandObject::cluster ? Entity::association
                                                                : Entity::user;
  SpeltAttribute field = find_attribute(own, word.key);
  if (field.facts == nullptr && own != Entity::qos) field = find_attribute(Entity::association, word.key);
  if (field.facts == nullptr)
    return fail(own == Entity::qos ? unknown_key(word.key, {own})
                                   : unknown_key(word.key, {own, Entity::association}));
  command.settings.push_back({field, word.op, std::string(without_quotes(word.value))});
  return {};
}

// An association that has no list of its own keeps the edits, to make them to its parent's.
Result<void> edit_list(AttributeValues& values, const CommandSetting& setting) {
  const Attribute attribute = setting.field.facts->attribute;
  NameList names = values.names(attribute);
  const bool keeps_edits = attribute == Attribute::qos && (names.empty() || names.front().starts_with('+') ||
                                                           names.front().starts_with('-'));
  for (std::string_view item : split(setting.text)) {
    const char sign = item.starts_with('+') || item.starts_with('-') ? item.front() : setting.op;
    if (item.starts_with(sign)) item.remove_prefix(1);
    AttributeValues read;
    if (auto parsed = read.read(attribute, item); !parsed) return parsed;
    for (const std::string& name : read.names(attribute)) {
      std::erase_if(names, [&](std::string_view old) { return old.substr(keeps_edits ? 1 : 0) == name; });
      if (keeps_edits || sign != '-') names.push_back(keeps_edits ? (sign == '-' ? "-" : "+") + name : name);
    }
  }
  values.set(attribute, std::move(names));
  return {};
}

}  // namespace

Result<SacctmgrCommand> parse_command(std::span<const std::string> arguments) {
  const std::string verb = to_lower(arguments.front());
  if (verb == "load") {
    return fail({.cause = "confc does not follow `sacctmgr load`",
                 .remedy = "The file that it loads can be accounts.cfg as it is."});
  }
  if (arguments.size() < 2) return fail(fmt::format("`{}` needs to say what", verb));
  SacctmgrCommand command{.verb = verb == "add" || verb == "create"             ? CommandVerb::add
                                  : verb.starts_with("del") || verb == "remove" ? CommandVerb::remove
                                                                                : CommandVerb::modify,
                          .object = object_named(arguments[1])};
  if (command.object == CommandObject::other) return command;
  bool is_condition = command.verb != CommandVerb::add;
  for (const std::string& argument : arguments.subspan(2)) {
    const KeyedWord word = split_keyed(argument);
    if (word.op == 0 && (iequals(argument, "where") || iequals(argument, "set"))) {
      is_condition = command.verb != CommandVerb::add && iequals(argument, "where");
    } else if (word.op == 0) {
      add_names(command.names, argument);
    } else if (read_selection(command, word, is_condition)) {
      continue;
    } else if (is_condition) {
      return fail({.cause = fmt::format("confc cannot select by `{}`", printable(word.key)),
                   .remedy = "Put `set` before what is to change, and select by Name, Account, Partition, "
                             "Parent or Cluster."});
    } else if (auto read = read_setting(command, word); !read) {
      return fail(std::move(read.error()));
    }
  }
  return command;
}

Result<void> apply_setting(AttributeValues& values, const CommandSetting& setting) {
  const AttributeFacts& facts = *setting.field.facts;
  const bool is_list = facts.kind == AttributeKind::names || facts.kind == AttributeKind::flags;
  const bool has_sign =
      setting.text.starts_with('+') || (setting.text.starts_with('-') && setting.text != "-1");
  if (is_list && (setting.op != '=' || has_sign)) return edit_list(values, setting);
  if (facts.kind != AttributeKind::tres || !setting.field.tres.empty() || setting.op != '=' ||
      setting.text == "-1")
    return assign(values, setting.field, setting.op,
                  facts.keeps_case ? setting.text : to_lower(setting.text));
  TresAmounts amounts = values.tres(facts.attribute);
  if (auto edited = edit_amounts(amounts, setting.text); !edited) return edited;
  values.set(facts.attribute, std::move(amounts));
  return {};
}

}  // namespace confc::accounting
