#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/admission/demand.h"
#include "scheduler/job/reason.h"

// What the configuration forbids, whatever nodes there are.
namespace confc::scheduling {

// A limit of a partition that a job breaks.
struct Breach {
  PendingReason reason = PendingReason::none;
  std::string message;  // slurmctld's, where it enforces the limit on submission
  std::string detail;   // ours, which names the numbers
};

// The partitions that the job goes to, the highest tier first.
Result<std::vector<std::uint32_t>> partitions_for(const SiteRules& site, const Resources& asked);

std::optional<Breach> size_breach(const PartitionRules& rules, const Size& size);
std::optional<Breach> time_breach(const PartitionRules& rules, std::uint64_t minutes);
Breach memory_breach(const PartitionRules& rules);

Result<void> check_array(const SiteRules& site, const JobArray& array);
Result<std::vector<LicenseShare>> licenses_for(const SiteRules& site, const Resources& asked);

}  // namespace confc::scheduling
