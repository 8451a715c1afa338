#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

bool has_default_memory(const Pairs& settings, Scope scope) {
  return std::ranges::any_of(std::array{"DefMemPerCPU", "DefMemPerNode"}, [&](const char* name) {
    const SpecPair* pair = find_pair(settings, scope, name);
    return pair != nullptr && pair->value != "0";
  });
}

// Where memory is counted and has no default, a job takes all of a node's and no other fits beside it.
bool can_count_memory(const Spec& spec) {
  if (has_default_memory(spec.slurm.settings, Scope::slurm)) return true;
  bool any = false;
  bool inherited = false;
  for (const PartitionSpec& partition : spec.partitions) {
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

void report_contradiction(const SpecPair& pair, const PartitionSpec& partition, std::string remedy,
                          Mistakes& mistakes) {
  mistakes.add_clash(pair.place, fmt::format("{}={} contradicts sharing", pair.key, printable(pair.value)),
                     std::move(remedy), partition.sharing_place, "That field");
}

void add_sharing(const PartitionSpec& partition, Pairs& line, Mistakes& mistakes) {
  const bool exclusive = partition.sharing == Sharing::exclusive;
  const SpecPair* own = find_pair(line, Scope::partition, "OverSubscribe");
  if (own != nullptr && iequals(own->value, "EXCLUSIVE") != exclusive) {
    report_contradiction(*own, partition, "Keep one of the two.", mistakes);
  }
  const SpecPair* newer = find_pair(line, Scope::partition, "Exclusive");
  if (newer != nullptr && !exclusive && iequals(newer->value, "NODE")) {
    report_contradiction(*newer, partition, "Keep one of the two.", mistakes);
  }
  add_default(line, Scope::partition,
              {"OverSubscribe", exclusive ? "EXCLUSIVE" : "NO", partition.sharing_place});
}

void add_select_type(const PartitionSpec& partition, bool with_memory, Pairs& settings, Mistakes& mistakes) {
  add_default(settings, Scope::slurm, {"SelectType", "select/cons_tres", partition.sharing_place});
  const SpecPair& type = *find_pair(settings, Scope::slurm, "SelectType");
  if (!type.value.ends_with("linear")) {
    add_default(
        settings, Scope::slurm,
        {"SelectTypeParameters", with_memory ? "CR_Core_Memory" : "CR_Core", partition.sharing_place});
  } else if (partition.sharing == Sharing::cores) {
    report_contradiction(type, partition, "It gives every job whole nodes: leave SelectType to confc.",
                         mistakes);
  }
}

}  // namespace

void emit_partitions(const Emitting& from, Draft& draft) {
  const bool with_memory = can_count_memory(from.spec);
  for (const PartitionSpec& partition : from.spec.partitions) {
    Pairs line = group_line(from, "PartitionName", partition);
    if (partition.sharing) {
      add_sharing(partition, line, from.mistakes);
      add_select_type(partition, with_memory, draft.settings, from.mistakes);
    }
    draft.partitions.push_back(std::move(line));
  }
}

}  // namespace confc::spec
