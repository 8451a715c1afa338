#include "compiler/lint/lint.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/read.h"
#include "compiler/lint/cascade.h"
#include "compiler/lint/review.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/model/edits.h"
#include "compiler/model/topology.h"
#include "compiler/schema/key.h"
#include "compiler/source/parallel.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Below this many nodes and associations, starting threads costs more than the rules do.
constexpr std::size_t nodes_worth_threads = 500;

std::vector<RuleFinding> run_rules(const Context& context, Stage last_stage) {
  const auto rules = all_rules();
  std::vector<Report> reports(rules.size());
  const auto run = [&](std::size_t i) {
    if (rules[i]->stage <= last_stage) rules[i]->check(context, reports[i]);
  };
  const auto& accounting = context.cluster.accounting;
  if (context.cluster.nodes.size() + (accounting ? accounting->associations.size() : 0) >=
      nodes_worth_threads) {
    for_each_in_parallel(rules.size(), run);
  } else {
    for (std::size_t i = 0; i < rules.size(); ++i) run(i);
  }
  std::vector<RuleFinding> findings;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (Finding& finding : reports[i].findings) findings.push_back({rules[i], std::move(finding)});
  }
  return findings;
}

// What would make Slurm open the files of this scope; empty when it opens them already.
std::string_view needed_to_read(const Cluster& cluster, Scope scope) {
  const Config& config = *cluster.config;
  if (!config.slurm.root || config.slurm.incomplete) return {};
  if (scope == Scope::gres && config.value("GresTypes").empty()) return "GresTypes";
  if (scope != Scope::topology || reads_topology_conf(cluster)) return {};
  return reads_topology_yaml(config) ? "the removal of topology.yaml" : "TopologyPlugin";
}

void excuse_unread_file(const Cluster& cluster, RuleFinding& found) {
  const Config& config = *cluster.config;
  Finding& finding = found.finding;
  if (finding.severity != Severity::error || found.rule->stage == Stage::meaning) return;
  if (finding.span.file == config.topology_yaml) return;
  const std::string_view needed = needed_to_read(cluster, config.files[finding.span.file].scope);
  if (needed.empty()) return;
  finding.severity = Severity::warning;
  finding.stops = {};
  finding.message += fmt::format(" (fatal once {} makes Slurm read this file)", needed);
}

// slurmctld reads gres.conf in the place of cloud nodes, so a line that cannot be parsed stops it too.
void extend_to_cloud_controller(const Cluster& cluster, std::vector<RuleFinding>& findings) {
  if (std::ranges::find(cluster.nodes, NodeState::cloud, &Node::state) == cluster.nodes.end()) return;
  for (auto& [rule, finding] : findings) {
    if (finding.stops.slurmd && rule->stage < Stage::values &&
        cluster.config->files[finding.span.file].scope == Scope::gres) {
      finding.stops.slurmctld = true;
    }
  }
}

// For a file that is not made of pairs. Lua's comments begin with `--`.
bool ignored_in_plain_text(const SourceFile& source, const RuleFinding& found) {
  const Location own = source.locate(found.finding.span);
  std::vector<std::string> lines{own.text};
  if (own.line > 1) {
    const std::string above =
        source.locate(accounting::span_of_line(source, {static_cast<std::uint32_t>(own.line - 1)})).text;
    if (trim(above).starts_with('#') || trim(above).starts_with("--")) lines.push_back(above);
  }
  return std::ranges::any_of(lines, [&](std::string_view line) {
    return std::ranges::count(
               rules_ignored_by(line.substr(std::min({line.rfind('#'), line.find("--"), line.size()}))),
               found.rule->name) > 0;
  });
}

// The comment may stand on the finding's line, or alone on the line above.
bool ignored_by_comment(const Config& config, const RuleFinding& found) {
  if (const ConfigFile& file = config.files[found.finding.span.file]; file.format != FileFormat::pairs)
    return ignored_in_plain_text(file.source, found);
  const auto ignores = [&](const syntax::Line& line) {
    return std::ranges::any_of(line.comments, [&](Span comment) {
      return std::ranges::count(rules_ignored_by(config.text(comment)), found.rule->name) > 0;
    });
  };
  const syntax::Line* line = line_at(config, found.finding.span);
  if (line == nullptr) return false;
  const syntax::Line* above = line->span.begin == 0 ? nullptr : line - 1;
  return ignores(*line) || (above != nullptr && above->pairs.empty() && !above->omits_pairs &&
                            above->include.empty() && ignores(*above));
}

