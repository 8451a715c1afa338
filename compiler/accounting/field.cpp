#include "compiler/accounting/field.h"

#include <algorithm>
#include <array>
#include <vector>

#include <accounting_table.h>

#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

constexpr bool table_follows_the_enum() {
  std::size_t next = 0;
  for (const AttributeFacts& facts : table::attributes) {
    if (static_cast<std::size_t>(facts.attribute) != next++) return false;
  }
  return next == static_cast<std::size_t>(Attribute::reservation_comment) + 1;
}
static_assert(table_follows_the_enum(), "schemas/accounting.yaml and enum Attribute must have one order");

constexpr std::array<std::string_view, 5> entity_names{"QOS", "account", "user", "association",
                                                       "reservation"};

}  // namespace

std::span<const AttributeFacts> all_attributes() { return table::attributes; }

const AttributeFacts& facts_of(Attribute attribute) {
  return table::attributes[static_cast<std::size_t>(attribute)];
}

std::span<const Attribute> attributes_of(Entity entity) {
  static const auto lists = [] {
    std::array<std::vector<Attribute>, entity_names.size()> made;
    for (std::size_t index = 0; index < made.size(); ++index) {
      for (const AttributeFacts& facts : table::attributes) {
        if (facts.belongs_to(static_cast<Entity>(index))) made[index].push_back(facts.attribute);
      }
    }
    return made;
  }();
  return lists[static_cast<std::size_t>(entity)];
}

SpeltAttribute find_attribute(Entity entity, std::string_view word) {
  const std::span<const Attribute> attributes = attributes_of(entity);
  for (const Attribute attribute : attributes) {
    if (facts_of(attribute).name == word) return {&facts_of(attribute)};
  }
  // Of two words that begin alike, Slurm lets the usual one be cut shorter: MaxNodes is MaxNodesPerJob.
  SpeltAttribute found;
  std::size_t found_shortest = word.size() + 1;
  for (const Attribute attribute : attributes) {
    for (const AttributeSpelling& spelling : facts_of(attribute).spellings) {
      if (spelling.shortest > word.size() || !istarts_with(spelling.name, word)) continue;
      if (spelling.name.size() == word.size()) return {&facts_of(attribute), spelling.tres};
      if (spelling.shortest >= found_shortest) continue;
      found = {&facts_of(attribute), spelling.tres};
      found_shortest = spelling.shortest;
    }
  }
  return found;
}

std::string_view to_string(Entity entity) { return entity_names[static_cast<std::size_t>(entity)]; }

std::string_view to_string(QosFlag flag) {
  return facts_of(Attribute::qos_flags).choices[static_cast<std::size_t>(flag)].name;
}

std::string_view to_string(ReservationFlag flag) {
  return facts_of(Attribute::reservation_flags).choices[static_cast<std::size_t>(flag)].name;
}

}  // namespace confc::accounting
