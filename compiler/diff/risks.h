#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"

// Harm that no single key shows. Both `diff` and `plan` judge by these.
namespace confc::diff {

// The minutes that a job of the partition may run past its time limit; may be `unlimited`.
std::uint64_t over_time_limit(const Cluster& cluster, const Partition& partition);

// Whether slurmctld ends a running job once GrpTRESMins, GrpWall or MaxTRESMins is used up.
bool ends_jobs_over_budget(const Cluster& cluster);

// Pending jobs of one partition may cancel or requeue running jobs of another.
struct PreemptionRight {
  std::string preemptor;
  std::string victim;
  bool by_qos = false;  // only a job with another QOS may

  bool operator==(const PreemptionRight&) const = default;
};

// The rights that `after` grants and `before` does not, among the partitions of both.
std::vector<PreemptionRight> new_preemption_rights(const Cluster& before, const Cluster& after);

using LicenseCounts = std::map<std::string, std::uint64_t, std::less<>>;

// Reads "matlab:2,fluent".
LicenseCounts license_counts(std::string_view list);
// The licenses of which `after` has fewer, with their new counts: 0 for one that is gone.
LicenseCounts lowered_licenses(std::string_view before, std::string_view after);

}  // namespace confc::diff
