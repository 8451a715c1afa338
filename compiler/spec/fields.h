#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/accounting/field.h"
#include "compiler/schema/key.h"

// The format of a spec, as one table. The reader checks against it, and the JSON Schema is made from it.
namespace confc::spec {

struct Shape;

struct Field {
  enum class Kind {
    text,
    list,  // of texts, or one alone
    number,
    flag,
    size,
    time_limit,
    interval,
    version,
    release,
    choice,    // one of `choices`
    choices,   // a list of them
    document,  // text of several lines
    gpus,      // a count, type:count, a map of `shape`, or a list of these
    map,       // of `shape`
    named,     // maps of `shape`, by name
    lines,     // a list of maps, each a line of the file of `shape`
    files,     // a list of paths, each alone or in a map with its mode
    fleet,
    attribute,  // of a QOS, an account, a user or a reservation
    members,    // a list of names, each alone or in a map of `shape`
  };

  std::string_view name;
  Kind kind = Kind::text;
  std::string_view meaning;
  std::string_view key;  // set when the field is only a friendlier name for this key of Slurm's
  bool required = false;
  const Shape* shape = nullptr;
  std::span<const std::string_view> choices;
  const accounting::AttributeFacts* attribute = nullptr;
};

// What one map may hold.
struct Shape {
  std::string_view name;
  std::optional<Scope> scope;  // Slurm's keys of this scope may stand beside the fields
  std::span<const Field> own_fields;
  const Shape* base = nullptr;                   // whose fields it has too
  std::span<const std::string_view> reserved;    // keys of the scope that only the fields may set
  std::span<const accounting::Entity> entities;  // whose fields it has too, also under Slurm's names

  std::vector<const Field*> fields() const;
  std::vector<const Key*> keys() const;
  const Field* field(std::string_view field_name) const;
  const Key* key(std::string_view key_name) const;  // spelled as in Slurm's manual
};

// In the order of Capacity.
inline constexpr std::array<std::string_view, 4> capacity_names{"on-demand", "spot", "flex-start",
                                                                "reservation"};

extern const Shape spec_shape;
extern const Shape node_type_shape;
extern const Shape partition_type_shape;
extern const Shape partition_shape;
extern const Shape power_saving_shape;
extern const Shape health_check_shape;

// The keys that open a line in a file, such as NodeSet in slurm.conf.
std::vector<const Key*> line_openers(Scope file);

}  // namespace confc::spec
