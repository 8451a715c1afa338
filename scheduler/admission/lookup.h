#pragma once

#include <cstdint>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/admission/demand.h"

// The names in a request, looked up in the configuration. An error is slurmctld's refusal.
namespace confc::scheduling {

// The partitions that the job goes to, the highest tier first.
Result<std::vector<std::uint32_t>> partitions_for(const SiteRules& site, const Resources& asked);

Result<void> check_array(const SiteRules& site, const JobArray& array);
Result<std::vector<LicenseShare>> licenses_for(const SiteRules& site, const Resources& asked);

}  // namespace confc::scheduling
