#include "cli/fleet/plan_view.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/fleet/accounts_view.h"
#include "cli/fleet/display.h"
#include "cli/fleet/rehearsal_view.h"
#include "cli/live/effect_view.h"
#include "cli/render/changes.h"
#include "cli/render/diagnostics.h"
#include "cli/render/style.h"
#include "cli/render/table.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using rollout::GuardFinding;
using rollout::HostPlan;
using rollout::Method;
using rollout::Plan;

constexpr std::size_t max_listed_jobs = 200;

void heading(const Console& console, std::string_view text) {
  console.out << '\n' << styled(console, Style::bold, text) << '\n';
}

remote::Tally host_parts(const Plan& plan) {
  remote::Tally parts;
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached()) continue;
    std::vector<std::string> files;
    for (const rollout::FileWrite& write : host.files.writes) files.push_back(write.name);
    std::string part = files.empty() ? "has the files" : "gets " + join(files, ", ");
    if (host.served) part = "configless, served by the controller" + (files.empty() ? "" : "; " + part);
    if (!host.files.removals.empty()) part += "; loses " + join(host.files.removals, ", ");
    if (!host.files.stray_backups.empty()) part += "; old backups that a pattern matches move to .backups";
    if (!host.left_behind.empty()) part += "; an earlier run left it behind";
    if (host.unsettled && host.left_behind.empty()) part += "; in a run that has not finished";
    parts.add(host.name, fmt::format("{}, {}", to_string(host.role), part));
  }
  return parts;
}

void print_jobs(const Console& console, std::string_view title, const std::vector<rollout::JobRisk>& risks) {
  if (risks.empty()) return;
  heading(console, title);
  std::vector<std::vector<std::string>> rows{{"  JOBID", "USER", "NAME", "STATE", "WHY"}};
  for (const auto& [job, why, can_drain] : std::span(risks).first(std::min(risks.size(), max_listed_jobs))) {
    rows.push_back({"  " + job.shown_id, job.user, job.name, job.state_name, why});
  }
  print_table(console.out, rows);
  if (risks.size() > max_listed_jobs) {
    console.out << fmt::format("  and {} more, which --format json lists\n", risks.size() - max_listed_jobs);
  }
}

void print_steps(const Console& console, const Plan& plan) {
  // The steps of a refused plan would bury the reason, and may rest on hosts that could not be read.
  if (plan.waves.empty() || plan.refused()) return;
  heading(console, fmt::format("Steps ({})", to_string(plan.method)));
  const spec::Fleet& fleet = plan.intent.options.fleet;
  int number = 0;
  const auto line = [&](const std::string& text) {
    console.out << fmt::format("{:4}. {}\n", ++number, printable(text));
  };
  for (const std::string& command : fleet.before) line("run on this machine: " + without_secrets(command));
  for (const rollout::Action* step : rollout::actions_of(plan.waves)) line(step_line(*step));
  for (const std::string& command : fleet.after) line("run on this machine: " + without_secrets(command));
  if (plan.method == Method::stop_start && plan.needs == diff::Needs::reconfigure && plan.site.asked_slurm) {
    console.out << "  A reconfigure would do for this change: --strategy auto restarts less.\n";
  }
}

void print_findings(const Console& console, const Plan& plan) {
  if (!plan.skipped_guards.empty()) {
    console.out << "\nGuards skipped by --no-health-check: " << join(plan.skipped_guards, ", ") << '\n';
  }
  for (const GuardFinding& finding : plan.findings) {
    const bool refusal = finding.level == GuardFinding::Level::refusal;
    const std::string label = fmt::format("{} [{}]:", finding_label(finding), finding.guard);
    console.out << '\n'
                << styled(console, refusal ? Style::red : Style::yellow, label)
                << flowed(console, finding.message, "  ", label.size()).substr(1);
    if (finding.level != GuardFinding::Level::overridden)
      console.out << flowed(console, finding.remedy, "  ");
    if (refusal && !finding.override_flag.empty())
      console.out << "  To go ahead anyway: " << finding.override_flag << '\n';
  }
}

