#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/values.h"

namespace confc::spec {
namespace {

bool has_default_memory(const Pairs& settings, Scope scope) {
  return std::ranges::any_of(std::array{"DefMemPerCPU", "DefMemPerNode"}, [&](const char* name) {
    const Pair* pair = find_pair(settings, scope, name);
    return pair != nullptr && pair->value != "0";
  });
}

// Where memory is counted and has no default, a job takes all of a node's and no other fits beside it.
bool can_count_memory(const Spec& spec) {
  if (has_default_memory(spec.slurm.settings, Scope::slurm)) return true;
  bool any = false;
  bool inherited = false;
  for (const Partition& partition : spec.partitions) {
    const bool own = has_default_memory(partition.settings, Scope::partition);
    any = any || own;
    if (iequals(partition.name.text, "DEFAULT")) {
      inherited = inherited || own;
    } else if (!own && !inherited && partition.sharing != Sharing::exclusive) {
      return false;
    }
  }
  return any;
}

tl::unexpected<Error> contradicts_sharing(const Pair& pair, const Partition& partition, std::string remedy) {
  return fail_at(pair.place,
                 fmt::format("{}={} contradicts sharing on line {}", pair.key, printable(pair.value),
                             partition.sharing_place.line),
                 std::move(remedy));
}

Result<void> add_sharing(const Partition& partition, Pairs& line) {
  const bool exclusive = partition.sharing == Sharing::exclusive;
  const Pair* own = find_pair(line, Scope::partition, "OverSubscribe");
  if (own != nullptr && iequals(own->value, "EXCLUSIVE") != exclusive) {
    return contradicts_sharing(*own, partition, "Keep one of the two.");
  }
  const Pair* newer = find_pair(line, Scope::partition, "Exclusive");
  if (newer != nullptr && !exclusive && iequals(newer->value, "NODE")) {
    return contradicts_sharing(*newer, partition, "Keep one of the two.");
  }
  add_default(line, Scope::partition,
              {"OverSubscribe", exclusive ? "EXCLUSIVE" : "NO", partition.sharing_place});
  return {};
}

Result<void> add_select_type(const Partition& partition, bool with_memory, Pairs& settings) {
  add_default(settings, Scope::slurm, {"SelectType", "select/cons_tres", partition.sharing_place});
  const Pair& type = *find_pair(settings, Scope::slurm, "SelectType");
  if (!icontains(type.value, "linear")) {
    add_default(
        settings, Scope::slurm,
        {"SelectTypeParameters", with_memory ? "CR_Core_Memory" : "CR_Core", partition.sharing_place});
  } else if (partition.sharing == Sharing::cores) {
    return contradicts_sharing(type, partition, "It gives every job whole nodes: leave SelectType to confc.");
  }
  return {};
}

}  // namespace

Result<void> emit_partitions(const Emitting& from, Draft& draft) {
  const bool with_memory = can_count_memory(from.spec);
  for (const Partition& partition : from.spec.partitions) {
    auto line = group_line(from.roster, "PartitionName", partition);
    if (!line) return fail(line.error());
    if (partition.sharing) {
      if (auto done = add_sharing(partition, *line); !done) return done;
      if (auto done = add_select_type(partition, with_memory, draft.settings); !done) return done;
    }
    draft.partitions.push_back(std::move(*line));
  }
  return {};
}

}  // namespace confc::spec
