#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/model/config.h"
#include "rollout/intent.h"
#include "rollout/observe/service.h"
#include "rollout/observe/site.h"
#include "rollout/terms.h"

namespace confc::rollout {

struct FleetFacts;

inline constexpr std::string_view slurmdbd_conf = "slurmdbd.conf";

// DbdHost, or DbdBackupHost.
struct SlurmdbdHost {
  std::string name;
  std::string problem;  // why its files cannot be compared or replaced
  std::string folder;
  std::string holder;  // of its lock
  Service service;
  // What `-V` prints for the process and for the program on disk. Asked only where the files differ.
  Answer running_version;
  Answer installed_version;
  // These two hold the password, so no journal, saved plan or output may take them as they are.
  std::vector<ManagedFile> held;
  std::vector<ManagedFile> wanted;

  bool differs() const;
};

struct SlurmdbdFacts {
  std::vector<SlurmdbdHost> hosts;
  std::shared_ptr<const Config> before;  // of the first host; null where it has no slurmdbd.conf
  std::shared_ptr<const Config> after;
};

// slurmdbd.conf and its includes.
std::vector<ManagedFile> slurmdbd_files(const Config& config);

// Null without slurmdbd.conf.
std::shared_ptr<const Config> slurmdbd_config(const std::vector<ManagedFile>& files,
                                              const std::string& folder, Release release);

// DbdHost where the fleet knows that name, and else AccountingStorageHost. The name is empty for localhost.
Endpoint slurmdbd_endpoint(std::string_view dbd_host, const Cluster& cluster,
                           const std::vector<Endpoint>& known);

// Reads the files on slurmdbd's hosts. It needs the roster.
void gather_slurmdbd(Hosts& hosts, const Intent& intent, FleetFacts& facts);
// One that must change and is not in the fleet joins it, as left out of everything else.
void enlist_slurmdbd_hosts(FleetFacts& facts);

// Puts the passwords of the controller's copies in the place of the placeholders in the other files.
Result<void> fill_in_passwords(Hosts& hosts, const Site& site, std::vector<ManagedFile>& files);

}  // namespace confc::rollout