std::vector<std::string> shown_commands(std::vector<std::string> commands) {
  for (std::string& command : commands) command = without_secrets(command);
  return commands;
}

Json jobs_json(const std::vector<rollout::JobRisk>& risks) {
  Json jobs = Json::array();
  for (const auto& [job, why, can_drain] : risks) {
    jobs.push_back({{"id", job.shown_id},
                    {"user", job.user},
                    {"name", job.name},
                    {"state", job.state_name},
                    {"why", why}});
  }
  return jobs;
}

Json hosts_json(const Plan& plan) {
  std::map<std::string, std::pair<Json, std::vector<std::string>>> alike;
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached()) continue;
    Json files = Json::array();
    for (const rollout::FileWrite& write : host.files.writes) files.push_back(write.name);
    Json part{{"hosts", ""},     {"role", to_string(host.role)},   {"configless", host.served},
              {"writes", files}, {"removes", host.files.removals}, {"left_alone", host.files.left_alone}};
    auto& [shared, names] = alike[part.dump(-1, ' ', false, Json::error_handler_t::replace)];
    shared = std::move(part);
    names.push_back(host.name);
  }
  Json list = Json::array();
  for (auto& [key, group] : alike) {
    group.first["hosts"] = fold_host_set(group.second);
    list.push_back(std::move(group.first));
  }
  return list;
}

Json waves_json(const Plan& plan) {
  std::vector<std::vector<std::string>> waves(plan.waves.empty() ? 0 : plan.last_wave + 1);
  for (const HostPlan& host : plan.hosts) {
    if (!waves.empty() && host.is_changed()) waves[host.wave].push_back(host.name);
  }
  Json list = Json::array();
  for (const std::vector<std::string>& hosts : waves) list.push_back(fold_host_set(hosts));
  return list;
}

}  // namespace

std::string finding_label(const GuardFinding& finding) {
  return finding.level == GuardFinding::Level::refusal   ? "refused"
         : finding.level == GuardFinding::Level::warning ? "warning"
                                                         : "allowed by " + finding.override_flag;
}

std::string_view jobs_at_risk_title(const Plan& plan) {
  return plan.intent.options.drain ? "Jobs to wait for" : "Jobs that the change would end";
}

remote::Tally absent_hosts(const Plan& plan) {
  remote::Tally absent;
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached()) absent.add(host.name, host.absence);
  }
  return absent;
}

Json tally_json(const remote::Tally& tally) {
  Json list = Json::array();
  for (const auto& [why, hosts] : tally.hosts)
    list.push_back({{"hosts", fold_host_set(hosts)}, {"why", why}});
  return list;
}

void print_drift(const Console& console, const rollout::HostGroup& group, std::string_view prefix) {
  for (const rollout::FileDrift& file : group.files) {
    console.out << indented(fmt::format("{}{} {}", prefix, file.name, file.what), "  ")
                << indented(file.patch, "    ");
  }
  for (const diff::Change& change : group.changes)
    console.out << indented("in effect: " + diff::describe(change), "    ");
}

Json groups_json(std::span<const rollout::HostGroup> groups) {
  Json list = Json::array();
  for (const rollout::HostGroup& group : groups) {
    Json files = Json::array();
    for (const rollout::FileDrift& file : group.files) {
      files.push_back({{"name", file.name}, {"problem", file.what}, {"diff", file.patch}});
    }
    list.push_back({{"hosts", fold_host_set(group.hosts)},
                    {"configless", group.served},
                    {"files", std::move(files)},
                    {"changes", changes_json(group.changes)}});
  }
  return list;
}

