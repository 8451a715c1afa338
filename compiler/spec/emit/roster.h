#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/source/result.h"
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
  Result<std::vector<std::string>> expand_one(const Word& word, bool suggests) const;

  std::map<std::string, std::vector<std::string>, std::less<>> sets_;
  std::vector<std::string> nodes_;
  std::unordered_set<std::string> known_;  // nodes, and the names of NodeSet lines
  bool incomplete_ = false;                // some names could not be read, so an unknown one proves nothing
};

// The names as ranges, or `typed` where that says the same in fewer letters, as rack[1-9]n[1-9] does.
std::string shortest_list(std::span<const std::string> names, const std::string& typed);

}  // namespace confc::spec
