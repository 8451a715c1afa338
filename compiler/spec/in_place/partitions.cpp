#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/spec/in_place/steps.h"

namespace confc::spec {
namespace {

// What a PartitionName line must say. Default=YES goes only on the partition that really is the default.
std::vector<Want> partition_pairs(const Partition& partition) {
  std::vector<Want> pairs = pairs_of(partition.settings.all);
  if (!partition.is_default) std::erase_if(pairs, [](const Want& pair) { return pair.name == "Default"; });
  return pairs;
}

}  // namespace

void add_and_remove_partitions(const Gap& gap, Editor& editor) {
  const std::vector<Partition>& had = gap.have.partitions;
  for (const Partition& partition : had) {
    if (gap.want.find_partition(partition.name) == nullptr) editor.remove(*partition.record);
  }
  const Partition* previous = nullptr;
  for (const Partition& partition : gap.want.partitions) {
    if (const Partition* kept = gap.have.find_partition(partition.name)) {
      previous = kept;
      continue;
    }
    std::vector<Want> pairs = partition_pairs(partition);
    // Take Default=YES off the old default too. Slurm would pick the later one anyway, but lint would warn of
    // two.
    const Partition* old_default = gap.have.default_partition();
    if (partition.is_default && old_default != nullptr) editor.set(*old_default->record, {"Default"});
    const Partition* neighbour = previous != nullptr || had.empty() ? previous : &had.front();
    if (neighbour != nullptr)
      drop_inherited(pairs, {neighbour->record, &neighbour->settings}, gap.want.release());
    pairs.insert(pairs.begin(), {"PartitionName", partition.name});
    if (neighbour == nullptr) {
      editor.append(*gap.have.config->slurm.root, spell_line(pairs));
    } else if (previous == nullptr) {
      editor.insert_before(neighbour->record->span, spell_line(pairs));
    } else {
      editor.insert_after(neighbour->record->span, spell_line(pairs));
    }
  }
}

void mend_partitions(const Gap& gap, Editor& editor) {
  std::vector<Target> targets;
  for (const Partition& partition : gap.have.partitions) {
    std::vector<Want> wants =
        wants_between(partition_pairs(partition), partition_pairs(*gap.want.find_partition(partition.name)),
                      Scope::partition, gap.want.release());
    std::erase_if(wants, [&](const Want& want) {
      return !gap.allows([&](const diff::Change& change) {
        return change.partition == partition.name && change.subject == want.name;
      });
    });
    targets.push_back({partition.record, &partition.settings, std::move(wants)});
  }
  edit_targets(targets, editor);
}

}  // namespace confc::spec