void print_plan(const Console& console, const Plan& plan) {
  std::vector<Diagnostic> diagnostics = plan.diagnostics;
  std::erase_if(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::note; });
  if (!diagnostics.empty()) print_diagnostics(console, diagnostics);
  console.out << printable(fmt::format(
                     "Cluster {}, Slurm {}{}, controller {}, files in {}",
                     plan.after.config->value("ClusterName"), to_string(plan.after.release()),
                     plan.site.release ? "" : " (not asked)", plan.site.head, plan.site.config_dir))
              << '\n';
  console.out << "Plan for " << printable(plan.intent.source) << '\n';
  if (!plan.changes.empty()) {
    heading(console, "Changes");
    print_changes(console, plan.changes);
  }
  heading(console, "Hosts");
  for (const std::string& line : host_parts(plan).lines()) console.out << flowed(console, line, "  ");
  for (const auto& [why, hosts] : absent_hosts(plan).hosts) {
    console.out << indented(fmt::format("{}: skipped, {}", fold_host_set(hosts), why), "  ");
  }
  if (plan.only_controllers)
    console.out << "  The other hosts are not needed for this change, and were not read.\n";
  const std::vector<std::string> left_alone = left_alone_lines(plan.accounts);
  if (!left_alone.empty()) heading(console, "Left alone");
  for (const std::string& line : left_alone) console.out << flowed(console, line, "  ");
  if (!plan.drift.empty()) heading(console, "Drift from " + printable(plan.site.head));
  for (const rollout::HostGroup& group : plan.drift)
    print_drift(console, group, fold_host_set(group.hosts) + ": ");
  if (const auto lines = rehearsal_lines(plan.rehearsal); !lines.empty()) {
    heading(console, "Rehearsal");
    for (const std::string& line : lines) console.out << flowed(console, line, "  ");
  }
  print_jobs(console, jobs_at_risk_title(plan), plan.at_risk);
  if (plan.last_end) console.out << flowed(console, plan.last_end->describe(), "  ");
  print_jobs(console, stranded_jobs_title, plan.stranded);
  print_jobs(console, held_jobs_title, plan.held);
  if (plan.queue) {
    heading(console, "Queue");
    print_queue_forecast(console.out, plan.queue);
  }
  print_steps(console, plan);
  print_findings(console, plan);
  console.out << '\n';
}

Json plan_json(const Plan& plan) {
  Json steps = Json::array();
  for (const rollout::Action* step : rollout::actions_of(plan.waves)) {
    steps.push_back(
        {{"action", step->name()}, {"description", step->label}, {"hosts", fold_host_set(step->hosts())}});
  }
  Json findings = Json::array();
  for (const GuardFinding& finding : plan.findings) {
    constexpr std::array<std::string_view, 3> levels{"refusal", "overridden", "warning"};
    findings.push_back({{"guard", finding.guard},
                        {"level", levels[static_cast<std::size_t>(finding.level)]},
                        {"message", finding.message},
                        {"remedy", finding.remedy},
                        {"override", finding.override_flag.empty() ? Json() : Json(finding.override_flag)}});
  }
  return {{"cluster", plan.after.config->value("ClusterName")},
          {"slurm_version", to_string(plan.after.release())},
          {"controller", plan.site.head},
          {"config_dir", plan.site.config_dir},
          {"source", plan.intent.source},
          {"method", to_string(plan.method)},
          {"needs", diff::to_string(plan.needs)},
          {"diagnostics", diagnostics_json(plan.diagnostics)},
          {"changes", changes_json(plan.changes)},
          {"hosts", hosts_json(plan)},
          {"skipped", tally_json(absent_hosts(plan))},
          {"drift", groups_json(plan.drift)},
          {"rehearsal", rehearsal_json(plan.rehearsal)},
          {"jobs_at_risk", jobs_json(plan.at_risk)},
          {"drain_seconds",
           plan.last_end && plan.last_end->within ? Json(plan.last_end->within->count()) : Json()},
          {"jobs_stranded", jobs_json(plan.stranded)},
          {"waves", waves_json(plan)},
          {"max_failed", plan.max_failed},
          {"jobs_held", jobs_json(plan.held)},
          {"queue", queue_forecast_json(plan.queue)},
          {"accounts_left_alone", left_alone_json(plan.accounts)},
          {"before", shown_commands(plan.intent.options.fleet.before)},
          {"steps", std::move(steps)},
          {"after", shown_commands(plan.intent.options.fleet.after)},
          {"findings", std::move(findings)},
          {"skipped_guards", plan.skipped_guards}};
}

}  // namespace confc::cli
