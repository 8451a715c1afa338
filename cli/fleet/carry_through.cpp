#include "cli/fleet/carry_through.h"

#include <ctime>
#include <utility>

#include "cli/fleet/local.h"
#include "rollout/observe/query.h"
#include "rollout/plan/rebase.h"

namespace confc::cli {
namespace {

Result<Survey> survey_again(rollout::Intent intent, const Arguments& arguments, Display& display) {
  auto survey = survey_intent(std::move(intent), arguments, display);
  if (!survey) return fail(survey.error());
  if (!*survey) return fail("after it, the fleet cannot be read");
  return std::move(**survey);
}

Result<Survey> merge_and_survey(const rollout::Plan& plan, const Arguments& arguments, Display& display) {
  const auto present = survey_again(plan.intent, arguments, display);
  if (!present) return fail(present.error());
  auto intent = rollout::rebased(plan, present->plan.old_files);
  if (!intent) return fail(intent.error());
  auto fresh = survey_again(std::move(*intent), arguments, display);
  if (!fresh) return fresh;
  if (const auto same = rollout::check_same_changes(plan, fresh->plan); !same) return fail(same.error());
  return fresh;
}

}  // namespace

rollout::Outcome carry_through(Survey& survey, const Arguments& arguments, Display& display) {
  const Interruptible interruptible;
  const auto execute = [&] {
    return rollout::execute(survey.plan, *survey.hosts, display, {who_am_i(), std::time(nullptr)});
  };
  // Standard output may be the JSON's alone.
  Console aside{display.console().in, display.console().err, display.console().err};
  Display planning(aside, false);
  rollout::Outcome outcome = execute();
  const bool overtaken = outcome.overtaken;
  while (outcome.overtaken) {
    display.start_over("Planning again, on top of that run.");
    auto fresh = merge_and_survey(survey.plan, arguments, planning);
    if (!fresh || fresh->plan.waves.empty()) {
      outcome.problems.push_back(fresh ? "it has made these changes too" : to_string(fresh.error()));
      break;
    }
    survey = std::move(*fresh);
    outcome = execute();
  }
  if (overtaken && outcome.on_new_files) {
    outcome.warnings.emplace_back(
        "the fleet also keeps the changes of the run that overtook this one. Add them to "
        "your files, or the next apply will undo them.");
  } else if (overtaken) {
    survey.hosts->ask(survey.plan.site.head, {rollout::delete_reservation(rollout::drain_reservation)},
                      survey.plan.barrier);
  }
  survey.hosts.reset();
  return outcome;
}

}  // namespace confc::cli
