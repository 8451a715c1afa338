#pragma once

#include <memory>

#include "cli/command.h"
#include "cli/fleet/display.h"
#include "cli/project.h"
#include "remote/hosts/hosts.h"
#include "rollout/observe/site.h"

// For the commands that begin at the journal: history, rollback and apply --resume.
namespace confc::cli {

// A connection to the journal of --controller, or else of the controllers of CONFIG.
struct JournalVisit {
  std::unique_ptr<remote::Hosts> hosts;
  rollout::Site site;
  Project project;
};

Result<JournalVisit> visit_journal(const Arguments& arguments, Display& display);

// Rolls out an intent from the journal, once the hosts have finished recovering from a confc that died.
Result<Exit> roll_out_earlier(JournalVisit visit, Result<rollout::Intent> intent, const Arguments& arguments,
                              Display& display);

}  // namespace confc::cli
