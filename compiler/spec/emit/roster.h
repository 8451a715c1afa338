#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

// The names of a spec's nodes, and what the names in a `nodes` field stand for.
class Roster {
 public:
  static Result<Roster> of(const Spec& spec);

  // For a cloud set, the static nodes come first.
  const std::vector<std::string>& nodes_of(const NodeSet& set) const { return sets_.at(set.name.text); }

  // The nodes that the words name, in order and each once. The name of a NodeSet line stands for itself.
  Result<std::vector<std::string>> expand(const std::vector<Word>& words) const;
  Result<std::string> host_list(const std::vector<Word>& words) const;

 private:
  Result<void> add(const std::vector<std::string>& names, Place place);
  Result<std::vector<std::string>> expand_one(const Word& word) const;

  std::map<std::string, std::vector<std::string>, std::less<>> sets_;
  std::vector<std::string> nodes_;
  std::unordered_set<std::string> known_;  // nodes, and the names of NodeSet lines
};

// The names as ranges, or `typed` where that says the same in fewer letters, as rack[1-9]n[1-9] does.
std::string shortest_list(std::span<const std::string> names, const std::string& typed);

}  // namespace confc::spec
