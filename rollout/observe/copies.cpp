#include "rollout/observe/copies.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/source/file_system.h"
#include "remote/hosts/digest.h"
#include "rollout/observe/access.h"

namespace confc::rollout {
namespace {

// A fleet on which every host differs needs no copy of each to show that.
constexpr std::size_t max_variants = 50;

// A copy that equals the head's may be shown whenever the head's may, so only others cost a question.
bool lacks_access(const HostFacts& host, const HostFacts& head) {
  return std::ranges::any_of(host.files, [&](const auto& file) {
    return file.second.is_file() && !file.second.copy && file.second.sum != head.files.at(file.first).sum;
  });
}

void fetch_variants(Hosts& hosts, FleetFacts& facts) {
  const HostFacts& head = *facts.host(facts.site.head);
  std::set<std::string> wanted;
  std::vector<Order> orders;
  std::vector<HostFacts*> asked;
  for (HostFacts& host : facts.hosts) {
    if (!host.reached()) continue;
    Order order{host.name};
    for (const auto& [name, file] : host.files) {
      if (!file.is_file() || facts.contents.contains(file.sum)) continue;
      if (wanted.size() < max_variants && wanted.insert(file.sum).second) {
        order.ops.push_back(
            {.verb = Verb::fetch, .words = {join_path(host.config_dir, name)}, .may_fail = true});
      }
    }
    if (lacks_access(host, head)) order.ops.push_back(access_op(host, facts.versions.names));
    if (order.ops.empty()) continue;
    orders.push_back(std::move(order));
    asked.push_back(&host);
  }
  const std::vector<Reply> replies = hosts.exchange(orders, reading_limit);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    for (std::size_t k = 0; k < replies[i].answers.size(); ++k) {
      const std::string& text = replies[i].answers[k].text;
      if (orders[i].ops[k].verb == Verb::fetch) {
        facts.contents.emplace(sha256(text), text);
      } else {
        note_access(*asked[i], asked[i]->config_dir, text);
      }
    }
  }
}

// A prolog may well be on the nodes alone. It is the old file all the same, and a rollback must not remove
// it.
void adopt_copy_of_nodes(const std::string& name, FleetFacts& facts) {
  std::map<std::string, std::vector<const HeldFile*>> holders;
  std::size_t nodes = 0;
  for (const HostFacts& host : facts.hosts) {
    if (!host.reached() || host.controller() || host.nodes.empty()) continue;
    ++nodes;
    const HeldFile& held = host.files.at(name);
    if (held.copy && facts.contents.contains(held.sum)) holders[held.sum].push_back(&held);
  }
  const auto most =
      std::ranges::max_element(holders, {}, [](const auto& each) { return each.second.size(); });
  if (most == holders.end()) return;
  const auto use = facts.versions.old_uses.of(name);
  const bool needed = use && !use->named_by.empty() && facts.versions.old_uses.files.contains(name);
  if (!needed && most->second.size() * 2 <= nodes) return;
  facts.versions.old_files.push_back({name, facts.contents.at(most->first), {}, *most->second.front()->copy});
}

bool is_private_anywhere(const std::string& name, const Intent& intent, const FleetFacts& facts) {
  const HeldFile& heads = facts.host(facts.site.head)->files.at(name);
  bool held = false;
  for (const HostFacts& host : facts.hosts) {
    if (!host.reached() || !host.files.at(name).is_file()) continue;
    const HeldFile& file = host.files.at(name);
    held = true;
    // A copy whose mode could not be learnt may be private.
    if (file.copy ? !may_show({.name = name, .copy = *file.copy}) : file.sum != heads.sum) return true;
  }
  const auto use = facts.versions.use_of(name);
  if (use && use->kind == workspace::FileUse::Kind::key) return true;
  const ManagedFile* file = find_file(intent.files, name);
  // The hosts keep their modes, so they know better than a clone whose umask closed every file.
  return file != nullptr && !(held && file->copy.private_by_umask && !file->mode) && !may_show(*file);
}

void mark_private(Cluster& cluster, const std::set<std::string>& names) {
  const auto is_unmarked = [&](const ConfigFile& file) {
    return !file.is_private && names.contains(file.name);
  };
  if (std::ranges::none_of(cluster.config->files, is_unmarked)) return;
  Config config = *cluster.config;
  for (ConfigFile& file : config.files) file.is_private = file.is_private || names.contains(file.name);
  cluster = resolve(std::move(config));
}

}  // namespace

void read_copies(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  Versions& versions = facts.versions;
  const HostFacts& head = *facts.host(facts.site.head);
  for (ManagedFile& file : versions.on_disk) file.copy = head.files.at(file.name).copy.value_or(FileCopy{});
  versions.old_files = versions.on_disk;
  for (const auto* files : {&intent.files, &std::as_const(versions.on_disk)}) {
    for (const ManagedFile& file : *files) facts.contents.emplace(sha256(file.bytes), file.bytes);
  }
  fetch_variants(hosts, facts);
  for (const ManagedFile& file : intent.files) {
    if (!versions.is_main(file.name) && find_file(versions.on_disk, file.name) == nullptr)
      adopt_copy_of_nodes(file.name, facts);
  }
}

void find_private_files(const Intent& intent, FleetFacts& facts) {
  for (const std::string& name : facts.versions.names) {
    if (is_private_anywhere(name, intent, facts)) facts.private_files.insert(name);
  }
  mark_private(facts.versions.after, facts.private_files);
  if (facts.versions.before) mark_private(*facts.versions.before, facts.private_files);
}

}  // namespace confc::rollout
