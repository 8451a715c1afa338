#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// Names for what a spec names and Slurm's files do not.
namespace confc::spec {

// Hands out names, numbering those that are asked for again.
class UniqueNames {
 public:
  void reserve(const std::string& name);
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> numbers_;
};

// The name without its last number: "gpu" for gpu07.
std::string stem_of(std::string_view name);

// "rack" for rack1n and rack2n. Empty where the names share too little to be a word.
std::string common_prefix(const std::vector<std::string>& names);

}  // namespace confc::spec
