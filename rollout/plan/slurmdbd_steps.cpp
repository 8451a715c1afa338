#include "rollout/plan/slurmdbd_steps.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "compiler/diff/accounting.h"
#include "compiler/source/file_system.h"
#include "compiler/source/passwords.h"

namespace confc::rollout {
namespace {

void add_slurmdbd_writes(const SlurmdbdHost& host, const Config& after, FileWork& work) {
  const std::string_view user = after.slurmdbd.settings.text("SlurmUser");
  // slurmdbd.conf itself comes last, so that it is never there without its includes.
  for (const ManagedFile& file : host.wanted | std::views::reverse) {
    const ManagedFile* old = find_file(host.held, file.name);
    if (old != nullptr && old->bytes == file.bytes) continue;
    FileWrite write{.name = file.name,
                    .path = join_path(host.folder, file.name),
                    .old_sum = old != nullptr ? sha256(old->bytes) : "",
                    .new_sum = sha256(file.bytes),
                    .bytes = std::make_shared<std::string>(file.bytes)};
    // slurmdbd starts only on a file that is SlurmUser's alone.
    if (old == nullptr) write.mode = 0600;
    if (!user.empty()) write.owner = std::string(user) + ":";
    work.writes.push_back(std::move(write));
  }
}

SlurmdbdEdit journal_edit_of(const SlurmdbdHost& host) {
  SlurmdbdEdit edit{host.held, host.wanted};
  for (const ManagedFile& file : host.wanted) {
    const ManagedFile* old = find_file(host.held, file.name);
    edit.changes_password =
        edit.changes_password ||
        password_in(file.bytes, "StoragePass") !=
            password_in(old != nullptr ? std::string_view(old->bytes) : "", "StoragePass");
  }
  for (auto* files : {&edit.before, &edit.after}) {
    for (ManagedFile& file : *files) file.bytes = leave_passwords_on_host(file.bytes);
  }
  return edit;
}

// A daemon that somebody has stopped stays stopped. One that has failed may have done so for want of this
// file.
bool should_run_slurmdbd(const SlurmdbdHost& host, const HostPlan& plan) {
  return host.service.running || host.service.failed || plan.unsettled;
}

}  // namespace

void plan_slurmdbd(const FleetFacts& facts, Plan& plan) {
  const SlurmdbdFacts& found = facts.slurmdbd;
  for (const SlurmdbdHost& host : found.hosts) {
    const auto part = std::ranges::find(plan.hosts, host.name, &HostPlan::name);
    if (part == plan.hosts.end() || !host.problem.empty() || (!host.differs() && !part->unsettled)) continue;
    if (!part->reached()) {
      *part = {.name = host.name,
               .role = Role::slurmdbd,
               .files = {.folder = host.folder},
               .unsettled = part->unsettled};
    }
    part->kind = SIZE_MAX;  // like no other, so that no run goes on without it
    part->wave = 0;
    add_slurmdbd_writes(host, *found.after, part->files);
    if (host.service.running) plan.slurmdbd_stops.push_back({host.name, host.service.unit});
    if (should_run_slurmdbd(host, *part)) plan.slurmdbd_starts.push_back({host.name, host.service.unit});
    if (plan.method == Method::none) plan.method = Method::files_only;
    if (plan.slurmdbd || !host.differs()) continue;
    plan.slurmdbd = journal_edit_of(host);
    std::ranges::move(diff::compare_slurmdbd(found.before ? *found.before : Config{}, *found.after),
                      std::back_inserter(plan.changes));
  }
}

void add_slurmdbd_steps(const FleetFacts& facts, Plan& plan) {
  if (plan.slurmdbd_starts.empty()) return;
  const auto is_commit = [](const Step& step) { return step.action.is<Commit>(); };
  std::vector<Step>& steps = std::ranges::find_if(plan.waves, [&](const Wave& wave) {
                               return std::ranges::any_of(wave.steps, is_commit);
                             })->steps;
  const auto stop = [](const std::vector<Task>& tasks) {
    return Action{StopDaemons{}, "stop slurmdbd", tasks, Turn::stop_slurmdbd};
  };
  const auto start = [&](const std::vector<Task>& tasks, const Config* config, const Cluster& cluster) {
    const AwaitSlurmdbd await{
        .asks = facts.site.asked_slurm && cluster.plugins.slurmdbd,
        .log_file = std::string(config != nullptr ? config->slurmdbd.settings.text("LogFile") : "")};
    return Step{.action = {StartDaemons{}, "start slurmdbd", tasks, Turn::start_slurmdbd},
                .checks = {{await, "wait for slurmdbd", tasks, Turn::await_slurmdbd}},
                .inverse = {stop(tasks)}};
  };

  const auto committing = std::ranges::find_if(steps, is_commit);
  Step stopping{.action = stop(plan.slurmdbd_stops), .inverse = committing->inverse};
  Step starting = start(plan.slurmdbd_starts, facts.slurmdbd.after.get(), plan.after);
  // Whatever was checked after the commit is checked with slurmdbd back.
  std::ranges::move(std::exchange(committing->checks, {}), std::back_inserter(starting.checks));
  steps.insert(committing + 1, std::move(starting));
  if (plan.slurmdbd_stops.empty()) return;
  const Step back = start(plan.slurmdbd_stops, facts.slurmdbd.before.get(),
                          facts.versions.before ? *facts.versions.before : plan.after);
  stopping.inverse.insert(stopping.inverse.end(), {back.action, back.checks.front()});
  const auto switching = std::ranges::find_if(
      steps, [&](const Step& step) { return step.action.is<SwitchFiles>() || is_commit(step); });
  steps.insert(switching, std::move(stopping));
}

}  // namespace confc::rollout
