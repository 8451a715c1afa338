#include "rollout/plan/declared_lint.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/lint/lint.h"
#include "compiler/model/plugin_files.h"
#include "rollout/observe/versions.h"

namespace confc::rollout {
namespace {

// Scripts are left to the rehearsal and the proof, which run them as the hosts would.
std::vector<ManagedFile> plugin_files_of(const Versions& versions, const Intent& intent) {
  std::vector<ManagedFile> files;
  for (const ManagedFile& file : intent.files) {
    const auto use = versions.uses.of(file.name);
    if (use && use->kind == workspace::FileUse::Kind::settings && !versions.is_main(file.name))
      files.push_back(file);
  }
  return files;
}

Cluster with_plugin_files(Config config, const std::vector<ManagedFile>& files, const FleetFacts& facts) {
  std::map<std::string, std::string> by_path;
  for (const ManagedFile& file : files) by_path.emplace(facts.site.path(file.name), file.bytes);
  const LoadOptions options{.release = config.release, .config_dir = facts.site.config_dir};
  config.plugin_files =
      std::make_shared<const PluginFiles>(load_plugin_files(MemoryFileSystem(by_path), options, config));
  mark_private_files(config, files);
  for (ConfigFile& file : config.files)
    file.is_private = file.is_private || facts.private_files.contains(file.name);
  return resolve(std::move(config));
}

// What slurmdbd.conf or a plugin's file includes and the folder lacks stays on the hosts, where confc does
// not look.
void drop_includes_on_hosts(const Config& config, std::vector<Diagnostic>& found) {
  for (const Section* section : config.sections()) {
    if (section->scope != Scope::slurmdbd && !config.files[*section->root].is_extra()) continue;
    for (const Include& include : section->includes) {
      const Location at = config.locate(include.span);
      std::erase_if(found, [&](const Diagnostic& each) {
        return !include.file && each.location.file == at.file && each.location.line == at.line;
      });
    }
  }
}

}  // namespace

std::vector<Diagnostic> lint_intent(const FleetFacts& facts, const Intent& intent) {
  const Cluster& after = facts.versions.after;
  lint::Options options = intent.lint;
  options.release_assumed = options.release_assumed && !facts.site.release;
  std::vector<ManagedFile> files = intent.slurmdbd.files;
  if (intent.accounts.accounts)
    files.push_back({std::string(accounting::accounts_file_name), *intent.accounts.accounts});
  if (intent.accounts.reservations)
    files.push_back({std::string(accounting::reservations_file_name), *intent.accounts.reservations});
  // What the folder lacks may be on the hosts, which the guard `needs` asks.
  options.levels["missing-file"] = std::nullopt;
  const std::vector<ManagedFile> of_plugins = plugin_files_of(facts.versions, intent);
  if (files.empty() && of_plugins.empty()) return lint::check(after, options);

  for (const ConfigFile& file : after.config->files)
    files.push_back({file.name, file.source.bytes(), file.is_private ? 0600U : 0644U});
  auto whole = load_installed(files, facts.site.config_dir, after.release());
  if (!whole) return lint::check(after, options);
  if (!of_plugins.empty()) whole = with_plugin_files(*whole->config, of_plugins, facts);
  std::vector<Diagnostic> found = lint::check(*whole, options);
  drop_includes_on_hosts(*whole->config, found);
  if (found.empty() || !whole->accounting || !facts.accounts.has_database ||
      (!facts.accounts.undeclared.in_database() && facts.accounts.kept.empty()))
    return found;

  Config merged = *whole->config;
  merged.accounts_file = std::make_shared<accounting::AccountsFile>(accounting::AccountsFile{
      merged.accounts_file->source, facts.accounts.goal.accounting, merged.accounts_file->mistakes});
  const auto place_of = [](const Diagnostic& each) {
    return std::tuple(each.rule, each.location.file, each.location.line);
  };
  std::set<decltype(place_of(found.front()))> confirmed;
  for (const Diagnostic& each : lint::check(resolve(std::move(merged)), options))
    confirmed.insert(place_of(each));
  std::erase_if(found, [&](const Diagnostic& each) { return !confirmed.contains(place_of(each)); });
  return found;
}

}  // namespace confc::rollout
