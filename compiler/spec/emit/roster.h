#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/spec/emit/numbered_names.h"
#include "compiler/spec/read/mistakes.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// The names of a spec's nodes, and what the names in a `nodes` field stand for.
class NodeRoster {
 public:
  NodeRoster(const Spec& spec, Mistakes& mistakes);

  // For a cloud set, the static nodes come first. Empty for a set whose names are in doubt.
  const std::vector<std::string>& nodes_of(const NodeSetSpec& set) const { return sets_.at(set.name.text); }

  // The nodes that the words name, in order and each once. The name of a NodeSet line stands for itself.
  std::vector<std::string> expand(const std::vector<Word>& words, Mistakes& mistakes) const;
  std::string host_list(const std::vector<Word>& words, Mistakes& mistakes) const;

 private:
  Result<void> add(const std::vector<std::string>& names, Place place);
  void number_names(std::vector<std::string> names);  // these, and the nodes'
  Result<void> add_name(const std::string& name, const Word& word, bool suggests,
                        std::vector<NodeRange>& nodes) const;
  Result<std::vector<NodeRange>> expand_one(const Word& word, bool suggests) const;
  std::vector<NodeRange> ranges_of(const std::vector<Word>& words, Mistakes& mistakes) const;

  std::map<std::string, std::vector<std::string>, std::less<>> sets_;
  std::vector<std::string> nodes_;
  bool incomplete_ = false;  // some names could not be read, so an unknown one proves nothing
  NumberedNames numbered_;   // nodes, and the names of NodeSet lines
  std::map<std::string, std::vector<NodeRange>, std::less<>> set_ranges_;
  std::vector<NodeRange> all_ranges_;
  std::set<NodeId> set_names_;  // known names that a set of other nodes has too
};

// The names as ranges, or `typed` where that says the same in fewer letters, as rack[1-9]n[1-9] does.
std::string shortest_list(std::span<const std::string> names, const std::string& typed);

}  // namespace confc::spec
