#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/command.h"
#include "cli/fleet/display.h"
#include "compiler/workspace/project.h"
#include "remote/hosts/hosts.h"
#include "rollout/observe/site.h"

// For the commands that begin at the journal: history, rollback and apply --resume.
namespace confc::cli {

// The operands [RUN] [CONFIG], of which either may stand alone.
struct RunOperands {
  std::string id;
  std::optional<std::string> config;
};

Result<RunOperands> run_operands(const Arguments& arguments);

// A connection to the journal of --controller, or else of the controllers of CONFIG.
struct JournalVisit {
  std::unique_ptr<remote::Hosts> hosts;
  rollout::Site site;
  workspace::Project project;
};

Result<JournalVisit> visit_journal(const std::optional<std::string>& config, const Arguments& arguments,
                                   Display& display);

// Rolls out an intent from the journal, once the hosts have finished recovering from a confc that died.
Result<Exit> roll_out_earlier(JournalVisit visit, Result<rollout::Intent> intent, const Arguments& arguments,
                              Display& display);

}  // namespace confc::cli
