#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"
#include "compiler/spec/import/names.h"

// Partition types: settings that several partitions repeat word for word.
namespace confc::spec {
namespace {

// More types would be harder to keep in mind than the repeats. With the seeds, they also bound the search.
constexpr std::size_t most_partition_types = 12;
constexpr std::size_t most_seeds = 24;
// In characters: what `type: NAME` costs a partition, and what a type must save beyond its own line.
constexpr std::ptrdiff_t cost_of_naming = 16;
constexpr std::ptrdiff_t least_saving = 60;

using SharedPair = std::pair<std::string, std::string>;

struct UntypedPartition {
  PartitionSpec* partition = nullptr;
  std::set<SharedPair> pairs;
};

struct TypeCandidate {
  SharedPair seed;
  std::set<SharedPair> pairs;
  std::ptrdiff_t saving = 0;
};

std::ptrdiff_t written_size(const SharedPair& pair) {
  return std::ssize(pair.first) + std::ssize(pair.second) + 4;
}

SharedPair sharing_pair(Sharing sharing) {
  return {"sharing", sharing == Sharing::cores ? "cores" : "exclusive"};
}

std::set<SharedPair> shareable_pairs(const PartitionSpec& partition) {
  std::set<SharedPair> pairs;
  for (const SpecPair& pair : partition.settings) {
    // OverSubscribe qualifies `sharing`, and stays beside the partition that has both.
    const bool stays =
        pair.key == "Nodes" || pair.key == "Default" || (pair.key == "OverSubscribe" && partition.sharing);
    if (!stays) pairs.emplace(pair.key, pair.value);
  }
  if (partition.sharing) pairs.insert(sharing_pair(*partition.sharing));
  return pairs;
}

// All that the partitions with one setting have in common.
TypeCandidate candidate_from(const SharedPair& seed, const std::vector<UntypedPartition>& untyped) {
  TypeCandidate candidate{seed};
  std::ptrdiff_t users = 0;
  for (const UntypedPartition& each : untyped) {
    if (!each.pairs.contains(seed)) continue;
    if (users++ == 0) candidate.pairs = each.pairs;
    std::erase_if(candidate.pairs, [&](const SharedPair& pair) { return !each.pairs.contains(pair); });
  }
  for (const SharedPair& pair : candidate.pairs) candidate.saving += written_size(pair) * (users - 1);
  candidate.saving = candidate.pairs.size() < 2 ? 0 : candidate.saving - cost_of_naming * users;
  return candidate;
}

TypeCandidate best_candidate(const std::vector<UntypedPartition>& untyped) {
  std::map<SharedPair, std::ptrdiff_t> counts;
  for (const UntypedPartition& each : untyped) {
    for (const SharedPair& pair : each.pairs) ++counts[pair];
  }
  std::vector<std::pair<std::ptrdiff_t, const SharedPair*>> seeds;
  for (const auto& [pair, count] : counts) seeds.emplace_back(written_size(pair) * (count - 1), &pair);
  std::ranges::stable_sort(seeds, std::greater(), [](const auto& seed) { return seed.first; });
  TypeCandidate best;
  for (std::size_t i = 0; i < std::min(seeds.size(), most_seeds); ++i) {
    if (TypeCandidate next = candidate_from(*seeds[i].second, untyped); next.saving > best.saving)
      best = std::move(next);
  }
  return best;
}

// By what the partitions' names begin or end with, or else after the first of them.
std::string partition_type_name(const std::vector<PartitionSpec*>& users, bool are_all) {
  std::vector<std::string> names;
  std::vector<std::string> reversed;
  for (const PartitionSpec* user : users) {
    const std::string& name = names.emplace_back(user->name.text);
    reversed.emplace_back(name.rbegin(), name.rend());
  }
  const std::string suffix = common_prefix(reversed);
  for (const std::string& name : {common_prefix(names), std::string(suffix.rbegin(), suffix.rend())}) {
    if (!name.empty()) return name;
  }
  return are_all ? "common" : "like-" + names.front();
}

}  // namespace

void draft_partition_types(Spec& spec) {
  std::vector<UntypedPartition> untyped;
  for (PartitionSpec& partition : spec.partitions) {
    if (!iequals(partition.name.text, "DEFAULT")) untyped.push_back({&partition, shareable_pairs(partition)});
  }
  const std::size_t total = untyped.size();
  UniqueNames names;
  while (spec.partition_types.size() < most_partition_types) {
    const TypeCandidate best = best_candidate(untyped);
    if (best.saving < least_saving) return;
    const auto is_user = [&](const UntypedPartition& each) { return each.pairs.contains(best.seed); };
    const auto is_shared = [&](const SpecPair& pair) { return best.pairs.contains({pair.key, pair.value}); };
    std::vector<PartitionSpec*> users;
    for (const UntypedPartition& each : untyped) {
      if (is_user(each)) users.push_back(each.partition);
    }
    std::erase_if(untyped, is_user);

    PartitionSpec type{{.name = {names.take(partition_type_name(users, users.size() == total))},
                        .settings = users.front()->settings}};
    std::erase_if(type.settings, std::not_fn(is_shared));
    if (const auto sharing = users.front()->sharing; sharing && best.pairs.contains(sharing_pair(*sharing)))
      type.sharing = sharing;
    for (PartitionSpec* user : users) {
      user->type = type.name;
      std::erase_if(user->settings, is_shared);
      if (type.sharing) user->sharing.reset();
    }
    spec.partition_types.push_back(std::move(type));
  }
}

}  // namespace confc::spec
