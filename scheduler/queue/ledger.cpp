#include "scheduler/queue/ledger.h"

#include <algorithm>

namespace confc::scheduling {

void Ledger::set_reason(JobIndex job, std::string_view reason) {
  auto known = reasons_.find(reason);
  if (known == reasons_.end()) {
    known = reasons_.emplace(reason, static_cast<std::uint32_t>(outcome_.reasons.size())).first;
    outcome_.reasons.emplace_back(reason);
  }
  outcome_.jobs[job].reason = known->second;
}

void Ledger::open_tenure(JobIndex job, const Allocation& allocation, SimTime now) {
  std::vector<HeldNodes>& runs = outcome_.runs;
  Tenure tenure{
      .begin = now, .partition = allocation.partition, .first_run = static_cast<std::uint32_t>(runs.size())};
  for (const NodeShare& share : allocation.nodes) {
    tenure.cpus += share.cpus;
    tenure.memory += share.memory;
    if (!share.gres.empty()) tenure.gpus += static_cast<std::uint32_t>(running_jobs_.gpus_in(share));
    if (tenure.run_count == 0 || runs.back().first + runs.back().count != share.node) {
      runs.push_back({share.node, 0});
      ++tenure.run_count;
    }
    ++runs.back().count;
  }
  outcome_.jobs[job].tenure = static_cast<std::uint32_t>(outcome_.tenures.size());
  outcome_.tenures.push_back(tenure);
}

void Ledger::close_tenure(JobIndex job, SimTime now) {
  JobOutcome& record = outcome_.jobs[job];
  if (record.tenure == no_index || outcome_.tenures[record.tenure].end != never) return;
  Tenure& tenure = outcome_.tenures[record.tenure];
  tenure.end = now;
  record.time_used += std::max<SimTime>(now - std::max(tenure.begin, record.start), 0);
}

}  // namespace confc::scheduling
