#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/spec/import/comments.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// Short forms of the spec that stand for several of Slurm's settings. The import compiles its draft to check
// each.
enum class Idiom {
  controllers,
  gpus,
  sharing,
  implied_select_parameters,
  network,
  constrain,
  power_saving,
  health_check,
  scripts,
  more_features,
  partition_types,
  joined_gres,
};

using Idioms = std::set<Idiom>;

// A spec for the cluster that uses the idioms wherever they seem to fit.
Spec draft_spec(const Cluster& cluster, const SiteComments& comments, const Idioms& idioms);

// The parts of `draft_spec`. Node sets come first, since the others name them.
void draft_nodes(const Cluster& cluster, const SiteComments& comments, const Idioms& idioms, Spec& spec);
void draft_partitions(const Cluster& cluster, const Idioms& idioms, Spec& spec);
void draft_partition_types(Spec& spec);
// Makes one line of those that differ only in NodeName.
void join_gres_lines(Verbatim& gres);

// What a node set was made from.
struct SetOrigin {
  std::string stem;  // of its first node
  const NodeGroup* group = nullptr;
};

// Moves to types what the node sets have in common. There is an origin for each set.
void draft_node_types(const std::vector<SetOrigin>& origins, const Idioms& idioms, Spec& spec);

// Rewrites a list of nodes with the names of the spec's node sets: `gpu` for gpu[01-08].
class SetNames {
 public:
  SetNames(const Cluster& cluster, const Spec& spec);

  // The node sets that lie wholly among the nodes, then a host list for the rest.
  std::vector<Word> words_for(const NodeRanges& nodes) const;

 private:
  struct NamedSet {
    std::size_t place = 0;  // among the spec's
    std::string name;
    NodeRanges nodes;
  };

  const Cluster& cluster_;
  std::map<NodeId, NamedSet> by_first_node_;
};

// Settings under their usual names, each once unless Slurm adds up its repeats.
Pairs pairs_of(std::span<const Setting* const> settings, Release release);
Pairs pairs_of(const Settings& settings, Release release);

// A whole line, beginning with the key that opens it.
Pairs line_of(const Config& config, const Record& record);

// The keys that the release does not know, on one line or, with no record, at the top level.
Pairs unknown_pairs(const Section& section, const Record* record);

// Equal for those that say the same, in any order.
std::string fingerprint(const Pairs& pairs);
std::string fingerprint(const Hardware& hardware);

// Empty when the key is not there.
std::string value_in(const Pairs& pairs, std::string_view key);
// Removes the pairs with these keys, and returns them in the order of the keys.
Pairs take_pairs(Pairs& pairs, const std::vector<std::string_view>& keys);

}  // namespace confc::spec
