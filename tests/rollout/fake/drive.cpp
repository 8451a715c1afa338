#include "tests/rollout/fake/drive.h"

#include <stdexcept>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/guards/guard.h"
#include "rollout/make_plan.h"
#include "rollout/observe/history.h"
#include "rollout/observe/versions.h"
#include "rollout/rehearse/rehearse.h"

namespace confc::test {
namespace {

using rollout::Action;

class SilentObserver : public rollout::Observer {
 public:
  explicit SilentObserver(const FakeFleet& fleet) : fleet_(fleet) {}
  void began(const Action& /*action*/, bool /*undoing*/) override {}
  void ended(const std::vector<std::string>& /*problems*/, remote::Milliseconds /*time*/) override {}
  void waiting(const std::string& /*what*/) override {}
  bool interrupted() override { return fleet_.interrupted; }

 private:
  const FakeFleet& fleet_;
};

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  return std::move(*result);
}

rollout::Site journal_site(FakeFleet& fleet) {
  return or_throw(rollout::contact(fleet, {{"ctl"}}, {.ask_slurm = false}));
}

std::vector<std::string> guards_at(const rollout::Plan& plan, rollout::GuardFinding::Level level) {
  std::vector<std::string> names;
  for (const rollout::GuardFinding& finding : plan.findings) {
    if (finding.level == level) names.push_back(finding.guard);
  }
  return names;
}

}  // namespace

std::string fleet_conf(const std::string& nodes, const std::string& more) {
  return fmt::format(
      "ClusterName=lab\nSlurmctldHost=ctl\nSlurmUser=slurm\nStateSaveLocation=/var/lib/"
      "slurm\nSelectType=select/cons_tres\n"
      "NodeName={0} CPUs=2 RealMemory=1000\nPartitionName=main Nodes={0} Default=YES\n{1}",
      nodes, more);
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

rollout::Intent intent_for(const std::string& conf, rollout::RunOptions options) {
  return {.files = {{"slurm.conf", conf}}, .release = Release::v22_05, .options = std::move(options)};
}

rollout::FleetFacts facts_for(FakeFleet& fleet, const rollout::Intent& intent) {
  const Cluster cluster = or_throw(rollout::load_installed(intent.files, "/etc/slurm", intent.release));
  rollout::FleetFacts facts = or_throw(rollout::gather_for_plan(
      fleet, intent, or_throw(rollout::contact(fleet, rollout::controllers_of(cluster), intent.options))));
  rollout::ask_for_guards(fleet, intent, facts);
  facts.rehearsal = rollout::rehearse(fleet, intent, facts);
  return facts;
}

rollout::Plan plan_for(FakeFleet& fleet, const rollout::Intent& intent) {
  return rollout::make_plan(facts_for(fleet, intent), intent);
}

rollout::Plan plan_for(FakeFleet& fleet, const std::string& conf, rollout::RunOptions options) {
  return plan_for(fleet, intent_for(conf, std::move(options)));
}

rollout::Outcome carry_out(FakeFleet& fleet, const rollout::Plan& plan) {
  if (plan.refused()) throw std::runtime_error("the plan was refused: " + findings_text(plan));
  rollout::Outcome outcome{.status = rollout::Run::Status::running};
  SilentObserver observer(fleet);
  try {
    if (plan.waves.empty()) return {.status = rollout::Run::Status::applied, .on_new_files = true};
    outcome = rollout::execute(plan, fleet, observer, {"alice@admin", 1'800'000'000});
  } catch (const Crash&) {
    outcome.problems = {"confc crashed"};
  }
  if (outcome.overtaken) fleet.slurm.holds.erase("confc_drain");
  fleet.hang_up();
  return outcome;
}

Result<rollout::Intent> intent_to_resume(FakeFleet& fleet) {
  return rollout::resume_intent(fleet, journal_site(fleet));
}

Result<rollout::Intent> intent_to_roll_back(FakeFleet& fleet, const std::string& id) {
  return rollout::rollback_intent(fleet, journal_site(fleet), id);
}

std::vector<std::string> refusals(const rollout::Plan& plan) {
  return guards_at(plan, rollout::GuardFinding::Level::refusal);
}

std::vector<std::string> warnings(const rollout::Plan& plan) {
  return guards_at(plan, rollout::GuardFinding::Level::warning);
}

std::string findings_text(const rollout::Plan& plan) {
  std::string text;
  for (const rollout::GuardFinding& finding : plan.findings) {
    text +=
        fmt::format("{}: {} {} {}\n", finding.guard, finding.message, finding.remedy, finding.override_flag);
  }
  for (const Diagnostic& diagnostic : plan.diagnostics) {
    if (diagnostic.severity == Severity::error) text += diagnostic.message + "\n";
  }
  return text;
}

std::vector<std::string> main_steps(const std::vector<rollout::Wave>& waves) {
  std::vector<std::string> lines;
  for (const Action* action : rollout::actions_of(waves)) {
    const std::string_view name = action->name();
    if (name != "stop" && name != "start" && name != "switch" && name != "reconfigure") continue;
    const std::string& unit = action->tasks.front().unit;
    lines.push_back(
        fmt::format("{}{}{} {}", name, unit.empty() ? "" : " ", unit, fold_host_set(action->hosts())));
  }
  return lines;
}

}  // namespace confc::test