// The place of a finding, with no password in its line.
Location safe_location(const Config& config, Span span) {
  Location location = config.locate(span);
  const syntax::Line* line = line_at(config, span);
  const ConfigFile& file = config.files[span.file];
  const bool is_script = file.format == FileFormat::lua || file.format == FileFormat::program;
  if ((line == nullptr && file.format == FileFormat::pairs) || location.text.find('\0') != std::string::npos)
    location.text.clear();  // not readable as text
  location.text = file.is_private ? std::string(hidden_value)
                  : is_script     ? without_secrets(location.text)
                                  : hide_passwords(location.text);
  if (line != nullptr && config.files[span.file].source.line_of(line->span.begin) < location.line) {
    const std::string_view before = config.text({span.file, line->span.begin, span.begin});
    if (hide_passwords(before) != before) location.text = hidden_value;
  }
  return location;
}

// A message quotes the file between backticks. Of a private file, only the names of keys may stay.
std::string without_quotations(std::string_view message, const ConfigFile& file) {
  std::vector<std::string> pieces;
  for (const std::string_view piece : split_fields(message, '`')) {
    const std::size_t sign = piece.find('=');
    const bool keyed =
        std::ranges::any_of(std::array{file.scope, Scope::slurm, Scope::node, Scope::partition},
                            [&](Scope scope) { return find_key(scope, piece.substr(0, sign)) != nullptr; });
    const std::string_view quoted = keyed ? piece.substr(std::min(sign, piece.size() - 1) + 1) : piece;
    const bool is_its_text = pieces.size() % 2 == 1 && quoted.size() > 1 &&
                             (file.source.bytes().find(quoted) != std::string::npos ||
                              quoted.find('\\') != std::string_view::npos);
    pieces.emplace_back(piece.substr(0, piece.size() - (is_its_text ? quoted.size() : 0)));
    if (is_its_text) pieces.back() += hidden_value;
  }
  return join(pieces, "`");
}

// Without the second place of the finding.
Diagnostic diagnostic_at(Location location, RuleFinding found, Release release, const Options& options) {
  Finding& finding = found.finding;
  const bool assumes_release = options.release_assumed && finding.accepting && !finding.accepting->empty();
  if (assumes_release) {
    finding.message += fmt::format(" (assuming Slurm {}; accepted by {})", to_string(release),
                                   to_string(*finding.accepting));
  }
  const auto level = options.levels.find(std::string(found.rule->name));
  return {std::string(found.rule->name), level != options.levels.end() ? *level->second : finding.severity,
          std::move(location),           std::move(finding.message),
          std::move(finding.remedy),     finding.stops,
          std::move(finding.fix),        assumes_release};
}

Diagnostic diagnostic_of(const Config& config, RuleFinding found, const Options& options) {
  Finding& finding = found.finding;
  if (const ConfigFile& file = config.files[finding.span.file]; file.is_private) {
    finding.message = without_quotations(finding.message, file);
    finding.remedy = without_quotations(finding.remedy, file);
  }
  std::optional<RelatedLocation> related;
  if (finding.related)
    related = related_location(config.locate(*finding.related), std::string(finding.related_role));
  Location location = safe_location(config, finding.span);
  Diagnostic diagnostic = diagnostic_at(std::move(location), std::move(found), config.release, options);
  diagnostic.related = std::move(related);
  return diagnostic;
}

