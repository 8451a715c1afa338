#include "compiler/lint/cascade.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/model/edits.h"

namespace confc::lint {
namespace {

// The logical lines that a span touches.
Span whole_lines(const Config& config, Span span) {
  const syntax::Line* first = line_at(config, span);
  if (first == nullptr) return span;
  const std::uint32_t last_byte = span.end > span.begin ? span.end - 1 : span.begin;
  return {span.file, first->span.begin, line_at(config, {span.file, last_byte, last_byte})->span.end};
}

void absorb(Finding& cause, const Finding& effect) {
  if (effect.severity != Severity::error) return;
  cause.severity = Severity::error;
  if (effect.stops.slurmd)
    cause.stops.only_invalid = effect.stops.only_invalid && (cause.stops.only_invalid || !cause.stops.slurmd);
  cause.stops.slurmctld |= effect.stops.slurmctld;
  cause.stops.slurmd |= effect.stops.slurmd;
  cause.stops.slurmdbd |= effect.stops.slurmdbd;
}

std::vector<RuleFinding> keep_causes(const Config& config, std::vector<RuleFinding> findings) {
  std::vector<RuleFinding> kept;
  std::map<Span, std::size_t> causes;  // the lines explained, and by which of `kept`
  std::optional<std::size_t> cause_of_all;
  std::optional<std::size_t> cause_of_meaning;
  for (const RuleFinding& next : findings) {
    if (next.finding.explains == Explains::nothing) continue;
    if (next.finding.explains == Explains::everything && !cause_of_all) cause_of_all = kept.size();
    if (next.finding.explains == Explains::its_lines_and_meaning && !cause_of_meaning)
      cause_of_meaning = kept.size();
    const Span span = next.finding.span;
    causes.emplace(next.finding.explains < Explains::its_file ? whole_lines(config, span)
                                                              : Span{span.file, 0, UINT32_MAX},
                   kept.size());
    kept.push_back(next);
  }
  for (RuleFinding& next : findings) {
    const Span at = next.finding.span;
    if (next.finding.explains != Explains::nothing) continue;
    const auto after = causes.upper_bound({at.file, at.begin, UINT32_MAX});
    const auto cause = after == causes.begin() ? causes.end() : std::prev(after);
    if (cause != causes.end() && cause->first.file == at.file && at.begin < cause->first.end) {
      absorb(kept[cause->second].finding, next.finding);
    } else if (cause_of_all && !config.files[at.file].is_extra()) {
      absorb(kept[*cause_of_all].finding, next.finding);
    } else if (cause_of_meaning && next.rule->stage == Stage::meaning && !config.files[at.file].is_extra()) {
      absorb(kept[*cause_of_meaning].finding, next.finding);
    } else {
      kept.push_back(std::move(next));
    }
  }
  return kept;
}

void keep_earliest_stage(const Config& config, std::vector<RuleFinding>& findings) {
  const auto line_of = [&](const RuleFinding& f) { return line_at(config, f.finding.span); };
  std::map<const syntax::Line*, RuleFinding*> earliest;
  for (RuleFinding& next : findings) {
    if (next.finding.severity != Severity::error || line_of(next) == nullptr) continue;
    RuleFinding*& first = earliest[line_of(next)];
    if (first == nullptr || next.rule->stage < first->rule->stage) first = &next;
  }
  for (RuleFinding& next : findings) {
    const auto first = earliest.find(line_of(next));
    if (first == earliest.end() || first->second->rule->stage >= next.rule->stage) continue;
    absorb(first->second->finding, next.finding);
    next.rule = nullptr;
  }
  std::erase_if(findings, [](const RuleFinding& f) { return f.rule == nullptr; });
}

// Each finding carries its line, so thousands on one long line would cost the square of its length.
void limit_repeats(const Config& config, std::vector<RuleFinding>& findings) {
  constexpr int most_on_a_line = 20;
  std::map<std::tuple<FileId, int, const Rule*, Severity>, int> counts;
  std::erase_if(findings, [&](const RuleFinding& f) {
    const Span at = f.finding.span;
    return ++counts[{at.file, config.files[at.file].source.line_of(at.begin), f.rule, f.finding.severity}] >
           most_on_a_line;
  });
}

}  // namespace

std::vector<RuleFinding> drop_consequences(const Config& config, std::vector<RuleFinding> findings) {
  const auto stands_alone = [](const RuleFinding& f) { return f.finding.stands_alone; };
  std::vector<RuleFinding> alone;
  std::ranges::copy_if(findings, std::back_inserter(alone), stands_alone);
  std::erase_if(findings, stands_alone);
  findings = keep_causes(config, std::move(findings));
  keep_earliest_stage(config, findings);
  findings.insert(findings.end(), alone.begin(), alone.end());
  const auto place = [](const RuleFinding& f) {
    return std::tie(f.finding.span.file, f.finding.span.begin, f.rule->name, f.finding.message);
  };
  std::ranges::stable_sort(findings, {}, place);
  // A file that is included twice gives each of its findings twice.
  const auto repeats = std::ranges::unique(findings, {}, place);
  findings.erase(repeats.begin(), repeats.end());
  limit_repeats(config, findings);
  return findings;
}

}  // namespace confc::lint
