#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/fleet/display.h"
#include "cli/project.h"
#include "rollout/facts/facts.h"
#include "rollout/hosts/hosts.h"
#include "rollout/plan/plan.h"

// From a command line to a plan, with the connections still open. Nothing here changes a host.
namespace confc::cli {

struct Survey {
  std::unique_ptr<rollout::Hosts> hosts;
  rollout::Facts facts;
  rollout::Plan plan;
};

// Bad input is an error. A fleet that cannot be read is reported, and leaves the survey empty.
using Surveyed = Result<std::optional<Survey>>;

Surveyed survey_config(const std::string& path, const Arguments& arguments, Display& display);
Surveyed survey_intent(rollout::Intent intent, const Arguments& arguments, Display& display);

// A connection to the journal of --controller, or else of the controllers of CONFIG.
struct JournalVisit {
  std::unique_ptr<rollout::Hosts> hosts;
  rollout::Site site;
  Project project;
};

Result<JournalVisit> visit_journal(const Arguments& arguments, Display& display);

// Surveys for an intent from the journal, once the hosts have finished recovering from a confc that died.
Surveyed survey_earlier(rollout::Intent intent, const Project& project, const Arguments& arguments,
                        Display& display);

// Says why a command cannot go on, as JSON too where that was asked for.
Exit report_refusal(Display& display, const Error& error);

}  // namespace confc::cli
