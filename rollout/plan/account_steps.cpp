#include "rollout/plan/account_steps.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/diff/accounting.h"
#include "compiler/source/text.h"
#include "rollout/accounts/default_qos.h"
#include "rollout/plan/account_harm.h"

namespace confc::rollout {
namespace {

void drop_unknown_tres(AttributeValues& values, const std::set<std::string>& known) {
  for (const auto& [attribute, value] : AttributeValues(values)) {
    accounting::TresAmounts amounts = values.tres(attribute);
    if (std::erase_if(amounts, [&](const auto& amount) { return !known.contains(amount.name); }) != 0)
      values.set(attribute, std::move(amounts));
  }
}

bool needs_new_files(const accounting::Reservation& reservation, const FleetFacts& facts, const Plan& plan) {
  if (!plan.reloads_controller()) return false;
  if (!facts.slurm || waits_for_cluster(facts, plan)) return true;
  const AttributeValues& values = reservation.values;
  const auto changes = [&](auto matches) { return std::ranges::any_of(plan.changes, matches); };
  const std::string_view nodes = values.text(Attribute::nodes);
  const auto is_new = [&](const std::string& node) { return facts.slurm->node(node) == nullptr; };
  const bool chosen_by_slurm = nodes.empty() || iequals(nodes, "ALL") || values.has(Attribute::features);
  if (chosen_by_slurm ? changes([](const diff::Change& change) {
        return change.area == diff::Change::Area::node || change.subject == "Nodes";
      })
                      : std::ranges::any_of(names_in(nodes), is_new))
    return true;
  NameList partitions = values.names(Attribute::allowed_partitions);
  if (values.has(Attribute::partition)) partitions.emplace_back(values.text(Attribute::partition));
  if (std::ranges::any_of(partitions,
                          [&](const std::string& name) { return facts.slurm->partition(name) == nullptr; }))
    return true;
  const bool counts = values.has(Attribute::licenses) || values.has(Attribute::tres) ||
                      values.has(Attribute::tres_per_node) || values.has(Attribute::burst_buffer);
  return counts && changes([](const diff::Change& change) {
           return change.subject == "Licenses" || change.subject == "AccountingStorageTRES" ||
                  change.subject == "BurstBufferType" || change.area == diff::Change::Area::gres;
         });
}

// The states that a run passes through, each within the scope of the edit.
struct AccountsStages {
  AccountsState first;   // all that the old files allow
  AccountsState second;  // with the limits that need the new ones
};

AccountsStages stages_of(const FleetFacts& facts, const Plan& plan) {
  const AccountsFacts& accounts = facts.accounts;
  AccountsState state{before_removals(accounts.now.accounting, accounts.goal.accounting),
                      accounts.goal.reservations};
  AccountsScope later;
  for (const accounting::Reservation& each : accounts.edit.after.reservations.all) {
    if (needs_new_files(each, facts, plan)) later.reservations.insert(each.name);
  }
  AccountsStages stages{.second =
                            within(overlaid(std::move(state), later, accounts.now), accounts.edit.scope)};
  stages.first = stages.second;
  Accounting& first = stages.first.accounting;
  if (waits_for_cluster(facts, plan)) first = {.cluster = first.cluster, .qos = first.qos};
  for (accounting::Qos& qos : first.qos) drop_unknown_tres(qos.values, accounts.tres);
  for (Association& association : first.associations) drop_unknown_tres(association.values, accounts.tres);
  return stages;
}

class AccountStepMaker {
 public:
  AccountStepMaker(const FleetFacts& facts, const Plan& plan) : facts_(facts), plan_(plan) {}

  // Undone, unlike the later ones.
  Step first(AccountsState goal, std::string label) const {
    Step step{.action = set(std::move(goal), std::move(label), true),
              .inverse = {set(plan_.accounts.edit->before, "put back the " + subject(), true)}};
    std::get<SetAccounts>(step.action.operation).is_first = true;
    std::get<SetAccounts>(step.inverse.front().operation).cancels.clear();
    return step;
  }

  Action set(AccountsState goal, std::string label, bool on_old_files) const {
    SetAccounts operation{.query = facts_.accounts.query,
                          .edit = plan_.accounts.edit,
                          .goal = std::make_shared<AccountsState>(std::move(goal)),
                          .may_delete_in_use = plan_.allows(allow_deleting_in_use)};
    if (!on_old_files) operation.query.slurm_conf.clear();
    for (const JobRisk& risk : plan_.accounts.cancelled) operation.cancels.insert(risk.job.id);
    return {std::move(operation), std::move(label), {{facts_.site.head}}, Turn::restore_accounts};
  }

