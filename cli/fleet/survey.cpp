#include "cli/fleet/survey.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include "cli/disk.h"
#include "cli/fleet/local.h"
#include "cli/fleet/options.h"
#include "cli/git/operands.h"
#include "cli/input.h"
#include "cli/render/diagnostics.h"
#include "compiler/accounting/read.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "remote/hosts/shell_hosts.h"
#include "rollout/guards/guard.h"
#include "rollout/make_plan.h"
#include "rollout/needs/needs.h"
#include "rollout/observe/roster.h"
#include "rollout/observe/shell.h"
#include "rollout/observe/versions.h"
#include "rollout/plan/saved.h"
#include "rollout/rehearse/rehearse.h"

namespace confc::cli {
namespace {

std::size_t hosts_to_expect(const Cluster& cluster, const rollout::RunOptions& options) {
  const auto count = [](const std::string& list) { return list.empty() ? 0 : count_hosts(list).value_or(0); };
  const auto fixed =
      std::ranges::count_if(cluster.nodes, [](const Node& node) { return node.state != NodeState::cloud; });
  return cluster.controllers.size() + count(options.fleet.extra_hosts) +
         (options.nodes.empty() ? static_cast<std::size_t>(fixed) : count(options.nodes));
}

// A spec has no settings of slurmdbd, so the file beside it counts.
std::vector<ManagedFile> slurmdbd_files_of(const Input& input) {
  const Config& config = *input.cluster.config;
  if (!input.spec) return rollout::slurmdbd_files(config);
  const auto beside =
      load_config(disk(), join_path(config.folder, rollout::slurmdbd_conf), input.load_options);
  return beside ? rollout::slurmdbd_files(*beside) : std::vector<ManagedFile>{};
}

rollout::AccountsIntent accounts_intent_of(const Config& config) {
  rollout::AccountsIntent intent;
  if (config.accounts_file) intent.accounts = config.accounts_file->source.bytes();
  if (config.reservations_file) intent.reservations = config.reservations_file->source.bytes();
  return intent;
}

rollout::Intent intent_of(const Input& input, const std::string& path, rollout::RunOptions options) {
  return {.source = revision_of(path) != nullptr ? path : join_path(disk().real_path("."), path),
          .files = input.files.all(),
          .own_patterns = input.files.own_patterns,
          .release = input.cluster.release(),
          .lint = input.project.lint,
          .options = std::move(options),
          .provenance = git_state_of(path),
          .accounts = accounts_intent_of(*input.cluster.config),
          .slurmdbd = {slurmdbd_files_of(input)}};
}

Surveyed refused(Display& display, const Error& error) {
  report_refusal(display, error);
  return std::nullopt;
}

rollout::QueueForecast forecast_for(remote::Hosts& hosts, const rollout::FleetFacts& facts) {
  const rollout::AccountsEdit& edit = facts.accounts.edit;
  if (edit.scope.empty()) return rollout::forecast_queue(hosts, facts);
  const auto after =
      std::make_shared<const rollout::AccountsState>(overlaid(facts.accounts.now, edit.scope, edit.after));
  return rollout::forecast_queue(hosts, facts,
                                 {after, edit.scope.in_database() ? &after->accounting : nullptr},
                                 {after, edit.scope.reservations.empty() ? nullptr : &after->reservations});
}

Surveyed finish_survey(std::unique_ptr<remote::Hosts> hosts, const rollout::Intent& intent,
                       const rollout::Site& site, Depth depth, Display& display) {
  display.doing("read the fleet");
  auto facts = depth == Depth::files ? rollout::gather(*hosts, intent, site)
                                     : rollout::gather_for_plan(*hosts, intent, site);
  if (facts && depth == Depth::files) rollout::ask_for_needs(*hosts, intent, *facts);
  if (facts && depth == Depth::guards) {
    rollout::ask_for_guards(*hosts, intent, *facts);
    display.doing("rehearse");
    facts->rehearsal = rollout::rehearse(*hosts, intent, *facts);
  }
  display.settle();
  if (!facts) return refused(display, facts.error());
  rollout::Plan plan = rollout::make_plan(*facts, intent);
  if (depth == Depth::guards && !plan.waves.empty()) {
    display.doing("forecast the queue");
    plan.queue = forecast_for(*hosts, *facts);
    display.settle();
  }
  return Survey{std::move(hosts), std::move(*facts), std::move(plan)};
}

// Without a controller there is no fleet to ask, and lint says best what is wrong.
Surveyed without_controller(const Input& input, const std::string& path, Display& display) {
  const Section& slurm = input.cluster.config->slurm;
  if (!slurm.root)
    return fail({.cause = "this folder holds no slurm.conf", .file = input.cluster.config->folder});
  if (rollout::looks_like_plan(disk().read(path).value_or(""))) {
    return fail({.cause = "this is a saved plan", .file = path, .remedy = "confc apply --dry-run shows it."});
  }
  if (slurm.settings.all.empty() && slurm.records.empty())
    return fail({.cause = "it holds no settings", .file = path});
  if (!display.json()) print_diagnostics(display.console(), lint_input(input));
  return refused(display, {.cause = "it names no controller", .file = path, .remedy = "Set SlurmctldHost."});
}

// The plan lints the files as they will be installed. Findings should point into the user's own.
void relocate_findings(rollout::Plan& plan, const Input& input) {
  const std::vector<ConfigFile>& own = input.cluster.config->files;
  const Origin in_own_files = [&](Location at) {
    if (is_accounting_file_name(file_name_of(at.file))) {
      at.file = join_path(input.cluster.config->folder, file_name_of(at.file));
      return input.origin ? input.origin(at) : at;
    }
    const auto file =
        std::ranges::find(own, at.file, [&](const ConfigFile& each) { return plan.site.path(each.name); });
    at.file = file == own.end() ? plan.site.head + ":" + at.file : file->source.path();
    return file != own.end() && input.origin ? input.origin(at) : at;
  };
  for (Diagnostic& diagnostic : plan.diagnostics) relocate(diagnostic, in_own_files);
}

}  // namespace

Result<std::unique_ptr<remote::Hosts>> open_hosts(const Arguments& arguments, const spec::Fleet& fleet,
                                                  std::size_t count, Display& display) {
  const auto ssh = ssh_options(arguments, fleet);
  if (!ssh) return fail(ssh.error());
  auto transport = remote::make_ssh_transport(*ssh, count);
  if (!transport) return fail(transport.error());
  return remote::make_shell_hosts(
      std::move(*transport),
      {.sudo = fleet.sudo.value_or(false),
       .journal_dir =
           fleet.journal_dir.empty() ? std::string(rollout::default_journal_dir) : fleet.journal_dir,
       .path = fleet.slurm_path,
       .additions = rollout::slurm_shell_functions(),
       .on_progress = [&display](std::size_t done, std::size_t total) { display.counted(done, total); },
       .on_notice = [&display](const std::string& host,
                               const std::string& text) { display.notice(host, text); }});
}

Result<rollout::Site> call_on(remote::Hosts& hosts, const std::vector<remote::Endpoint>& controllers,
                              const rollout::RunOptions& options, Display& display) {
  display.doing("reach the controller");
  auto site = rollout::contact(hosts, controllers, options);
  display.settle();
  return site;
}

Exit report_refusal(Display& display, const Error& error) {
  display.settle();
  display.console().err << "confc: " << to_string(error) << "\nNothing was changed.\n";
  if (display.json()) print_json(display.console().out, {{"result", "refused"}, {"error", to_string(error)}});
  return Exit::no;
}

Surveyed survey_config(const std::string& path, const Arguments& arguments, Display& display, Depth depth) {
  auto input = read_input(path, arguments);
  if (!input) return fail(input.error());
  const auto options = fleet_options(arguments, {.fleet = input->project.fleet});
  if (!options) return fail(options.error());
  if (input->cluster.controllers.empty()) return without_controller(*input, path, display);
  auto hosts = open_hosts(arguments, options->fleet, hosts_to_expect(input->cluster, *options), display);
  if (!hosts) return fail(hosts.error());
  // With accounts as code, the change may need no node at all.
  if (depth == Depth::files || (!input->cluster.accounting && !input->cluster.reservations))
    rollout::connect_ahead(**hosts, input->cluster, *options);
  auto site = call_on(**hosts, rollout::controllers_of(input->cluster), *options, display);
  if (!site) return refused(display, site.error());

  // A spec compiles differently for each release, and an include's name depends on the folder.
  if (site->release.value_or(input->cluster.release()) != input->cluster.release() ||
      site->config_dir != input->load_options.config_dir) {
    auto again = workspace::load_input(disk(), path,
                                       {site->release ? site->release : input->project.release,
                                        site->config_dir, overrides_of(arguments)->variables});
    if (!again) return fail(again.error());
    input = std::move(*again);
  }
  if (!input->files.unreadable.empty()) return fail(input->files.unreadable.front());
  for (const Error& namesake : input->files.namesakes)
    display.console().err << "confc: " << printable(to_string(namesake)) << '\n';
  rollout::Intent intent = intent_of(*input, path, *options);
  intent.provenance.message = arguments.value("--message");
  if (const auto filled = rollout::fill_in_passwords(**hosts, *site, intent.files); !filled)
    return refused(display, filled.error());
  if (depth == Depth::guards) {
    auto jobs = rollout::read_site_jobs(disk(), input->project, intent.release);
    if (!jobs) return fail(jobs.error());
    intent.site_jobs = std::move(*jobs);
  }
  auto survey = finish_survey(std::move(*hosts), intent, *site, depth, display);
  if (!survey || !*survey) return survey;
  relocate_findings((*survey)->plan, *input);
  return survey;
}

Surveyed survey_intent(rollout::Intent intent, const Arguments& arguments, Display& display) {
  auto options = fleet_options(arguments, intent.options);
  if (!options) return fail(options.error());
  intent.options = std::move(*options);
  intent.provenance.message = arguments.value("--message", intent.provenance.message);
  const std::string& folder = intent.options.fleet.config_dir;
  const auto cluster =
      rollout::load_installed(intent.files, folder.empty() ? "/etc/slurm" : folder, intent.release);
  if (!cluster) return fail(cluster.error());
  auto hosts =
      open_hosts(arguments, intent.options.fleet, hosts_to_expect(*cluster, intent.options), display);
  if (!hosts) return fail(hosts.error());
  if (intent.accounts.empty()) rollout::connect_ahead(**hosts, *cluster, intent.options);
  auto site = call_on(**hosts, rollout::controllers_of(*cluster), intent.options, display);
  if (!site) return refused(display, site.error());
  return finish_survey(std::move(*hosts), intent, *site, Depth::guards, display);
}

}  // namespace confc::cli
