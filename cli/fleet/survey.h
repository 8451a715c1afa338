#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/fleet/display.h"
#include "remote/hosts/hosts.h"
#include "rollout/observe/facts.h"
#include "rollout/plan/plan.h"

// From a command line to a plan, with the connections still open. Nothing here changes a host.
namespace confc::cli {

struct Survey {
  std::unique_ptr<remote::Hosts> hosts;
  rollout::FleetFacts facts;
  rollout::Plan plan;
};

// Bad input is an error. A fleet that cannot be read is reported, and leaves the survey empty.
using Surveyed = Result<std::optional<Survey>>;

enum class Depth {
  files,  // the hosts are spared the guards' further questions, so the plan must not be run
  guards,
};

Surveyed survey_config(const std::string& path, const Arguments& arguments, Display& display,
                       Depth depth = Depth::guards);
Surveyed survey_intent(rollout::Intent intent, const Arguments& arguments, Display& display);

// The first steps of a survey. `count` is how many hosts may be connected to.
Result<std::unique_ptr<remote::Hosts>> open_hosts(const Arguments& arguments, const spec::Fleet& fleet,
                                                  std::size_t count, Display& display);
Result<rollout::Site> call_on(remote::Hosts& hosts, const std::vector<remote::Endpoint>& controllers,
                              const rollout::RunOptions& options, Display& display);

// Says why a command cannot go on, as JSON too where that was asked for.
Exit report_refusal(Display& display, const Error& error);

}  // namespace confc::cli
