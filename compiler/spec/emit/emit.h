#pragma once

#include <string>

#include "compiler/schema/release.h"
#include "compiler/spec/emit/draft.h"
#include "compiler/spec/emit/roster.h"
#include "compiler/spec/read/mistakes.h"
#include "compiler/spec/spec.h"

// The steps from a spec to a draft, in their order. Each adds its lines, and the settings that they need
// where the spec's own `settings` are silent.
namespace confc::spec {

struct Emitting {
  const Spec& spec;
  const NodeRoster& roster;
  Release release;
  Mistakes& mistakes;
};

void emit_settings(const Emitting& from, Draft& draft);
void emit_nodes(const Emitting& from, Draft& draft);
void emit_partitions(const Emitting& from, Draft& draft);
void emit_topology(const Emitting& from, Draft& draft);
void emit_cgroups(const Emitting& from, Draft& draft);
void emit_power_saving(const Emitting& from, Draft& draft);

// The line of a partition, switch, block or ring.
Pairs group_line(const Emitting& from, std::string key, const Group& group);

// The draft is of no use once there are mistakes.
Draft emit(const Spec& spec, Release release, Mistakes& mistakes);

}  // namespace confc::spec
