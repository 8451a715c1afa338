#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/emit/draft.h"
#include "compiler/spec/read/mistakes.h"

// The spec's `accounting` and `reservations`.
namespace confc::spec {

struct EntryPlaces {
  Place name;
  std::vector<std::pair<accounting::Attribute, Place>> fields;
};

struct AccountingSpec {
  std::optional<accounting::Accounting> accounts;
  std::optional<accounting::Reservations> reservations;
  std::map<std::string, std::vector<Word>> reserved_nodes;  // by reservation: node sets and host lists
  std::vector<EntryPlaces> places;                          // by the DeclaredLine::number of each entry
};

// The value of a field, with the spec's units. Empty for one that unsets it.
Result<std::optional<accounting::AttributeValue>> attribute_value(const accounting::AttributeFacts& facts,
                                                                  const Yaml& node);

// After check_shape.
AccountingSpec read_accounting(const Yaml& root, Mistakes& mistakes);

// Adds accounts.cfg and reservations.cfg, where the spec has their sections.
void emit_accounting(const Spec& spec, const IgnoredRules& ignored, Mistakes& mistakes,
                     std::map<std::string, GeneratedFile>& files);

// Adds the two sections to the document of a spec with this name. Either may be null.
void put_accounting(Yaml& document, std::string_view name, const accounting::Accounting* accounts,
                    const accounting::Reservations* reservations);

}  // namespace confc::spec
