#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/key.h"
#include "compiler/source/result.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/spec.h"

// From the values of a spec to Slurm's.
namespace confc::spec {

Place place_of(const Yaml& node);
tl::unexpected<Error> fail_at(Place place, std::string cause, std::string remedy = {});
using confc::fail_at;

// Checks that Slurm would read the text back as one value and nothing else.
Result<void> check_writable(std::string_view text, const Yaml& node);

// The items of a list, or the node itself when it is no list.
std::vector<const Yaml*> items_of(const Yaml& node);

// The value of a field that holds a scalar or a list of them, as Slurm would have it.
Result<std::string> field_value(const Field& field, const Yaml& node);

// The settings that a key of Slurm's stands for: one, unless the key repeats.
Result<Pairs> key_values(const Key& key, const Yaml& node);

}  // namespace confc::spec
