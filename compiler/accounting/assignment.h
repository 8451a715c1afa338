#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "compiler/accounting/values.h"

// One `Key=value` of a file or a command, for the readers of this folder.
namespace confc::accounting {

// Applies it as a file means it: `QOS+=a` is "+a", `Users-=b` is "-b", and `GrpCPUs=4` sets one TRES.
// `op` is '=', '+' or '-'.
Result<void> assign(AttributeValues& values, SpeltAttribute field, char op, std::string_view text);

// Why none of `entities` has this key. `others` are further keys of the line, such as Partition.
Error unknown_key(std::string_view key, std::initializer_list<Entity> entities,
                  std::initializer_list<std::string_view> others = {});

}  // namespace confc::accounting
