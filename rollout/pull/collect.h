#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/model/managed_file.h"
#include "rollout/observe/site.h"

// Reads a whole cluster into files that are fit for a repository. It changes nothing on any host.
namespace confc::rollout {

// The subfolder for what lies outside the install folder on the hosts.
inline constexpr std::string_view elsewhere_folder = "elsewhere";

struct PulledCluster {
  std::string name;
  std::string controller;  // as the files name it
  // Named relative to the new folder. A mode is stated for those that must stay private.
  std::vector<ManagedFile> files;
  bool includes_elsewhere = false;
  std::vector<std::string> notes;     // what was left out on purpose, and why
  std::vector<std::string> failures;  // what could not be read
};

Result<PulledCluster> collect_cluster(Hosts& hosts, const Site& site, const RunOptions& options);

}  // namespace confc::rollout
