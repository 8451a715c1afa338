#include "rollout/plan/drift.h"

#include <algorithm>
#include <tuple>

#include "compiler/diff/unified.h"
#include "compiler/source/text.h"
#include "rollout/observe/versions.h"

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

std::vector<FileDrift> drift_of(const Facts& facts, const Holding& held, bool served,
                                const std::vector<ManagedFile>& reference, const std::string& host) {
  std::vector<FileDrift> drift;
  for (const ManagedFile& file : reference) {
    const auto found = held.find(file.name);
    const HeldFile copy = found == held.end() ? HeldFile{} : found->second;
    if (copy.sum == sha256(file.bytes)) {
      if (file.mode && copy.mode && copy.mode != file.mode) drift.push_back({file.name, "has another mode"});
    } else if (copy.sum == remote::not_a_file) {
      drift.push_back({file.name, "is no regular file"});
    } else if (!copy.sum.empty()) {
      const auto bytes = facts.contents.find(copy.sum);
      drift.push_back({file.name, served ? "was served in another version" : "differs",
                       bytes == facts.contents.end()
                           ? ""
                           : diff::unified(file.bytes, bytes->second, file.name, host + ":" + file.name)});
    } else if (!served) {
      drift.push_back({file.name, "is missing"});
    }
  }
  return drift;
}

std::vector<diff::Change> meaning_of(const Facts& facts, const Holding& held,
                                     const std::vector<ManagedFile>& reference) {
  std::vector<ManagedFile> theirs;
  for (const auto& [name, file] : held) {
    const auto bytes = facts.contents.find(file.sum);
    if (!file.sum.empty() && bytes != facts.contents.end()) theirs.push_back({name, bytes->second});
  }
  std::vector<ManagedFile> ours = reference;
  ours.insert(ours.end(), theirs.begin(), theirs.end());
  const Release release = facts.versions.after.release();
  const auto from = load_installed(ours, facts.site.config_dir, release);
  const auto to = load_installed(theirs, facts.site.config_dir, release);
  if (!from || !to || !to->config->slurm.root) return {};
  return diff::compare(*from, *to);
}

}  // namespace

bool is_foreign(const HostFacts& host, const Facts& facts) {
  if (!host.reached() || !facts.versions.before) return false;
  const std::string& sum = host.files.at("slurm.conf").sum;
  const auto bytes = facts.contents.find(sum);
  if (bytes == facts.contents.end() || sum == facts.host(facts.site.head)->files.at("slurm.conf").sum)
    return false;
  const std::string name = cluster_named_in(bytes->second);
  return !name.empty() && !iequals(name, facts.versions.before->config->value("ClusterName")) &&
         !iequals(name, facts.versions.after.config->value("ClusterName"));
}

bool is_served(const HostFacts& host, const Facts& facts) {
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

std::vector<HostGroup> group_hosts(const Facts& facts, const std::vector<ManagedFile>& reference) {
  std::map<std::pair<bool, Holding>, std::vector<const HostFacts*>> alike;
  for (const HostFacts& host : facts.hosts) {
    if (!host.reached()) continue;
    const bool served = is_served(host, facts);
    Holding held = served ? host.cache : host.files;
    // Which version a stray local file has matters to a served host no more than that it is there.
    if (served && !host.files.at("slurm.conf").sum.empty()) held[""].sum = remote::not_a_file;
    std::erase_if(held, [&](const auto& file) {
      return !file.first.empty() && find_file(reference, file.first) == nullptr;
    });
    alike[{served, std::move(held)}].push_back(&host);
  }
  std::vector<HostGroup> groups;
  for (const auto& [key, hosts] : alike) {
    const auto& [served, held] = key;
    HostGroup group{.served = served, .files = drift_of(facts, held, served, reference, hosts.front()->name)};
    for (const HostFacts* host : hosts) group.hosts.push_back(host->name);
    if (!group.files.empty() && !served && groups.size() < max_explained_groups) {
      group.changes = meaning_of(facts, hosts.front()->files, reference);
    }
    if (held.contains("")) {
      group.files.push_back(
          {"slurm.conf", "is also there as a local file, which commands read first: remove it"});
    }
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, std::greater{}, [](const HostGroup& group) { return group.hosts.size(); });
  return groups;
}

}  // namespace confc::rollout
