#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/accounting/values.h"

// One of sacctmgr's commands, taken apart.
namespace confc::accounting {

struct CommandSetting {
  SpeltAttribute field;
  char op = '=';
  std::string text;
};

struct SacctmgrCommand {
  enum class Verb { add, modify, remove };
  enum class Object { cluster, qos, account, user, coordinator, other };

  Verb verb = Verb::add;
  Object object = Object::other;
  // What it is about. An empty list leaves that open.
  NameList names;
  NameList clusters;
  NameList accounts;
  NameList partitions;
  bool without_partition = false;  // Partition=''
  NameList parents;                // the condition; `new_parent` is what is set
  std::string new_parent;
  std::vector<CommandSetting> settings;
};

// `arguments` begin with add, modify, delete or one of their other names.
Result<SacctmgrCommand> parse_command(std::span<const std::string> arguments);

// As the command does it: a TRES limit keeps its other TRES, and `+=` and `-=` edit a list.
Result<void> apply_setting(AttributeValues& values, const CommandSetting& setting);

}  // namespace confc::accounting
