#pragma once

#include <map>
#include <string>

#include "compiler/source/result.h"
#include "compiler/source/yaml.h"

namespace confc::spec {

// The `fleet:` map of a spec or of .confc.yaml: how to reach the hosts and where things are on them.
// Empty fields are unset.
struct Fleet {
  std::string extra_hosts;  // a host list: hosts that hold the files but are no nodes, such as login nodes
  std::string user;
  std::string config_dir;
};

// Returns `base` with the fields that the map sets.
Result<Fleet> read_fleet(const Yaml& map, Fleet base = {});

}  // namespace confc::spec
