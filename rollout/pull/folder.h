#pragma once

#include <string>
#include <vector>

#include "compiler/source/file_system.h"
#include "rollout/pull/collect.h"

// What it takes to put a pulled cluster into a folder.
namespace confc::rollout {

inline constexpr std::string_view settings_file = ".confc.yaml";

// The release, how the hosts were reached, and the modes that git would lose.
ManagedFile settings_for(const PulledCluster& cluster, const Site& site, const spec::Fleet& fleet);

enum class LocalCopy { missing, same, different };

// accounts.cfg and reservations.cfg are compared by meaning, so that their comments and their order may stay.
LocalCopy compare_with_folder(const FileSystem& files, const std::string& folder, const ManagedFile& file);

}  // namespace confc::rollout
