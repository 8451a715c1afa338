#include "compiler/lint/upgrade.h"

#include <set>
#include <string>
#include <tuple>

#include "compiler/schema/canonical.h"
#include "compiler/schema/key.h"

namespace confc::lint {

std::vector<Diagnostic> new_findings(std::span<const Diagnostic> before, std::vector<Diagnostic> after) {
  const auto identity = [](const Diagnostic& d) {
    return std::tuple(d.rule, d.severity, d.location.file, d.location.line, d.location.column);
  };
  std::set<decltype(identity(Diagnostic{}))> known;
  for (const Diagnostic& diagnostic : before) known.insert(identity(diagnostic));
  std::erase_if(after, [&](const Diagnostic& diagnostic) { return known.contains(identity(diagnostic)); });
  return after;
}

std::vector<ChangedDefault> changed_defaults(const Config& config, Release from) {
  std::vector<ChangedDefault> changes;
  for (const Key& key : keys_of(Scope::slurm)) {
    const auto counts = [&](Release release) {
      return key.parsed.contains(release) && !key.ignored.contains(release);
    };
    if (!counts(from) || !counts(config.release) || !key.alias_of.empty() ||
        config.slurm.settings.find(key.name) != nullptr)
      continue;
    const std::string_view before = default_value(key, from);
    const std::string_view after = default_value(key, config.release);
    if (canonical_value(key, before, from) != canonical_value(key, after, config.release))
      changes.push_back({key.name, before, after});
  }
  return changes;
}

}  // namespace confc::lint
