#include "tests/fuzz/targets.h"

#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/accounting/rewrite.h"
#include "compiler/accounting/script.h"
#include "compiler/accounting/write.h"
#include "compiler/diff/accounting.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/example.h"
#include "compiler/lint/fix.h"
#include "compiler/lint/lint.h"
#include "compiler/model/load.h"
#include "compiler/source/text.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/import/import.h"
#include "compiler/workspace/input.h"
#include "compiler/workspace/lint_run.h"
#include "live/accounts.h"
#include "live/configuration.h"
#include "live/job_details.h"
#include "live/priority.h"
#include "live/reservation.h"
#include "live/snapshot_file.h"
#include "remote/ssh/known_hosts.h"
#include "rollout/journal/run.h"
#include "rollout/plan/saved.h"
#include "scheduler/explain/wait.h"
#include "scheduler/job/jobs.h"
#include "scheduler/job/sbatch/sbatch.h"
#include "scheduler/workload/events.h"
#include "scheduler/workload/reader.h"

namespace confc::fuzz {
namespace {

void require(bool property) {
  if (!property) std::abort();
}

Release release_for(std::string_view input) { return all_releases[input.size() % all_releases.size()]; }

// The input is written like a rule's example, so that it can hold several files.
void configuration(std::string_view input) {
  std::uint32_t end = 0;
  for (const syntax::Line& line : syntax::parse(input).lines)
    require(std::exchange(end, line.span.end) == line.span.begin);
  require(end == input.size());
  auto config =
      load_config(MemoryFileSystem(lint::example_files(input)), ".", {.release = release_for(input)});
  if (!config) return;
  const Cluster cluster = resolve(std::move(*config));
  lint::apply_safe_fixes(*cluster.config, lint::check(cluster));
}

// The same with the files of plugins and scripts, each of which is also compared with its first half.
void plugin_files(std::string_view input) {
  const auto loaded =
      workspace::load_input(MemoryFileSystem(lint::example_files(input)), ".", {release_for(input)});
  if (!loaded) return;
  lint::apply_safe_fixes(*loaded->cluster.config, workspace::lint_input(*loaded));
  std::vector<ManagedFile> halves = loaded->files.extra;
  for (ManagedFile& file : halves) file.bytes.resize(file.bytes.size() / 2);
  diff::compare_files(halves, loaded->files.extra, release_for(input));
}

// In each language, and as a chart's manifest.
void config_template(std::string_view input) {
  for (const char* name :
       {"slurm.conf.j2", "gres.conf.erb", "slurm.conf.epp", "topology.yaml.ww", "templates/a.yaml"}) {
    workspace::lint_all(MemoryFileSystem({{name, std::string(input)}}),
                        {.targets = {name}, .fix = true, .overrides = {release_for(input)}});
  }
}

void host_list(std::string_view input) {
  const auto count = count_hosts(input);
  if (count.value_or(0) > 2000) return;
  const auto names = expand_hosts(input);
  require(names.has_value() == count.has_value());
  if (!names || input.find("[[") != std::string_view::npos) return;
  require(names->size() == *count && expand_hosts(fold_hosts(*names)).value() == *names);
}

void spec_file(std::string_view input) {
  static_cast<void>(spec::compile(MemoryFileSystem({{"cluster.yaml", std::string(input)}}), "cluster.yaml"));
}

// A blueprint, or a cluster of Cluster Director. What compiles must also import.
void google_file(std::string_view input) {
  const auto compiled = spec::compile(MemoryFileSystem({{"blueprint.yaml", std::string(input)}}),
                                      "blueprint.yaml", {.release = release_for(input)});
  if (!compiled || !compiled->files.contains("slurm.conf")) return;
  if (auto config = load_config(MemoryFileSystem(compiled->files), ".", {.release = compiled->release}))
    static_cast<void>(spec::import_cluster(resolve(std::move(*config))));
}

void lint_beside_a_cluster(std::string_view name, std::string_view input) {
  const MemoryFileSystem files(
      {{"slurm.conf",
        "ClusterName=demo\nAccountingStorageType=accounting_storage/slurmdbd\n"
        "NodeName=n[1-4]\nPartitionName=p Nodes=ALL Default=YES MaxTime=60 QOS=high\n"},
       {std::string(name), std::string(input)}});
  if (auto config = load_config(files, ".", {.release = release_for(input)}))
    lint::check(resolve(std::move(*config)));
}

// No line can hold a line break, and a text with both kinds of quote has no spelling in a dump.
bool can_be_written(std::string_view input) {
  return input.find('\r') == std::string_view::npos &&
         (input.find('"') == std::string_view::npos || input.find('\'') == std::string_view::npos);
}

void accounts(std::string_view input) {
  lint_beside_a_cluster(accounting::accounts_file_name, input);
  const auto whole = accounting::read_accounts({"", std::string(input)});
  const auto half = accounting::read_accounts({"", std::string(input.substr(0, input.size() / 2))});
  diff::compare_accounting(half.accounting, whole.accounting);
  diff::compare_accounting(whole.accounting, half.accounting);
  if (!whole.mistakes.empty()) return;
  static_cast<void>(rewrite_accounts(whole, half.accounting));
  static_cast<void>(spec::import_accounting(&whole.accounting, nullptr));
  const auto again = accounting::read_accounts({"", write_accounts(whole.accounting)});
  if (can_be_written(input) && input.find("\\\n") == std::string_view::npos)
    require(again.mistakes.empty() && again.accounting == whole.accounting);
}

void reservations(std::string_view input) {
  lint_beside_a_cluster(accounting::reservations_file_name, input);
  const auto file = accounting::read_reservations({"", std::string(input)});
  if (!file.mistakes.empty()) return;
  const auto again = accounting::read_reservations({"", write_reservations(file.reservations)});
  require(again.mistakes.empty());
  diff::compare_reservations(file.reservations, again.reservations);
}

void sacctmgr_script(std::string_view input) {
  if (const auto made = accounting::read_script(input, "demo"))
    static_cast<void>(write_accounts(made->accounting));
}

void sbatch_options(std::string_view input) { static_cast<void>(parse_sbatch(input, release_for(input))); }

void job_script(std::string_view input) {
  const MemoryFileSystem files({});
  JobReader(files, release_for(input)).from_script("job.sh", input);
}

// What is read must be written and read again, and its last job explained.
void snapshot_file(std::string_view input) {
  const auto snapshot = live::decode_snapshot(input);
  if (!snapshot) return;
  require(live::decode_snapshot(live::encode_snapshot(*snapshot)).has_value());
  const auto cluster = live::running_cluster(*snapshot);
  if (cluster && !snapshot->jobs.empty() && snapshot->jobs.back().pending())
    scheduling::explain_wait(*cluster, *snapshot, {&snapshot->jobs.back()});
}

// Each reader of what Slurm's commands print. Form feeds part the answers of sacctmgr.
void slurm_output(std::string_view input) {
  std::vector<live::LiveJob> jobs{
      {.id = "7", .shown_id = "7", .user = "ann", .name = "wrap", .state = live::JobState::running},
      {.id = "8", .shown_id = "8", .user = "ann", .name = "wrap"}};
  static_cast<void>(live::add_priorities(jobs, input));
  static_cast<void>(live::add_details(jobs, input));
  static_cast<void>(live::read_nodes(input));
  static_cast<void>(live::read_partitions(input));
  static_cast<void>(live::read_shown_reservations(input));
  if (auto usage = live::read_usage(input)) static_cast<void>(live::add_fair_shares(*usage, input));
  live::held_gres_in(input);
  live::dependencies_in(input);
  live::topology_file(input);
  const std::vector<std::string_view> answers = split_fields(input, '\f');
  if (answers.size() == live::accounts_commands("lab", Release::v24_11).size())
    static_cast<void>(live::read_accounts("lab", Release::v24_11, answers));
}

void workload(std::string_view input) {
  const MemoryFileSystem files({});
  WorkloadReader reader(files, "jobs", {.skip_bad = true});
  if (reader.add(input)) static_cast<void>(reader.finish());
}

void node_events(std::string_view input) {
  EventsFormat events(1000, 0);
  if (!events.add(input) || !events.finish()) return;
  for (const NodeOutage& outage : events.outages) require(outage.begin >= 0 && outage.begin < outage.end);
}

void known_hosts(std::string_view input) {
  remote::KnownHosts hosts;
  hosts.add(input);
  require(hosts.check("n1", "no key") != remote::KnownHosts::Verdict::trusted);
}

void plan(std::string_view input) {
  if (const auto saved = rollout::decode_plan(input))
    require(rollout::decode_plan(rollout::encode_plan(*saved)).has_value());
}

void journal(std::string_view input) {
  if (const auto run = rollout::decode_run(input))
    require(rollout::decode_run(rollout::encode_run(*run)).has_value());
  static_cast<void>(rollout::decode_run_files(input));
}

}  // namespace

std::span<const Target> targets() {
  static constexpr std::array all{Target{"configuration", configuration},
                                  Target{"plugin-files", plugin_files},
                                  Target{"template", config_template},
                                  Target{"host-list", host_list},
                                  Target{"spec", spec_file},
                                  Target{"google", google_file},
                                  Target{"accounts", accounts},
                                  Target{"reservations", reservations},
                                  Target{"sacctmgr-script", sacctmgr_script},
                                  Target{"sbatch", sbatch_options},
                                  Target{"job-script", job_script},
                                  Target{"snapshot", snapshot_file},
                                  Target{"slurm-output", slurm_output},
                                  Target{"workload", workload},
                                  Target{"node-events", node_events},
                                  Target{"known-hosts", known_hosts},
                                  Target{"plan", plan},
                                  Target{"journal", journal}};
  return all;
}

}  // namespace confc::fuzz
