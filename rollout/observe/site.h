#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"
#include "rollout/intent.h"
#include "rollout/journal/run.h"
#include "rollout/terms.h"

namespace confc::rollout {

// How long a host may take over a question that changes nothing.
inline constexpr Seconds reading_limit{90};

// What the controllers tell before any file is read.
struct Site {
  std::string head;          // the controller on which files are read and Slurm's commands run
  std::string active;        // the controller in charge; empty when none answers, or Slurm was not asked
  std::string silence;       // what scontrol said when none answers
  bool asked_slurm = false;  // with --no-health-check, none of its programs is run
  std::string config_dir;
  std::string journal_dir;
  std::optional<Release> release;

  std::map<std::string, std::string> last_ids;  // by controller; empty where the journal is
  std::string journal_host;                     // the controller with the latest journal
  std::vector<std::string> run_ids;             // oldest first
  std::optional<Run> last_run;

  std::string path(const std::string& name) const;
};

std::vector<Endpoint> controllers_of(const Cluster& cluster);

// Fails when no controller can be reached, or the journal cannot be read.
Result<Site> contact(Hosts& hosts, const std::vector<Endpoint>& controllers, const RunOptions& options);

}  // namespace confc::rollout
