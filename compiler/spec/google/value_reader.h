#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/scope.h"
#include "compiler/spec/google/value.h"
#include "compiler/spec/read/mistakes.h"

namespace confc::spec::google {

// Takes the values that Slurm's files depend on. Null gives the fallback. So does a value that is unknown or
// of the wrong kind, which is then a mistake.
class ValueReader {
 public:
  explicit ValueReader(Mistakes& mistakes) : mistakes_(mistakes) {}

  std::string text(const BlueprintValue& value, const std::string& fallback = {});
  // Required, and fit to be part of a host's name.
  Word name(const BlueprintValue& value);
  std::uint64_t count(const BlueprintValue& value, std::uint64_t fallback);
  bool flag(const BlueprintValue& value, bool fallback);
  // The items of a list. One value alone counts as a list.
  std::vector<BlueprintValue> list(const BlueprintValue& value);
  // The map itself, or null.
  BlueprintValue map(BlueprintValue value);
  // Under Slurm's name `key`. A list is joined with commas.
  SpecPair pair(std::string key, const BlueprintValue& value, const std::string& fallback = {});
  // A map such as node_conf. An empty value takes a key away.
  Pairs pairs(const BlueprintValue& value, Scope scope);

 private:
  bool is_given(const BlueprintValue& value);
  void refuse(const BlueprintValue& value, std::string_view kind);

  Mistakes& mistakes_;
};

}  // namespace confc::spec::google
