#include "compiler/templates/findings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/lint/rule.h"
#include "compiler/model/edits.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::templates {
namespace {

const Rendering* rendering_in(const Reading& reading, Span span) {
  const Config& config = *reading.cluster.config;
  return span.file < config.files.size() ? reading.files.rendering_of(config.files[span.file].source.path())
                                         : nullptr;
}

bool may_be_absent(const Reading& reading, Span span) {
  const Rendering* rendering = rendering_in(reading, span);
  return rendering != nullptr && !rendering->is_certain(span.begin);
}

// The files that go with a template are often made elsewhere, or kept elsewhere.
bool is_about_other_files(const Config& config, const lint::Rule& rule, Span span) {
  if (rule.name == "unreadable-include") {
    return std::ranges::any_of(config.sections(), [&](const Section* section) {
      const auto include = std::ranges::find(section->includes, span, &Include::span);
      return include != section->includes.end() && include->outcome == Include::Outcome::unreadable &&
             include->path.find_first_of("*\"") == std::string::npos;
    });
  }
  return rule.name == "include-elsewhere";
}

// But for the name of the node or partition that it is about, which changes nothing.
bool quotes_an_unknown(const Config& config, const lint::Finding& finding) {
  std::string message = finding.message;
  const syntax::Line* line =
      finding.span.file < config.files.size() ? line_at(config, finding.span) : nullptr;
  if (line != nullptr && line->pairs.size() > 1 && config.files[finding.span.file].scope == Scope::slurm) {
    const std::string name = "`" + line->pairs.front().value + "`";
    if (const std::size_t at = message.find(name); at != std::string::npos) message.erase(at, name.size());
  }
  return has_stand_in(message);
}

// Whether what becomes of a retired key depends on its value, which is unknown.
bool turns_on_its_value(const Config& config, Span pair) {
  const Key* key = find_key(config.files[pair.file].scope, leading_word(config.text(pair)));
  return key != nullptr && (key->replacement.find('=') != std::string_view::npos ||
                            std::ranges::any_of(key->choices, [](const Choice& choice) {
                              return !choice.replacement.empty();
                            }));
}

bool is_tolerated_with_some_value(const Config& config, Span pair) {
  const Key* key = find_key(config.files[pair.file].scope, leading_word(config.text(pair)));
  return key != nullptr && key->refused.contains(config.release) &&
         std::ranges::any_of(
             key->choices, [&](const Choice& choice) { return choice.deprecated.contains(config.release); });
}

// For a finding whose span has an unknown in it.
bool stands_in_spite_of_unknown(const Config& config, const lint::Rule& rule, lint::Finding& finding) {
  if (config.files[finding.span.file].format == FileFormat::yaml) return finding.severity != Severity::error;
  if (rule.stage != lint::Stage::keys) return rule.name == "syntax" || rule.name == "one-setting-a-line";
  if (turns_on_its_value(config, finding.span)) finding.fix.reset();
  if (is_tolerated_with_some_value(config, finding.span)) {
    finding.severity = Severity::warning;
    finding.stops = {};
  }
  return true;
}

bool is_behind_release_test(const Reading& reading, FileBranch place) {
  for (; place.branch != 0; place = reading.files.files()[place.file].host) {
    if (reading.files.files()[place.file].from.outline.branches[place.branch].tests_release) return true;
  }
  return false;
}

bool review(const Reading& reading, const lint::Rule& rule, lint::Finding& finding) {
  const Config& config = *reading.cluster.config;
  if (may_be_absent(reading, finding.span) || (finding.related && may_be_absent(reading, *finding.related)) ||
      is_about_other_files(config, rule, finding.span) ||
      (rule.stage >= lint::Stage::values && quotes_an_unknown(config, finding)) ||
      (reading.unknowns != nullptr && reading.unknowns->is_named_by(config, rule, finding)))
    return false;
  if (const Rendering* rendering = rendering_in(reading, finding.span)) {
    const bool is_yaml = config.files[finding.span.file].format == FileFormat::yaml;
    if (rendering->hides_lines() &&
        (rule.name == "empty-configuration" || (is_yaml && finding.severity == Severity::error)))
      return false;
    if (rendering->touches_unknown(finding.span) && !stands_in_spite_of_unknown(config, rule, finding))
      return false;
  }
  // Between two lines that say the same, there may be one that says otherwise.
  if (reading.unknowns != nullptr && finding.related && finding.span.file < config.files.size()) {
    const Key* key = find_key(config.files[finding.span.file].scope, config.text(finding.span));
    if (key != nullptr && (reading.unknowns->has_setting(key->name) || config.slurm.incomplete))
      finding.fix.reset();
  }
  if (finding.accepting && is_behind_release_test(reading, reading.place)) {
    finding.severity = Severity::note;
    finding.stops = {};
    finding.fix.reset();
    finding.remedy = "A condition on the release guards it. See that it leaves this release out.";
  }
  return true;
}

Location source_location(const Reading& reading, const Location& location) {
  const Rendering* rendering = reading.files.rendering_of(location.file);
  if (rendering == nullptr) return location;
  Location moved = rendering->from().source->locate(rendering->source_of(rendering->span_at(location)));
  if (location.text.empty() || location.text == hidden_value) moved.text = location.text;
  return moved;
}

// An edit outside the branch would also change what is printed when it is not taken.
std::optional<Edit> source_edit(const Reading& reading, const Edit& edit, Sources& sources) {
  const Config& config = *reading.cluster.config;
  if (edit.span.file >= config.files.size()) return std::nullopt;
  const ConfigFile& file = config.files[edit.span.file];
  const Rendering* rendering = rendering_in(reading, edit.span);
  std::optional<Edit> moved = rendering == nullptr ? edit : rendering->source_of(edit);
  const TemplateLine* line = rendering == nullptr ? nullptr : rendering->line_at(edit.span.begin);
  if (!moved ||
      reading.place != (rendering == nullptr ? FileBranch{} : reading.files.place_of(*rendering, line)))
    return std::nullopt;
  if (line != nullptr) {
    const Span own = rendering->from().outline.branches[line->branch].span;
    if (moved->span.begin < own.begin || moved->span.end > own.end) return std::nullopt;
  }
  moved->span.file =
      sources.id_of(rendering == nullptr ? file.source : *rendering->from().source, file.is_private);
  return moved;
}

std::optional<Fix> source_fix(const Reading& reading, Fix fix, Sources& sources) {
  for (Edit& edit : fix.edits) {
    auto moved = source_edit(reading, edit, sources);
    if (!moved) return std::nullopt;
    edit = std::move(*moved);
  }
  fix.description = without_stand_ins(std::move(fix.description));
  return fix;
}

}  // namespace

FileId Sources::id_of(const SourceFile& source, bool is_private) {
  const auto [known, fresh] = ids_.try_emplace(source.path(), static_cast<FileId>(config_.files.size()));
  if (fresh) config_.files.push_back({.source = source});
  if (is_private) config_.files[known->second].is_private = true;
  return known->second;
}

std::vector<Diagnostic> findings_in(const Reading& reading, const lint::Options& options, Sources& sources) {
  std::vector<Diagnostic> found = lint::check_reviewed(
      reading.cluster, options,
      [&](const lint::Rule& rule, lint::Finding& finding) { return review(reading, rule, finding); });
  for (Diagnostic& diagnostic : found) {
    diagnostic.location = source_location(reading, diagnostic.location);
    if (auto& related = diagnostic.related) related->location = source_location(reading, related->location);
    diagnostic.message = without_stand_ins(std::move(diagnostic.message));
    diagnostic.remedy = without_stand_ins(std::move(diagnostic.remedy));
    if (diagnostic.fix) diagnostic.fix = source_fix(reading, std::move(*diagnostic.fix), sources);
  }
  return found;
}

}  // namespace confc::templates
