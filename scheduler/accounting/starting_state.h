#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/accounting/model.h"

namespace confc::scheduling {

// What an association or a QOS has used so far, with decay and UsageFactor applied, as Slurm keeps it.
struct PastUsage {
  double raw = 0;                              // billing seconds: sshare's RawUsage
  std::map<std::string, double> tres_minutes;  // by name: "cpu", "gres/gpu"
  double wall_minutes = 0;
};

// What policy depends on beside the files. Without a snapshot, only the time is known.
struct StartingState {
  std::int64_t time = 0;        // the Unix time of SimTime 0
  std::int64_t utc_offset = 0;  // seconds that the controller's clock is ahead of UTC, for dates in files
  // An account has its own entry or the sum of those below it, whichever is more.
  std::map<accounting::AssociationKey, PastUsage> association_usage;
  std::map<std::string, PastUsage> qos_usage;
  std::map<std::string, std::vector<std::string>, std::less<>> groups;  // of each user whose groups are known
};

}  // namespace confc::scheduling
