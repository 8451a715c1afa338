#pragma once

#include <map>
#include <string>
#include <vector>

// Random clusters for RapidCheck properties. Each function draws from the running property.
namespace confc::test {

// All the ways to write one setting, such as {"CPUs=16", "Procs=0x10"}. An empty one leaves it out.
using Spellings = std::vector<std::string>;

// A cluster's meaning, apart from any text.
struct Site {
  struct Nodes {
    std::string stem;
    int count = 1;
    int gpus = 0;
    std::vector<Spellings> settings;
  };
  struct Partition {
    std::string name;
    std::vector<Nodes> members;
    std::vector<Spellings> settings;
  };

  std::vector<Spellings> settings;
  std::vector<Nodes> nodes;
  std::vector<Partition> partitions;
  std::vector<Spellings> cgroup;
  bool has_switches = false;
};

Site random_site();

// The site's files, by name. Each call writes them in another way.
std::map<std::string, std::string> spell_site(const Site& site);

}  // namespace confc::test
