#include "rollout/observe/facts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/observe/capture.h"
#include "rollout/observe/copies.h"
#include "rollout/observe/loaded.h"
#include "rollout/observe/probe.h"
#include "rollout/observe/query.h"
#include "rollout/observe/roster.h"
#include "rollout/observe/saved_jobs.h"
#include "rollout/observe/versions.h"

namespace confc::rollout {
namespace {

Result<void> check_file_names(const Intent& intent) {
  std::vector<std::string> names = intent.removals;
  for (const ManagedFile& file : intent.files) names.push_back(file.name);
  for (const std::string& name : names) {
    if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
      return fail(fmt::format("'{}' cannot be the name of a file on the hosts", printable(name)));
    }
  }
  if (find_file(intent.files, "slurm.conf") == nullptr) return fail("there is no slurm.conf to roll out");
  return {};
}

// Not where the journal knows of hosts that still need an earlier run's files.
bool seems_to_change_only_accounts(const Intent& intent, const FleetFacts& facts) {
  const std::optional<Run>& last = facts.site.last_run;
  if (last && (!last->unsettled.empty() || !last->skipped.empty())) return false;
  if (facts.accounts.edit.scope.empty() &&
      (!last || last->accounts_in_doubt.empty() || intent.accounts.empty()))
    return false;
  return intent.options.nodes.empty() && std::ranges::all_of(intent.files, [&](const ManagedFile& file) {
           const ManagedFile* held = find_file(facts.versions.on_disk, file.name);
           return held != nullptr && held->bytes == file.bytes;
         });
}

}  // namespace

std::span<const Answer> HostFacts::answers(std::string_view guard) const {
  const auto found = probes.find(guard);
  return found == probes.end() ? std::span<const Answer>() : found->second;
}

std::optional<workspace::FileUse> Versions::use_of(const std::string& name) const {
  auto use = uses.of(name);
  return use ? use : old_uses.of(name);
}

std::string Versions::known_as(const std::string& name) const {
  const auto use = use_of(name);
  return use && !use->part_of.empty() ? use->part_of : name;
}

std::vector<std::string> Versions::patterns() const {
  std::set<std::string> all;
  for (const workspace::FileUses* each : {&uses, &old_uses}) {
    for (const auto& [pattern, use] : each->patterns) all.insert(pattern);
  }
  return {all.begin(), all.end()};
}

bool Versions::is_main(const std::string& name) const {
  const auto reads = [&](const Cluster& cluster) {
    return std::ranges::count(cluster.config->files, name, &ConfigFile::name) != 0;
  };
  return reads(after) || (before && reads(*before));
}

const HostFacts* FleetFacts::host(std::string_view name) const {
  const auto found = std::ranges::find(hosts, name, &HostFacts::name);
  return found == hosts.end() ? nullptr : &*found;
}

std::string cache_dir(const HostFacts& host, const Cluster& cluster) {
  if (host.nodes.empty()) return "/run/slurm/conf";
  std::string folder(cluster.config->value("SlurmdSpoolDir"));
  if (folder.empty()) folder = "/var/spool/slurmd";
  for (const auto& [pattern, text] : {std::pair{"%n", host.nodes.front()}, std::pair{"%h", host.name}}) {
    if (const std::size_t at = folder.find(pattern); at != std::string::npos) folder.replace(at, 2, text);
  }
  return folder + "/conf-cache";
}

bool serves_configs(const Cluster& cluster) { return cluster.flags.configless; }

Result<FleetFacts> gather(Hosts& hosts, const Intent& intent, Site site, Reach reach) {
  if (auto named = check_file_names(intent); !named) return fail(named.error());
  std::optional<Snapshot> slurm;
  if (!site.active.empty()) {
    auto state = read_slurm(hosts, site.head, Query::everything, reading_limit);
    if (state) {
      slurm = std::move(*state);
      // What a change does to jobs depends on the release, so it is not guessed when `slurmctld -V` fails.
      if (!site.release) site.release = parse_release(slurm->settings.version.substr(0, 5));
    } else {
      site.silence = state.error().cause;
    }
  }
  auto versions = read_versions(hosts, intent, site);
  if (!versions) return fail(versions.error());
  FleetFacts facts{.site = std::move(site), .versions = std::move(*versions), .slurm = std::move(slurm)};
  auto roster = make_roster(facts.versions.before ? &*facts.versions.before : nullptr, facts.versions.after,
                            facts.slurm ? &*facts.slurm : nullptr, intent.options);
  if (!roster) return fail(roster.error());
  facts.hosts = std::move(*roster);
  gather_slurmdbd(hosts, intent, facts);
  facts.accounts = gather_accounts(hosts, intent, facts);
  if (facts.slurm && facts.accounts.edit.scope.in_database() &&
      std::ranges::any_of(facts.slurm->jobs, &LiveJob::pending)) {
    // Without their whole requests, the plan judges the pending jobs by what squeue shows.
    if (Snapshot whole = *facts.slurm; add_queue_facts(hosts, facts.site.head, whole))
      facts.slurm = std::move(whole);
  }
  facts.only_controllers = reach == Reach::as_needed && seems_to_change_only_accounts(intent, facts);
  if (facts.only_controllers)
    std::erase_if(facts.hosts, [](const HostFacts& host) { return !host.controller(); });
  probe_hosts(hosts, intent, facts);
  const HostFacts* head = facts.host(facts.site.head);
  if (head == nullptr || !head->reached()) {
    return fail(fmt::format("cannot read the controller {}: {}", facts.site.head,
                            head == nullptr ? "the files do not name it" : head->problem));
  }
  read_copies(hosts, intent, facts);
  if (auto settled = settle_baseline(hosts, intent, facts); !settled) return fail(settled.error());
  if (facts.slurm && !intent.options.copy) find_unloaded_files(hosts, facts);
  find_private_files(intent, facts);
  search_saved_jobs(hosts, facts);
  enlist_slurmdbd_hosts(facts);
  return facts;
}

}  // namespace confc::rollout