  std::string subject() const {
    const AccountsScope& scope = plan_.accounts.edit->scope;
    return scope.reservations.empty() ? "accounts"
           : scope.in_database()      ? "accounts and reservations"
                                      : "reservations";
  }

 private:
  const FleetFacts& facts_;
  const Plan& plan_;
};

Wave accounts_only_wave(const FleetFacts& facts, const Plan& plan) {
  std::vector<Task> controllers;
  for (const HostPlan& host : plan.hosts) {
    if (host.reached() && host.is_controller()) controllers.push_back({host.name});
  }
  Wave wave{.steps = {{{TakeLock{.last_runs = facts.site.last_ids}, "take the lock and open the journal",
                        controllers}}}};
  if (!plan.accounts.edit) return wave;
  const AccountStepMaker maker(facts, plan);
  wave.steps.push_back(
      maker.first(plan.accounts.edit->after, "change the " + maker.subject() + ", and read them back"));
  return wave;
}

bool same_state(const AccountsState& one, const AccountsState& other) {
  return one.accounting == other.accounting && one.reservations == other.reservations;
}

}  // namespace

bool waits_for_cluster(const FleetFacts& facts, const Plan& plan) {
  const AccountsFacts& accounts = facts.accounts;
  return accounts.now.accounting.associations.empty() && !accounts.goal.accounting.associations.empty() &&
         plan.reloads_controller() && plan.after.release() >= Release::v25_05;
}

void plan_accounts(const FleetFacts& facts, Plan& plan) {
  const AccountsFacts& accounts = facts.accounts;
  plan.accounts = {.takes_charge = !plan.intent.accounts.empty() && accounts.problem.empty(),
                   .undeclared = accounts.undeclared,
                   .kept = accounts.kept};
  if (!accounts.edit.scope.empty()) {
    plan.accounts.edit = std::make_shared<AccountsEdit>(accounts.edit);
    // The run moves or deletes these before the new files could harm them.
    for (const std::string& name : accounts.edit.scope.reservations) {
      const accounting::Reservation* goal = accounts.goal.reservations.find(name);
      if (goal == nullptr || !needs_new_files(*goal, facts, plan))
        plan.hazards.spared_reservations.insert(name);
    }
    find_account_harm(facts, plan);
    std::ranges::move(
        diff::compare_accounting(accounts.now.accounting, accounts.goal.accounting, &plan.after),
        std::back_inserter(plan.changes));
    std::ranges::move(
        diff::compare_reservations(accounts.edit.before.reservations, accounts.edit.after.reservations),
        std::back_inserter(plan.changes));
  }
  const std::optional<Run>& last = facts.site.last_run;
  const bool settles = plan.accounts.takes_charge && last && !last->accounts_in_doubt.empty();
  if (plan.method != Method::none || (!plan.accounts.edit && !settles)) return;
  plan.method = Method::accounts_only;
  for (HostPlan& host : plan.hosts) host.excused = !host.reached() && host.name != facts.site.active;
}

void add_account_steps(const FleetFacts& facts, Plan& plan) {
  if (plan.method == Method::accounts_only) plan.waves = {accounts_only_wave(facts, plan)};
  if (plan.method == Method::accounts_only || !plan.accounts.edit) return;
  const AccountsEdit& edit = *plan.accounts.edit;
  const AccountStepMaker maker(facts, plan);
  AccountsStages stages = stages_of(facts, plan);

  // It stays even with nothing to do, to check that the plan still holds.
  std::vector<Step>& steps = plan.waves.front().steps;
  const auto staging =
      std::ranges::find_if(steps, [](const Step& step) { return step.action.is<StageFiles>(); });
  Step first = maker.first(stages.first, same_state(stages.first, edit.before)
                                             ? "read the " + maker.subject() + " again"
                                             : "change the " + maker.subject() + ", and read them back");
  // The queue is read last.
  first.checks = std::exchange(staging->checks, {});
  steps.insert(staging + 1, std::move(first));

  if (!plan.waves.back().final) plan.waves.push_back({.final = true});
  std::vector<Step>& last = plan.waves.back().steps;
  if (!same_state(stages.first, stages.second))
    last.insert(last.begin(),
                Step{maker.set(stages.second, "add the accounts and limits that need the new files", false)});
  // After the reopening, since Slurm would choose no node for a reservation while all are held.
  if (!same_state(stages.second, edit.after))
    last.push_back({maker.set(edit.after, "finish the " + maker.subject() + ", with the removals", false)});
}

}  // namespace confc::rollout
