#include "rollout/observe/facts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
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

}  // namespace

std::span<const Answer> HostFacts::answers(std::string_view guard) const {
  const auto found = probes.find(guard);
  return found == probes.end() ? std::span<const Answer>() : found->second;
}

std::optional<workspace::FileUse> Versions::use_of(const std::string& name) const {
  auto use = uses.of(name);
  return use ? use : old_uses.of(name);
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

Result<FleetFacts> gather(Hosts& hosts, const Intent& intent, Site site) {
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
  return facts;
}

}  // namespace confc::rollout
