#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/accounting/field.h"
#include "compiler/source/result.h"

namespace confc::accounting {

// Fairshare=parent, as the number that a dump shows for it.
inline constexpr std::uint64_t parent_shares = 0x7fffffff;

struct TresAmount {
  std::string name;         // in lower case: cpu, mem, node, billing, gres/gpu, gres/gpu:a100, license/ansys
  std::uint64_t count = 0;  // mem and bb/* are in MB

  bool operator==(const TresAmount&) const = default;
};

// Sorted by name, each once.
using TresAmounts = std::vector<TresAmount>;

std::optional<std::uint64_t> amount_of(const TresAmounts& amounts, std::string_view name);
void set_amount(TresAmounts& amounts, std::string_view name, std::uint64_t count);
// As `sacctmgr modify` does it: "cpu=4,mem=-1,node+=2" sets one, unsets one, raises one and keeps the others.
Result<void> edit_amounts(TresAmounts& amounts, std::string_view text);

// Sorted, each once. An association's QOS may be "+high" and "-low", which edit its parent's list. A
// reservation's users, accounts, QOS and partitions may be "-ann", for all but those, and its flags may hold
// "PURGE_COMP=10:00".
using NameList = std::vector<std::string>;

using AttributeValue = std::variant<std::uint64_t, double, TresAmounts, std::string, NameList>;

// The fields that are set, and no others.
class AttributeValues {
 public:
  struct Item {
    Attribute attribute = Attribute::description;
    AttributeValue value;

    bool operator==(const Item&) const = default;
  };

  const AttributeValue* find(Attribute attribute) const;  // null when it is not set
  bool has(Attribute attribute) const { return find(attribute) != nullptr; }
  // Each is empty when the field is not set.
  std::optional<std::uint64_t> number(Attribute attribute) const;
  std::optional<double> factor(Attribute attribute) const;
  const TresAmounts& tres(Attribute attribute) const;
  std::string_view text(Attribute attribute) const;
  const NameList& names(Attribute attribute) const;

  // Lists are put in order, and an empty text or list unsets the field.
  void set(Attribute attribute, AttributeValue value);
  void erase(Attribute attribute);
  // parse_value, then set or erase.
  Result<void> read(Attribute attribute, std::string_view text);

  // In the order of Attribute.
  std::vector<Item>::const_iterator begin() const { return items_.begin(); }
  std::vector<Item>::const_iterator end() const { return items_.end(); }
  bool empty() const { return items_.empty(); }

  bool operator==(const AttributeValues&) const = default;

 private:
  std::vector<Item> items_;
};

// Reads a value as a file, a command, `sacctmgr show` or `scontrol show` has it, without its quotes. It is
// empty for what unsets the field: nothing, -1, "(null)" in a reservation, or the PreemptMode `cluster`.
// The error has only a cause and a remedy.
Result<std::optional<AttributeValue>> parse_value(Attribute attribute, std::string_view text);

// The choice that an item of a flags value names, such as "PURGE_COMP=10:00"; null for none.
const AttributeChoice* find_choice(Attribute attribute, std::string_view item);

// As files and commands take it, without quotes: "4", "1-00:00:00", "parent", "cpu=8,mem=64G", "high,low".
std::string format_value(Attribute attribute, const AttributeValue& value);
// "64G" for 65536 of mem
std::string format_amount(const TresAmount& amount);

// Whether the value means the same as none: see AttributeFacts::fallback.
// A QOS's Priority=0 does; an association's overrides its parent's.
bool is_fallback(Attribute attribute, const AttributeValue& value, Entity entity = Entity::association);

}  // namespace confc::accounting
