#include "rollout/plan/plan.h"

#include <algorithm>

#include "compiler/lint/lint.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/mismatch.h"
#include "rollout/plan/roles.h"
#include "rollout/plan/steps.h"

namespace confc::rollout {
namespace {

// Prologs and the like: the files that are shipped without being part of the configuration.
std::vector<diff::Change> extra_file_changes(const Versions& versions, const Intent& intent) {
  std::vector<ManagedFile> before;
  std::vector<ManagedFile> after;
  for (const ManagedFile& file : intent.files) {
    if (std::ranges::count(versions.after.config->files, file.name, &ConfigFile::name) != 0) continue;
    after.push_back(file);
    if (const ManagedFile* old = find_file(versions.old_files, file.name)) before.push_back(*old);
  }
  return diff::compare_files(before, after, versions.after.release());
}

void find_changes(const Facts& facts, Plan& plan) {
  const Versions& versions = facts.versions;
  if (versions.before) plan.changes = diff::compare(*versions.before, versions.after);
  const std::vector<diff::Change> extra = extra_file_changes(versions, plan.intent);
  plan.changes.insert(plan.changes.end(), extra.begin(), extra.end());
  plan.needs = diff::most_needed(plan.changes);
}

void choose_method(const Facts& facts, Plan& plan) {
  const HostPlan& head = *std::ranges::find(plan.hosts, facts.site.head, &HostPlan::name);
  const bool in_doubt = !facts.versions.before || facts.versions.before_is_guess || head.unsettled ||
                        head.runs[slurmctld] != head.should_run[slurmctld];
  if (in_doubt || head.changes_files() || facts.versions.pending_on_disk) {
    // Slurm compares a hash of the files, comments included, so the daemons must read even a new comment.
    plan.needs = std::max(plan.needs, in_doubt ? diff::Needs::restart : diff::Needs::reconfigure);
    const std::string& strategy = plan.intent.options.fleet.strategy;
    const bool can_reconfigure = plan.needs == diff::Needs::reconfigure && facts.slurm;
    const bool wanted = strategy == "reconfigure" || strategy == "auto";
    plan.method = wanted && can_reconfigure ? Method::reconfigure : Method::stop_start;
  } else if (std::ranges::any_of(plan.hosts, [](const HostPlan& host) {
               return host.reached() && (host.changes_files() || host.unsettled || host.cache_is_stale);
             })) {
    plan.method = Method::catch_up;
  }
  // Going back to a slurm.conf that the controller never ran could do harm of its own.
  const bool runs_its_file = facts.slurm && facts.slurm->settings.value("HASH_VAL") == "Match";
  plan.reversible = !facts.versions.pending_on_disk || (runs_its_file && head.changes_files());
}

void find_harm(const Facts& facts, Plan& plan) {
  const Versions& versions = facts.versions;
  if (!versions.before || plan.method == Method::none || plan.method == Method::catch_up) return;
  plan.hazards = hazards_of(plan.changes, *versions.before, versions.after);
  if (!facts.slurm) return;
  plan.undo_hazards =
      hazards_of(diff::compare(versions.after, *versions.before), versions.after, *versions.before);
  add_live_hazards(plan.hazards, *facts.slurm, versions.after);
  if (versions.before_is_guess) add_guessed_hazards(plan.hazards, *facts.slurm, versions.after);
  for (const std::string& name : plan.hazards.removed_partitions) {
    const LivePartition* live = facts.slurm->partition(name);
    const bool closed = live == nullptr || live->state() == "INACTIVE" || live->state() == "DRAIN";
    if (!closed || !facts.unshared_partitions.contains(name)) plan.hazards.hidden_partitions.insert(name);
  }
  plan.at_risk = jobs_at_risk(plan.hazards, facts.slurm->jobs);
  if (plan.changes.empty()) return;
  std::set<std::string> doomed;
  for (const JobRisk& risk : plan.at_risk) doomed.insert(risk.job.id);
  plan.stranded = stranded_jobs(*versions.before, versions.after, *facts.slurm);
  std::erase_if(plan.stranded, [&](const JobRisk& risk) { return doomed.contains(risk.job.id); });
}

// A slurmd may stay stopped for SlurmdTimeout before its jobs are failed, and undoing takes as long as doing.
void set_deadlines(const Facts& facts, Plan& plan) {
  std::uint64_t timeout = plan.after.config->number("SlurmdTimeout");
  if (const auto& before = facts.versions.before; before && before->config->number("SlurmdTimeout") != 0) {
    timeout = std::min(timeout, before->config->number("SlurmdTimeout"));
  }
  const Seconds whole{timeout == 0 ? 300 : static_cast<Seconds::rep>(std::min<std::uint64_t>(timeout, 3600))};
  plan.barrier = std::clamp(whole / 4, Seconds{15}, Seconds{150});
  plan.patience = std::clamp(whole / 3, Seconds{30}, Seconds{300});
  if (plan.intent.options.timeout.count() > 0) plan.barrier = plan.patience = plan.intent.options.timeout;
}

}  // namespace

std::string_view to_string(Role role) {
  constexpr std::array<std::string_view, 6> names{"controller", "backup", "node",
                                                  "dynamic",    "sackd",  "login"};
  return names[static_cast<std::size_t>(role)];
}

std::string_view to_string(Step::Action action) {
  constexpr std::array<std::string_view, 15> names{
      "lock",         "drain",        "stage",        "hold",  "check-queue",      "stop",
      "switch",       "restore",      "commit",       "start", "await-controller", "reconfigure",
      "check-served", "check-health", "release-holds"};
  return names[static_cast<std::size_t>(action)];
}

std::string_view to_string(Method method) {
  constexpr std::array<std::string_view, 4> names{"none", "stop-start", "reconfigure", "catch-up"};
  return names[static_cast<std::size_t>(method)];
}

std::vector<std::string> Step::hosts() const {
  std::vector<std::string> names;
  for (const Task& task : tasks) {
    if (names.empty() || names.back() != task.host) names.push_back(task.host);
  }
  return names;
}

bool Plan::refused() const {
  return std::ranges::count(findings, Finding::Level::refusal, &Finding::level) != 0;
}

bool Plan::has_step(Step::Action action) const {
  return std::ranges::count(steps, action, &Step::action) != 0;
}

std::set<Task> Plan::stopped() const {
  std::set<Task> tasks;
  for (const Step& step : steps) {
    if (step.action == Step::Action::stop) tasks.insert(step.tasks.begin(), step.tasks.end());
  }
  return tasks;
}

std::vector<std::string> Plan::skipped_hosts() const {
  std::vector<std::string> names;
  for (const HostPlan& host : hosts) {
    if (host.presence == Presence::unreachable || host.presence == Presence::refused)
      names.push_back(host.name);
  }
  return names;
}

Plan make_plan(const Facts& facts, const Intent& intent) {
  Plan plan{.intent = intent,
            .site = facts.site,
            .after = facts.versions.after,
            .old_files = facts.versions.old_files};
  lint::Options lint_options = intent.lint;
  lint_options.release_assumed = lint_options.release_assumed && !facts.site.release;
  plan.diagnostics = lint::check(plan.after, lint_options);
  plan.hosts = plan_hosts(facts, intent);
  plan.drift = group_hosts(facts, facts.versions.on_disk);
  for (HostGroup& group : plan.drift) {
    // A node may well lack or have its own copy of a file that the rollout leaves alone.
    std::erase_if(group.files,
                  [&](const FileDrift& file) { return find_file(intent.files, file.name) == nullptr; });
  }
  std::erase_if(plan.drift, [](const HostGroup& group) { return group.files.empty(); });
  find_changes(facts, plan);
  choose_method(facts, plan);
  find_harm(facts, plan);
  set_deadlines(facts, plan);
  if (plan.method != Method::none) plan_steps(facts, plan);
  if (facts.slurm && facts.versions.before && !facts.versions.before_is_guess) {
    plan.old_mismatches = live_mismatches(*facts.versions.before, *facts.slurm);
  }
  run_guards(facts, plan);
  return plan;
}

}  // namespace confc::rollout
