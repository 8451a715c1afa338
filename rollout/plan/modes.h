#pragma once

#include <string>

#include "rollout/observe/facts.h"

// The mode and owner that a file gets on a host.
namespace confc::rollout {

// For a host that lacks the file.
struct NewAccess {
  enum class Doubt {
    none,
    all_must_read,    // it is private, and every user's commands need it
    readers_unknown,  // only the umask made it private, and nothing says who reads it
  };
  unsigned mode = 0644;
  std::string owner;  // as chown takes it; empty for whoever logs in
  Doubt doubt = Doubt::none;
};

NewAccess new_access(const FleetFacts& facts, const ManagedFile& file);

// For a host whose copy has the mode `held`. Its owner never changes.
unsigned kept_mode(const Versions& versions, const ManagedFile& file, unsigned held);

}  // namespace confc::rollout
