#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/fleet/accounts_view.h"
#include "cli/fleet/options.h"
#include "cli/fleet/plan_view.h"
#include "cli/fleet/survey.h"
#include "cli/input.h"
#include "cli/render/changes.h"
#include "cli/render/style.h"
#include "compiler/source/text.h"
#include "rollout/needs/needs.h"
#include "rollout/observe/mismatch.h"

namespace confc::cli {
namespace {

struct FleetStatus {
  std::vector<rollout::HostGroup> groups;
  remote::Tally absent;
  std::vector<std::string> live;  // how the running cluster departs from the controller's files
  remote::Tally unmet;            // what the files name and a host lacks
  AccountsStatus accounts;
  bool files_differ = false;
  bool hosts_missing = false;  // some that should be up

  bool drifted() const {
    return files_differ || hosts_missing || !live.empty() || !unmet.empty() || accounts.differs() ||
           !accounts.problems.empty();
  }
};

FleetStatus status_of(const rollout::FleetFacts& facts, const rollout::Plan& plan) {
  FleetStatus status{.groups = rollout::group_hosts(facts, plan.intent.files), .absent = absent_hosts(plan)};
  if (facts.versions.pending_on_disk) {
    status.live.emplace_back("slurmctld has not read the files that are on its disk");
  } else if (facts.slurm && facts.versions.before) {
    status.live = rollout::describe_mismatches(rollout::live_changes(*facts.versions.before, *facts.slurm));
  } else if (facts.site.asked_slurm && !facts.slurm) {
    status.live.push_back("no controller answers: " + facts.site.silence);
  }
  if (const auto& last = facts.site.last_run; last && !last->unsettled.empty()) {
    for (const std::string& line : last->left_behind.lines()) status.live.push_back("left behind: " + line);
    if (last->unsettled.size() > last->left_behind.names().size()) {
      status.live.push_back(
          fmt::format("run {} is under way or unfinished on {}", last->id, shown_hosts(last->unsettled)));
    }
  }
  const rollout::UnmetNeeds needs = rollout::unmet_needs(facts, plan);
  for (const remote::Tally* tally : {&needs.blocking, &needs.standing}) {
    for (const auto& [what, hosts] : tally->hosts) {
      for (const std::string& host : hosts) status.unmet.add(host, what);
    }
  }
  status.accounts = accounts_status(facts, plan);
  status.files_differ =
      std::ranges::any_of(status.groups, [](const auto& group) { return !group.files.empty(); });
  status.hosts_missing =
      std::ranges::any_of(plan.hosts, [](const auto& host) { return !host.reached() && !host.excused; });
  return status;
}

std::string status_summary(const FleetStatus& status, const std::string& config) {
  if (status.files_differ || status.accounts.differs())
    return fmt::format("The fleet does not match {0}. To see what would mend it: confc plan {0}", config);
  const std::string_view hosts = status.absent.empty() ? "Every host" : "Every host that was read";
  return fmt::format("{} matches {}{}.", hosts, config,
                     !status.unmet.empty() ? ", but some lack what it names"
                     : status.live.empty() && status.accounts.problems.empty()
                         ? ""
                         : ", but Slurm itself needs a look");
}

void print_status(const Console& console, const FleetStatus& status, const rollout::Plan& plan,
                  const std::string& config) {
  for (const rollout::HostGroup& group : status.groups) {
    const bool current = group.files.empty();
    console.out << styled(console, current ? Style::green : Style::red, current ? "current" : "drifted")
                << fmt::format("  {} ({}{})\n", shown_hosts(group.hosts), counted(group.hosts.size(), "host"),
                               group.served ? ", configless" : "");
    print_drift(console, group, "");
  }
  print_accounts_status(console, status.accounts, plan);
  for (const std::string& line : status.absent.lines())
    console.out << styled(console, Style::yellow, "unknown") << indented(line, "  ");
  for (const std::string& line : status.unmet.lines())
    console.out << styled(console, Style::red, "lacks  ") << indented(line, "  ");
  for (const std::string& line : status.live)
    console.out << styled(console, Style::red, "slurm  ") << indented(line, "  ");
  console.out << printable(status_summary(status, config)) << '\n';
}

Result<Exit> run_status(const Arguments& arguments, Console& console) {
  Display display(console, arguments.value("--format") == "json");
  const auto survey = survey_config(arguments.value("CONFIG"), arguments, display, Depth::files);
  if (!survey) return fail(survey.error());
  if (!*survey) return Exit::no;
  const FleetStatus status = status_of((*survey)->facts, (*survey)->plan);
  if (display.json()) {
    print_json(console.out, {{"drift", status.drifted()},
                             {"groups", groups_json(status.groups)},
                             {"skipped", tally_json(status.absent)},
                             {"unmet_needs", tally_json(status.unmet)},
                             {"accounts",
                              {{"changes", changes_json(status.accounts.changes)},
                               {"strays", status.accounts.strays},
                               {"left_alone", left_alone_json((*survey)->plan.accounts)},
                               {"problems", status.accounts.problems}}},
                             {"running", status.live}});
  } else {
    print_status(console, status, (*survey)->plan, arguments.value("CONFIG"));
  }
  return status.drifted() ? Exit::no : Exit::ok;
}

}  // namespace

extern const Command status_command{
    .name = "status",
    .summary = "Show which hosts hold other files than a configuration",
    .description =
        "Groups the hosts by the files that they hold, and shows how each group differs from CONFIG. It "
        "also shows what scontrol update has changed in the running controller, and how the accounts, the "
        "reservations and slurmdbd.conf depart from CONFIG. It changes nothing.\n\n"
        "The exit status is 1 when anything has drifted, or a host that should be up cannot be reached.",
    .example = "confc status slurm.conf\nconfc status slurm.conf --format json",
    .operands =
        [] { return std::vector<Operand>{{"CONFIG", "A slurm.conf, a folder that holds one, or a spec"}}; },
    .options = [] { return with_input_options(with_reading_options({format_option()})); },
    .run = run_status,
};

}  // namespace confc::cli
