#pragma once

#include <string>

#include "compiler/schema/release.h"
#include "compiler/source/result.h"
#include "compiler/spec/emit/draft.h"
#include "compiler/spec/emit/roster.h"
#include "compiler/spec/spec.h"

// The steps from a spec to a draft, in their order. Each adds its lines, and the settings that they need
// where the spec's own `settings` are silent.
namespace confc::spec {

struct Emitting {
  const Spec& spec;
  const Roster& roster;
  Release release;
};

Result<void> emit_settings(const Emitting& from, Draft& draft);
Result<void> emit_nodes(const Emitting& from, Draft& draft);
Result<void> emit_partitions(const Emitting& from, Draft& draft);
Result<void> emit_topology(const Emitting& from, Draft& draft);
Result<void> emit_cgroups(const Emitting& from, Draft& draft);
Result<void> emit_power_saving(const Emitting& from, Draft& draft);

// The line of a partition, switch, block or ring.
Result<Pairs> group_line(const Roster& roster, std::string key, const Group& group);

Result<Draft> emit(const Spec& spec, Release release);

}  // namespace confc::spec
