#include "rollout/plan/declared_lint.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/lint/lint.h"
#include "rollout/observe/versions.h"

namespace confc::rollout {

std::vector<Diagnostic> lint_intent(const FleetFacts& facts, const Intent& intent) {
  const Cluster& after = facts.versions.after;
  lint::Options options = intent.lint;
  options.release_assumed = options.release_assumed && !facts.site.release;
  std::vector<ManagedFile> files = intent.slurmdbd.files;
  if (intent.accounts.accounts)
    files.push_back({std::string(accounting::accounts_file_name), *intent.accounts.accounts});
  if (intent.accounts.reservations)
    files.push_back({std::string(accounting::reservations_file_name), *intent.accounts.reservations});
  if (files.empty()) return lint::check(after, options);

  for (const ConfigFile& file : after.config->files)
    files.push_back({file.name, file.source.bytes(), file.is_private ? 0600U : 0644U});
  auto whole = load_installed(files, facts.site.config_dir, after.release());
  if (!whole) return lint::check(after, options);
  std::vector<Diagnostic> found = lint::check(*whole, options);
  // Those of slurmdbd.conf's includes that the folder lacks stay on the host, where confc does not look.
  const Section& slurmdbd = whole->config->slurmdbd;
  for (const Include& include : slurmdbd.includes) {
    const Location at = whole->config->locate(include.span);
    std::erase_if(found, [&](const Diagnostic& each) {
      return !include.file && each.location.file == at.file && each.location.line == at.line;
    });
  }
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
