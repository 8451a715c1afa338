#include <utility>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/fleet/earlier.h"
#include "cli/fleet/options.h"
#include "cli/fleet/roll_out.h"
#include "cli/input.h"
#include "compiler/source/encoding.h"
#include "rollout/observe/history.h"
#include "rollout/plan/saved.h"

namespace confc::cli {
namespace {

Result<Exit> apply_saved(const std::string& path, const std::string& text, const Arguments& arguments,
                         Display& display) {
  const auto saved = rollout::decode_plan(text);
  if (!saved) return fail({.cause = saved.error().cause, .file = path, .remedy = saved.error().remedy});
  auto survey = survey_intent(saved->intent, arguments, display);
  if (survey && *survey) {
    const std::string stale =
        rollout::staleness(*saved, rollout::save_plan((*survey)->facts, (*survey)->plan));
    if (!stale.empty() && (*survey)->plan.intent.options.nodes != saved->intent.options.nodes) {
      return report_refusal(display, {.cause = "this plan was made with other --nodes, or is stale: " + stale,
                                      .file = path,
                                      .remedy = "Leave --nodes out, or give it to confc plan."});
    }
    if (!stale.empty()) {
      return report_refusal(
          display,
          {.cause = "this plan is stale: " + stale, .file = path, .remedy = "Run confc plan again."});
    }
  }
  return roll_out(std::move(survey), arguments, display);
}

Result<Exit> resume_last_run(const Arguments& arguments, Display& display) {
  auto visit = visit_journal(arguments.find("CONFIG"), arguments, display);
  if (!visit) return fail(visit.error());
  if (const auto& last = visit->site.last_run;
      last && last->unsettled.empty() && last->skipped.empty() && last->accounts_in_doubt.empty()) {
    const std::string state = fmt::format("the last run, {}, ended as {}", last->id, to_string(last->status));
    if (last->status != rollout::Run::Status::applied) {
      return report_refusal(display,
                            {.cause = "nothing to resume: " + state, .remedy = "Run confc apply CONFIG."});
    }
    display.text() << "Nothing to resume: " << state << ".\n";
    if (display.json()) print_json(display.console().out, {{"result", "up-to-date"}});
    return Exit::ok;
  }
  auto intent = rollout::resume_intent(*visit->hosts, visit->site);
  return roll_out_earlier(std::move(*visit), std::move(intent), arguments, display);
}

Result<Exit> run_apply(const Arguments& arguments, Console& console) {
  Display display(console, arguments.value("--format") == "json");
  if (arguments.has("--resume")) return resume_last_run(arguments, display);
  if (!arguments.has("CONFIG")) return fail("apply needs a CONFIG, a saved plan, or --resume");
  if (arguments.has("--controller"))
    return fail("--controller goes with --resume: a CONFIG names its own controller");
  const std::string path = arguments.value("CONFIG");
  if (const auto text = read_text(disk(), path); text && rollout::looks_like_plan(*text)) {
    return apply_saved(path, *text, arguments, display);
  }
  return roll_out(survey_config(path, arguments, display), arguments, display);
}

}  // namespace

extern const Command apply_command{
    .name = "apply",
    .summary = "Roll a configuration out to the fleet",
    .description =
        "Makes the plan that confc plan would, shows it and asks. It then backs up, stages and verifies "
        "the files on every host, stops slurmctld and every slurmd, switches the files, starts slurmctld "
        "and every slurmd, and asks Slurm whether the nodes and the jobs are back. When a step fails, or "
        "on Ctrl-C, it rolls back.\n\n"
        "The exit status is 0 when the fleet is on the new files, 1 when the rollout was refused or "
        "rolled back, and 3 when some hosts are in doubt. --resume or confc rollback then mends them.",
    .example =
        "confc apply slurm.conf\nconfc apply cluster.yaml --nodes 'gpu[01-08]' --user deploy --sudo --yes\n"
        "confc apply --resume --controller head",
    .operands =
        [] {
          return std::vector<Operand>{
              {"CONFIG", "A slurm.conf, a folder that holds one, a spec, or a saved plan", false}};
        },
    .options =
        [] {
          return with_input_options(with_running_options(
              {{"--resume", "", "Finish the last run, with the files in the journal"},
               {"--controller", "HOST",
                "With --resume, the host that has the journal. Default: that of CONFIG"}}));
        },
    .run = run_apply,
};

}  // namespace confc::cli
