#pragma once

#include <string>
#include <string_view>

#include "compiler/accounting/field.h"
#include "compiler/schema/key.h"
#include "compiler/source/result.h"

namespace confc::scheduling {

// What the key of an Alteration names.
struct AlterationTarget {
  enum class Place { setting, partition, qos, account, nodes };

  Place place = Place::setting;
  std::string name;                      // of the partition, QOS, account or nodes
  const Key* key = nullptr;              // of a setting or a partition
  accounting::SpeltAttribute attribute;  // of a QOS or an account
  std::string item;

  // Whether one value may hold commas.
  bool takes_list() const;
  bool is_same(const AlterationTarget& other) const;
};

Result<AlterationTarget> target_named(std::string_view text);

}  // namespace confc::scheduling
