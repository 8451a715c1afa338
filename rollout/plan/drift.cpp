#include "rollout/plan/drift.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "compiler/source/text.h"
#include "rollout/observe/versions.h"
#include "rollout/plan/files.h"
#include "rollout/plan/modes.h"

namespace confc::rollout {
namespace {

// Reading each variant as a cluster costs as much as reading the configuration.
constexpr std::size_t max_explained_groups = 8;

// The ClusterName of a slurm.conf's own text. Parsing it whole for each host would cost too much.
std::string cluster_named_in(std::string_view text) {
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(text.substr(0, end));
    if (!istarts_with(line, "ClusterName")) continue;
    const auto words = split(line, "= \t\"#");
    if (words.size() > 1) return to_lower(words[1]);
  }
  return {};
}

// How a host's copy of one file departs from the reference.
struct Departure {
  std::string name;
  std::string what;
  std::string sum;

  auto operator<=>(const Departure&) const = default;
};

// What a host runs on: its own files, and for a configless one those that it was served.
const HeldFile* copy_in_use(const HostFacts& host, bool pushed, const std::string& name) {
  const Holding& holding = pushed ? host.files : host.cache;
  const auto found = holding.find(name);
  return found == holding.end() || found->second.sum.empty() ? nullptr : &found->second;
}

std::vector<Departure> departures_of(const HostFacts& host, bool served, const FleetFacts& facts,
                                     const std::vector<ManagedFile>& reference,
                                     const std::vector<std::string>& sums) {
  std::vector<Departure> found;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const ManagedFile& file = reference[i];
    const bool pushed = belongs_on(host, served, file, facts);
    const HeldFile* held = pushed || served ? copy_in_use(host, pushed, file.name) : nullptr;
    if (held == nullptr) {
      if (pushed) found.push_back({file.name, "is missing"});
    } else if (!held->is_file()) {
      found.push_back({file.name, "is no regular file"});
    } else if (held->sum != sums[i]) {
      found.push_back({file.name, pushed ? "differs" : "was served in another version", held->sum});
    } else if (held->copy && kept_mode(facts.versions, file, held->copy->mode) != held->copy->mode) {
      found.push_back({file.name, "has another mode"});
    }
  }
  if (served && !host.files.at("slurm.conf").sum.empty()) {
    found.push_back({"slurm.conf", "is also there as a local file, which commands read first: remove it"});
  }
  if (served && is_foreign(host, facts)) return found;
  const StrayMatches strays = stray_matches(host, facts.versions);
  for (const std::string& name : strays.retired)
    found.push_back({name, "is not among the files, but Slurm still uses it: --prune removes it"});
  for (const std::string& name : strays.backups) {
    if (facts.versions.uses.pattern_of(name) != nullptr)
      found.push_back({name, "is a backup, but Slurm uses it"});
  }
  return found;
}

FileDrift drift_of(const Departure& departure, const FleetFacts& facts,
                   const std::vector<ManagedFile>& reference, const std::string& host) {
  const auto bytes = facts.contents.find(departure.sum);
  if (bytes == facts.contents.end()) return {departure.name, departure.what};
  if (facts.private_files.contains(departure.name))
    return {departure.name, departure.what + " (private, so not shown)"};
  const ManagedFile ours{departure.name, find_file(reference, departure.name)->bytes};
  const ManagedFile theirs{departure.name, bytes->second};
  return {departure.name, departure.what,
          diff::shown_patch(&ours, &theirs, ours.name, host + ":" + ours.name)};
}

std::vector<diff::Change> meaning_of(const FleetFacts& facts, const Holding& held,
                                     const std::vector<ManagedFile>& reference) {
  const auto copy_of = [&](const std::string& name, const std::string& bytes) {
    return ManagedFile{name, bytes, facts.private_files.contains(name) ? 0600U : 0644U};
  };
  std::vector<ManagedFile> theirs;
  for (const auto& [name, file] : held) {
    const auto bytes = facts.contents.find(file.sum);
    if (!file.sum.empty() && bytes != facts.contents.end()) theirs.push_back(copy_of(name, bytes->second));
  }
  std::vector<ManagedFile> ours;
  for (const ManagedFile& file : reference) ours.push_back(copy_of(file.name, file.bytes));
  ours.insert(ours.end(), theirs.begin(), theirs.end());
  const Release release = facts.versions.after.release();
  const auto from = load_installed(ours, facts.site.config_dir, release);
  const auto to = load_installed(theirs, facts.site.config_dir, release);
  if (!from || !to || !to->config->slurm.root) return {};
  return diff::compare(*from, *to);
}

}  // namespace

bool is_foreign(const HostFacts& host, const FleetFacts& facts) {
  if (!host.reached() || !facts.versions.before) return false;
  const std::string& sum = host.files.at("slurm.conf").sum;
  const auto bytes = facts.contents.find(sum);
  if (bytes == facts.contents.end() || sum == facts.host(facts.site.head)->files.at("slurm.conf").sum)
    return false;
  const std::string name = cluster_named_in(bytes->second);
  return !name.empty() && !iequals(name, facts.versions.before->config->value("ClusterName")) &&
         !iequals(name, facts.versions.after.config->value("ClusterName"));
}

bool is_served(const HostFacts& host, const FleetFacts& facts) {
  if (!host.reached() || host.controller()) return false;
  if (std::ranges::any_of(host.services, [](const Service& service) {
        return icontains(service.command, "--conf-server");
      })) {
    return true;
  }
  const bool configless =
      serves_configs(facts.versions.before ? *facts.versions.before : facts.versions.after);
  return configless && (host.files.at("slurm.conf").sum.empty() || is_foreign(host, facts));
}

std::vector<HostGroup> group_hosts(const FleetFacts& facts, const std::vector<ManagedFile>& reference) {
  std::vector<std::string> sums;
  for (const ManagedFile& file : reference) sums.push_back(sha256(file.bytes));
  std::map<std::pair<bool, std::vector<Departure>>, std::vector<const HostFacts*>> alike;
  for (const HostFacts& host : facts.hosts) {
    if (!host.reached()) continue;
    const bool served = is_served(host, facts);
    alike[{served, departures_of(host, served, facts, reference, sums)}].push_back(&host);
  }
  std::vector<HostGroup> groups;
  for (const auto& [key, hosts] : alike) {
    const auto& [served, departures] = key;
    HostGroup group{.served = served};
    for (const HostFacts* host : hosts) group.hosts.push_back(host->name);
    for (const Departure& each : departures)
      group.files.push_back(drift_of(each, facts, reference, group.hosts.front()));
    if (!group.files.empty() && !served && groups.size() < max_explained_groups) {
      group.changes = meaning_of(facts, hosts.front()->files, reference);
    }
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, std::greater{}, [](const HostGroup& group) { return group.hosts.size(); });
  return groups;
}

}  // namespace confc::rollout
