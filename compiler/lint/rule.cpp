#include "compiler/lint/rule.h"

#include <utility>

#include "compiler/model/plugin_files.h"
#include "compiler/schema/describe.h"

namespace confc::lint {

Stops readers_of(Scope scope) {
  if (const PluginFile* kind = find_plugin_file(file_name(scope))) return kind->readers;
  switch (scope) {
    case Scope::gres:
    case Scope::gres_line:
      return stops_slurmd;
    case Scope::slurmdbd:
      return stops_slurmdbd;
    default:
      return stops_both;
  }
}

Finding& Finding::with_fix(Fix value) {
  fix = std::move(value);
  return *this;
}

Finding& Finding::with_related(Span other, std::string_view role) {
  related = other;
  related_role = role;
  return *this;
}

Finding& Finding::accepted_by(ReleaseSet releases) {
  accepting = releases;
  return *this;
}

Finding& Report::error(Span span, Stops stops, std::string message, std::string remedy) {
  return findings.emplace_back(Finding{Severity::error, span, stops, std::move(message), std::move(remedy)});
}

Finding& Report::warning(Span span, std::string message, std::string remedy) {
  return findings.emplace_back(Finding{Severity::warning, span, {}, std::move(message), std::move(remedy)});
}

Finding& Report::note(Span span, std::string message, std::string remedy) {
  return findings.emplace_back(Finding{Severity::note, span, {}, std::move(message), std::move(remedy)});
}

const Rule* find_rule(std::string_view name) {
  for (const Rule* rule : all_rules()) {
    if (rule->name == name) return rule;
  }
  return nullptr;
}

}  // namespace confc::lint