// Takes the findings in accounts.cfg and reservations.cfg out of `findings`. Their rules avoid consequences
// by themselves.
std::vector<Diagnostic> take_accounting_findings(const Config& config, std::vector<RuleFinding>& findings,
                                                 const Options& options) {
  constexpr int most_on_a_line = 20;
  const auto taken = std::ranges::stable_partition(
      findings, [&](const RuleFinding& found) { return found.finding.span.file < config.files.size(); });
  std::ranges::stable_sort(taken, {}, [](const RuleFinding& found) { return found.finding.span; });
  std::map<std::tuple<FileId, int, const Rule*>, int> counts;
  std::vector<Diagnostic> diagnostics;
  for (RuleFinding& found : taken) {
    const Span span = found.finding.span;
    // A folder with only these two files has no other at which a finding could point.
    const SourceFile* source = accounting_source(config, span.file);
    if (source == nullptr || ++counts[{span.file, source->line_of(span.begin), found.rule}] > most_on_a_line)
      continue;
    if (ignored_in_plain_text(*source, found)) continue;
    diagnostics.push_back(diagnostic_at(source->locate(span), std::move(found), config.release, options));
  }
  findings.erase(taken.begin(), taken.end());
  return diagnostics;
}

void move_to_spec(std::vector<Diagnostic>& diagnostics, const Origin& origin) {
  for (Diagnostic& diagnostic : diagnostics) {
    relocate(diagnostic, origin);
    diagnostic.fix.reset();
  }
  // Several generated lines may come from one of the spec's, as those of a node type do.
  const auto identity = [](const Diagnostic& d) {
    return std::tie(d.location.file, d.location.line, d.location.column, d.rule, d.message);
  };
  std::ranges::stable_sort(diagnostics, {}, identity);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, identity).begin(), diagnostics.end());
}

std::vector<Diagnostic> check_up_to(Stage last_stage, const Cluster& cluster, const Options& options,
                                    const Origin& origin, const Review& review = {}) {
  const Config& config = *cluster.config;
  std::vector<RuleFinding> findings =
      run_rules({cluster, config, config.release, options.site_plugins, options.upgrade}, last_stage);
  // Before the cascade, so that an ignored finding hides no other.
  std::erase_if(findings, [&](RuleFinding& found) {
    const auto level = options.levels.find(std::string(found.rule->name));
    return (level != options.levels.end() && !level->second) ||
           (review && !review(*found.rule, found.finding));
  });
  std::vector<Diagnostic> in_accounting = take_accounting_findings(config, findings, options);
  // The Cluster is whole without the files of plugins.
  if (last_stage == Stage::text)
    std::erase_if(findings,
                  [&](const RuleFinding& found) { return config.files[found.finding.span.file].is_extra(); });
  for (RuleFinding& found : findings) excuse_unread_file(cluster, found);
  extend_to_cloud_controller(cluster, findings);
  std::erase_if(findings, [&](const RuleFinding& found) { return ignored_by_comment(config, found); });
  std::vector<Diagnostic> diagnostics;
  for (RuleFinding& found : drop_consequences(config, std::move(findings))) {
    settle_plugin_error(config, *found.rule, found.finding);
    diagnostics.push_back(diagnostic_of(config, std::move(found), options));
  }
  std::ranges::move(in_accounting, std::back_inserter(diagnostics));
  if (origin) move_to_spec(diagnostics, origin);
  return diagnostics;
}

}  // namespace

std::vector<Diagnostic> check(const Cluster& cluster, const Options& options, const Origin& origin) {
  return check_up_to(Stage::meaning, cluster, options, origin);
}

std::vector<Diagnostic> check_reviewed(const Cluster& cluster, const Options& options, const Review& review) {
  return check_up_to(Stage::meaning, cluster, options, {}, review);
}

std::vector<Diagnostic> reading_errors(const Cluster& cluster, const Origin& origin) {
  std::vector<Diagnostic> errors = check_up_to(Stage::text, cluster, {}, origin);
  std::erase_if(errors, [](const Diagnostic& d) { return d.severity != Severity::error; });
  return errors;
}

std::vector<std::string_view> rules_ignored_by(std::string_view comment) {
  const std::size_t at = comment.find("confc:");
  if (at == std::string_view::npos) return {};
  const auto words = split(comment.substr(at + 6), " \t\r,");
  if (words.empty() || words.front() != "ignore") return {};
  return {words.begin() + 1, words.end()};
}

}  // namespace confc::lint
