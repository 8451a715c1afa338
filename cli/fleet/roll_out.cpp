#include "cli/fleet/roll_out.h"

#include <istream>
#include <ostream>

#include <fmt/format.h>

#include "cli/fleet/carry_through.h"
#include "cli/fleet/local.h"
#include "cli/fleet/options.h"
#include "cli/fleet/plan_view.h"
#include "cli/render/style.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "rollout/execute/executor.h"

namespace confc::cli {
namespace {

using rollout::Outcome;
using rollout::Plan;
using RunStatus = rollout::Run::Status;

Json result_json(std::string_view result, const Plan& plan) {
  Json json{{"result", result}};
  json.update(plan_json(plan));
  return json;
}

std::vector<std::string> left_out_hosts(const Plan& plan) {
  std::vector<std::string> names;
  for (const rollout::HostPlan& host : plan.hosts) {
    if (host.presence == rollout::Presence::left_out) names.push_back(host.name);
  }
  return names;
}

// A line for each kind of host that may still need the files.
std::string later_run(const Plan& plan) {
  std::string text;
  if (const auto names = left_out_hosts(plan); !names.empty())
    text += fmt::format("Left out by --nodes: {}.\n", shown_hosts(names));
  if (const auto names = plan.skipped_hosts(); !names.empty()) {
    text += fmt::format("Not reached: {}. When they are back, apply again: only they will be touched.\n",
                        shown_hosts(names));
  }
  return text;
}

Result<void> confirm(const Plan& plan, Console& console) {
  console.out.flush();
  console.err << fmt::format("Go ahead on {}? Type yes: ", printable(plan.after.config->value("ClusterName")))
              << std::flush;
  std::string answer;
  const bool answered = !std::getline(console.in, answer).fail();
  if (!answered || !input_is_typed()) console.err << printable(answer) << '\n';
  if (!answered) {
    return fail(
        {.cause = "not confirmed: standard input gave no answer", .remedy = "In a script, pass --yes."});
  }
  if (!iequals(trim(answer), "yes") && !iequals(trim(answer), "y")) return fail("not confirmed");
  return {};
}

std::string state_of_accounts(const Outcome& outcome) {
  return outcome.status == RunStatus::applied
             ? fmt::format("Done: run {}. The change was read back, and nothing was restarted.",
                           outcome.run_id)
             : fmt::format("Rolled back: run {}. The accounts and reservations are as they were.",
                           outcome.run_id);
}

std::string state_of_fleet(const Plan& plan, const Outcome& outcome) {
  if (plan.method == rollout::Method::accounts_only &&
      (outcome.status == RunStatus::applied || outcome.status == RunStatus::rolled_back))
    return state_of_accounts(outcome);
  if (outcome.status == RunStatus::needs_person && outcome.unsettled.empty())
    return fmt::format("Run {} is unfinished. No host is in doubt.", outcome.run_id);
  switch (outcome.status) {
    case RunStatus::applied: {
      std::string text =
          fmt::format("Done: run {}. {} on {}", outcome.run_id,
                      later_run(plan).empty() && outcome.left_behind.empty() ? "The fleet runs"
                                                                             : "The hosts that took part run",
                      plan.intent.command == "rollback" ? "the earlier files" : "the new files");
      if (!plan.site.asked_slurm) text += ", though Slurm was not asked";
      if (!outcome.proven_on.empty()) text += ", and a task has run on " + shown_hosts(outcome.proven_on);
      if (outcome.controller_down.count() == 0) return text + ".";
      return fmt::format("{}. The controller was down for {:.1f} s.", text,
                         static_cast<double>(outcome.controller_down.count()) / 1000);
    }
    case RunStatus::rolled_back:
      return fmt::format(
          "Rolled back: run {}. Every host is on its old files, with its daemons as they were.",
          outcome.run_id);
    case RunStatus::needs_person:
      return fmt::format("Run {} is unfinished. The fleet is on the {} files, but these hosts are in doubt:",
                         outcome.run_id, outcome.on_new_files ? "new" : "old");
    default:
      return "Stopped. Nothing was changed.";
  }
}

std::vector<std::string> next_commands(const Plan& plan, const Outcome& outcome, const Arguments& arguments) {
  const std::string where = fmt::format("--controller {}{}", plan.site.head,
                                        connection_words(arguments, plan.intent.options.fleet));

  std::vector<std::string> next;
  if (outcome.status == RunStatus::needs_person || !outcome.left_behind.empty())
    next.push_back("confc apply --resume " + where);
  if (outcome.can_go_back &&
      (outcome.status == RunStatus::needs_person || outcome.status == RunStatus::applied)) {
    next.push_back(fmt::format("confc rollback {} {}", outcome.run_id, where));
  }
  return next;
}

void print_outcome(const Console& console, const Plan& plan, const Outcome& outcome,
                   const std::vector<std::string>& next, bool interrupted) {
  console.out << '\n';
  for (const std::string& warning : outcome.warnings)
    console.out << flowed(console, "warning: " + warning, "");
  for (const std::string& problem : outcome.problems)
    console.out << flowed(console, "failed: " + problem, "");
  const bool good = outcome.status == RunStatus::applied;
  console.out << styled(console, good ? Style::green : Style::red,
                        trim(flowed(console, state_of_fleet(plan, outcome), "")))
              << '\n';
  for (const std::string& line : outcome.unsettled.lines()) console.out << flowed(console, line, "  ");
  if (!outcome.accounts_in_doubt.empty()) {
    console.out << fmt::format("In doubt are these, which may not be as {}:\n",
                               outcome.on_new_files ? "the run wanted them" : "they were before");
  }
  for (const std::string& entry : outcome.accounts_in_doubt) console.out << indented(entry, "  ");
  if (!outcome.left_behind.empty())
    console.out << "Drained and left behind, until the next apply catches them up:\n";
  for (const std::string& line : outcome.left_behind.lines()) console.out << flowed(console, line, "  ");
  if (outcome.on_new_files) console.out << later_run(plan);
  for (const std::string& command : next) {
    console.out << (command.starts_with("confc apply") ? "To finish it:  " : "To go back:    ")
                << printable(without_secrets(command)) << '\n';
  }
  if (next.empty() && !good && !interrupted)
    console.out << "Mend the cause above, then give the same command again.\n";
}

Exit report(const Plan& plan, const Outcome& outcome, const Arguments& arguments, Display& display) {
  const Console& console = display.console();
  const std::vector<std::string> next = next_commands(plan, outcome, arguments);
  if (display.json()) {
    Json json = result_json(to_string(outcome.status), plan);
    json.update(Json{{"run", outcome.run_id},
                     {"files", outcome.on_new_files ? "new" : "old"},
                     {"steps_taken", display.steps()},
                     {"problems", outcome.problems},
                     {"warnings", outcome.warnings},
                     {"unsettled", tally_json(outcome.unsettled)},
                     {"accounts_in_doubt", outcome.accounts_in_doubt},
                     {"left_behind", tally_json(outcome.left_behind)},
                     {"proven_on", fold_host_set(outcome.proven_on)},
                     {"controller_down_seconds", static_cast<double>(outcome.controller_down.count()) / 1000},
                     {"next", next}});
    print_json(console.out, json);
  } else {
    print_outcome(console, plan, outcome, next, display.interrupted());
  }
  if (!console.out.flush()) {
    console.err << "confc: cannot write to standard output, so here is how the run ended.\n";
    print_outcome({console.in, console.err, console.err}, plan, outcome, next, display.interrupted());
  }
  return outcome.status == RunStatus::applied        ? Exit::ok
         : outcome.status == RunStatus::needs_person ? Exit::needs_person
                                                     : Exit::no;
}

// Returns why one failed; empty when all succeeded.
std::string run_site_commands(const std::vector<std::string>& commands, const Plan& plan,
                              const std::string& run, Display& display) {
  for (const std::string& command : commands) {
    display.text() << "  run  " << printable(command) << '\n' << std::flush;
    const auto done = run_locally(command, {"CONFC_CONTROLLER=" + plan.site.head, "CONFC_RUN=" + run});
    if (!done) return printable(fmt::format("`{}` {}", without_secrets(command), done.error().cause));
  }
  return {};
}

}  // namespace

Exit show_plan(const Plan& plan, Display& display, std::string_view next) {
  const Console& console = display.console();
  if (display.json()) {
    print_json(console.out, result_json(plan.refused()       ? "refused"
                                        : plan.waves.empty() ? "up-to-date"
                                                             : "planned",
                                        plan));
  } else {
    print_plan(console, plan);
    if (plan.refused()) {
      console.out << styled(console, Style::red, "Refused. Nothing was changed.") << '\n';
    } else if (plan.waves.empty()) {
      console.out << "Nothing to do: every host that was reached has these files.\n" << later_run(plan);
    } else {
      console.out << "Nothing was changed. " << printable(next) << '\n';
    }
  }
  return plan.refused() ? Exit::no : Exit::ok;
}

Result<Exit> roll_out(Surveyed survey, const Arguments& arguments, Display& display) {
  if (!survey) return fail(survey.error());
  if (!*survey) return Exit::no;
  const Plan& plan = (*survey)->plan;
  if (plan.refused() || plan.waves.empty() || arguments.has("--dry-run")) {
    return show_plan(plan, display, "To go ahead, leave out --dry-run.");
  }
  Console& console = display.console();
  // From here the exit status tells how the fleet stands, whatever becomes of the output.
  outlive_readers();
  console.status_is_final = true;
  if (!display.json()) print_plan(console, plan);
  if (!arguments.has("--yes")) {
    if (!console.out.flush()) return report_refusal(display, {"not confirmed: the plan could not be shown"});
    if (display.json()) print_plan({console.in, console.err, console.err}, plan);
    if (const auto confirmed = confirm(plan, console); !confirmed)
      return report_refusal(display, confirmed.error());
  }
  const spec::Fleet& fleet = plan.intent.options.fleet;
  if (const std::string failure = run_site_commands(fleet.before, plan, "", display); !failure.empty()) {
    return report_refusal(display, {"the command " + failure});
  }
  Outcome outcome = carry_through(**survey, arguments, display);
  const std::string failure = outcome.status == RunStatus::applied
                                  ? run_site_commands(fleet.after, plan, outcome.run_id, display)
                                  : "";
  if (!failure.empty()) outcome.problems.push_back("after the rollout, the command " + failure);
  const Exit exit = report(plan, outcome, arguments, display);
  return failure.empty() ? exit : Exit::needs_person;
}

}  // namespace confc::cli
