#pragma once

#include <set>
#include <string>
#include <string_view>

#include "rollout/observe/facts.h"

// Who can read the files of a host.
namespace confc::rollout {

// One process, however many files.
Op access_op(const HostFacts& host, const std::set<std::string>& names);

// Fills in HeldFile::copy. False unless the answer covers every file that the host holds.
bool note_access(HostFacts& host, const std::string& config_dir, std::string_view answer);

}  // namespace confc::rollout
