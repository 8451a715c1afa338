#include "cli/fleet/earlier.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/fleet/options.h"
#include "cli/fleet/roll_out.h"
#include "cli/fleet/survey.h"
#include "cli/input.h"
#include "compiler/source/text.h"
#include "compiler/workspace/names.h"

namespace confc::cli {
namespace {

// A watchdog acts within a minute of last hearing from its confc.
constexpr remote::Seconds recovery_wait{75};

// What this project sets outranks what an earlier run was told.
spec::Fleet overlaid(spec::Fleet below, const spec::Fleet& above) {
  const spec::Fleet unset;
  for (const spec::FleetField& field : spec::fleet_fields()) {
    std::visit(
        [&](auto member) {
          if (above.*member != unset.*member) below.*member = above.*member;
        },
        field.member);
  }
  return below;
}

Surveyed survey_earlier(rollout::Intent intent, const workspace::Project& project, const Arguments& arguments,
                        Display& display) {
  // How to log in is each administrator's own affair.
  intent.options.fleet.user.clear();
  intent.options.fleet.sudo.reset();
  intent.options.fleet = overlaid(std::move(intent.options.fleet), project.fleet);
  intent.lint = project.lint;
  intent.release = project.release.value_or(intent.release);
  if (arguments.has("--slurm-version")) {
    const auto named = workspace::release_named(arguments.value("--slurm-version"));
    if (!named) return fail(named.error());
    intent.release = *named;
  }
  auto jobs = rollout::read_site_jobs(disk(), project, intent.release);
  if (!jobs) return fail(jobs.error());
  intent.site_jobs = std::move(*jobs);
  const auto give_up = std::chrono::steady_clock::now() + recovery_wait;
  for (bool told = false;; told = true) {
    auto survey = survey_intent(intent, arguments, display);
    if (!survey || !*survey || std::chrono::steady_clock::now() > give_up) return survey;
    const auto& hosts = (*survey)->facts.hosts;
    if (std::ranges::all_of(hosts, [](const rollout::HostFacts& host) { return host.holder.empty(); }))
      return survey;
    if (!told)
      display.console().err << "Some hosts are still locked by the last run. Waiting for them to recover.\n";
    (*survey)->hosts->pause(remote::Seconds{3});
  }
}

}  // namespace

Result<RunOperands> run_operands(const Arguments& arguments) {
  RunOperands operands{arguments.value("RUN"), arguments.find("CONFIG")};
  if (!arguments.has("RUN") || rollout::is_run_id(operands.id)) return operands;
  if (operands.config || operands.id.empty() || disk().type(operands.id) == FileType::missing) {
    return fail({.cause = fmt::format("`{}` is not a run, nor a file", printable(operands.id)),
                 .remedy = "A run is named by 14 digits, as confc history lists them."});
  }
  return RunOperands{.config = operands.id};
}

Result<JournalVisit> visit_journal(const std::optional<std::string>& config, const Arguments& arguments,
                                   Display& display) {
  JournalVisit visit;
  std::vector<remote::Endpoint> controllers;
  if (config) {
    auto input = read_input(*config, arguments);
    if (!input) return fail(input.error());
    controllers = rollout::controllers_of(input->cluster);
    visit.project = std::move(input->project);
  } else if (arguments.has("--controller")) {
    auto project = workspace::find_project(disk(), ".");
    if (!project) return fail(project.error());
    visit.project = std::move(*project);
  } else {
    return fail({.cause = "the journal is on the controller",
                 .remedy = "Name it with --controller HOST, or give a CONFIG that names it."});
  }
  if (arguments.has("--controller")) controllers = {{arguments.value("--controller"), {}}};
  auto options = fleet_options(arguments, {.fleet = visit.project.fleet});
  if (!options) return fail(options.error());
  options->ask_slurm = false;
  auto hosts = open_hosts(arguments, options->fleet, controllers.size(), display);
  if (!hosts) return fail(hosts.error());
  visit.hosts = std::move(*hosts);
  auto site = call_on(*visit.hosts, controllers, *options, display);
  if (!site) return fail(site.error());
  visit.site = std::move(*site);
  return visit;
}

Result<Exit> roll_out_earlier(JournalVisit visit, Result<rollout::Intent> intent, const Arguments& arguments,
                              Display& display) {
  if (!intent) return report_refusal(display, intent.error());
  visit.hosts.reset();
  return roll_out(survey_earlier(std::move(*intent), visit.project, arguments, display), arguments, display);
}

}  // namespace confc::cli
