#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rollout/observe/facts.h"

namespace confc::rollout {

// One thing that a configuration expects of one host.
struct HostNeed {
  // reading.sh has a function for each: test_run, test_read and so on. A pattern's matches are known already.
  enum class Test { match, user, reach, read, run, folder, write, library, load, open };

  Test test = Test::read;
  std::string path;      // of a library, perhaps only its name
  std::string user;      // who must be able to use it; empty for root
  std::string named_by;  // a key or a file
  std::string file;      // its name among the files of a rollout, if it can be one
  bool fatal = false;    // a daemon does not start without it
  bool is_new = false;   // the old files ask no such thing of this host
};

std::string_view to_string(HostNeed::Test test);

// Stands for every user who may submit a job.
inline constexpr std::string_view any_user = "65534:65534";

// What the new files ask of a host.
std::vector<HostNeed> needs_of(const FleetFacts& facts, const Intent& intent, const HostFacts& host);

}  // namespace confc::rollout
