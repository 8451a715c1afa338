#pragma once

#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "rollout/intent.h"
#include "rollout/journal/run.h"
#include "rollout/observe/site.h"
#include "rollout/terms.h"

// Reads the journal, and turns an earlier run into a new intent.
namespace confc::rollout {

// Oldest first.
Result<std::vector<Run>> read_runs(Hosts& hosts, const Site& site);
Result<RunFiles> read_run_files(Hosts& hosts, const Site& site, const std::string& id);

// The last run's files again, for the hosts that it did not bring up to date.
Result<Intent> resume_intent(Hosts& hosts, const Site& site);

// The files that a run replaced. Without an id, that is the last run whose change may still stand.
Result<Intent> rollback_intent(Hosts& hosts, const Site& site, const std::string& id);

}  // namespace confc::rollout
