#pragma once

#include <cstdint>
#include <string>

#include "scheduler/accounting/limit_checks.h"

namespace confc::scheduling {

// A limit that a job breaks, for people. The amounts are written as accounts.cfg would have them.
struct LimitText {
  std::string reason;      // squeue's: "AssocGrpCpuLimit"
  std::string setting;     // "GrpTRES=cpu=64"
  std::string holder;      // "QOS gold", "account physics"
  std::uint32_t line = 0;  // of the holder in accounts.cfg; 0 when the accounts come from elsewhere
  std::string used;        // by other jobs: "60 CPUs"; empty for a limit on each job
  std::string asked;       // "8 CPUs"
  std::string sentence;    // all of it, without a capital or a full stop
};

LimitText describe_limit(const ClusterPolicy& policy, const JobCharge& charge, const BrokenLimit& broken);

}  // namespace confc::scheduling
