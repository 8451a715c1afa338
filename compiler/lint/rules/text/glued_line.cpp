#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/slips.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// A key that begins in the middle of a word.
struct Glue {
  Span key_span;
  std::string_view name;
  bool needs_line = false;  // else a space
  bool after_comma = false;
};

// Follows one logical line from left to right, as it would read with its glued keys set apart.
class GlueFinder {
 public:
  GlueFinder(const Config& config, Scope file, const syntax::Line& line)
      : config_(config), file_(file), line_(line), scope_(scope_within(file, line)) {}

  std::vector<Glue> find() && {
    if (!line_.include.empty()) search(line_.include_span, nullptr);
    for (const syntax::Pair& pair : line_.pairs) {
      const Key* key = find_key(&pair == &line_.pairs.front() ? file_ : scope_, pair.key);
      if (key == nullptr) continue;
      seen_.insert(key->name);
      if (config_.text(pair.value_span).starts_with('"')) {
        search_after_quotes(pair.value_span, 0);
      } else if (swallowed_key(config_, file_, line_, pair) == nullptr) {
        search(pair.value_span, key);
      }
    }
    if (!line_.strays.empty()) search_stray(line_.strays.front());
    return std::move(found_);
  }

 private:
  // Only the manual's own spelling counts, since an option may end like a key. NodeName and its like are
  // safe.
  const Key* key_named(Scope scope, std::string_view word) const {
    const Key* key = find_key(scope, word);
    const bool is_plain = key != nullptr && (key->name == word || (key->opens && word.size() >= 8));
    return is_plain && key->parsed.contains(config_.release) ? key : nullptr;
  }

  // A comma parts the items of these, whose names may be keys too.
  bool takes_options(const Key* key) const {
    return key == nullptr || key->name == "JobDefaults" || key->name == "Reason" ||
           (key->scope == file_ && !key->opens &&
            (key->type == ValueType::text || key->type == ValueType::list ||
             key->type == ValueType::options));
  }

  void search(Span span, const Key* owner) {
    constexpr std::size_t shortest = 4;
    constexpr std::size_t longest = 40;
    const std::string_view text = config_.text(span);
    for (std::size_t start = 0, sign = 0; (sign = text.find('=', start)) != std::string_view::npos;
         start = sign + 1) {
      for (std::size_t at = std::max(start + 1, sign - std::min(sign, longest)); at + shortest <= sign;
           ++at) {
        const std::string_view word = text.substr(at, sign - at);
        const Key* own = scope_ == file_ ? nullptr : key_named(scope_, word);
        const Key* outer = key_named(file_, word);
        if (own == nullptr && outer == nullptr) continue;
        const bool after_comma = text[at - 1] == ',';
        // A pasted space has a rule of its own.
        const bool after_pasted = static_cast<unsigned char>(text[at - 1]) >= 0x80;
        if (after_pasted || text[at - 1] == '_' || text[at - 1] == ';' ||
            (after_comma && takes_options(owner)))
          break;
        owner = own == nullptr || (outer != nullptr && seen_.contains(own->name)) ? outer : own;
        const auto begin = span.begin + static_cast<std::uint32_t>(at);
        found_.push_back({{span.file, begin, begin + static_cast<std::uint32_t>(word.size())},
                          owner->name,
                          owner == outer,
                          after_comma});
        if (owner == outer) {
          scope_ = outer->opens.value_or(file_);
          seen_.clear();
        }
        seen_.insert(owner->name);
        break;
      }
    }
  }

  void search_after_quotes(Span span, std::size_t open) {
    const std::string_view text = config_.text(span);
    const std::size_t close = text.find('"', open + 1);
    if (close == std::string_view::npos) return;
    const std::size_t end = std::min(text.find_first_of(" \t", close), text.size());
    search({span.file, span.begin + static_cast<std::uint32_t>(close),
            span.begin + static_cast<std::uint32_t>(end)},
           nullptr);
  }

  // `Reason="bad fan"NodeName=n2` is no pair at all, and `KillWait=30Include a.conf` ends in a word too many.
  void search_stray(const syntax::Stray& stray) {
    if (const std::size_t sign = config_.text(stray.span).find("=\""); sign != std::string_view::npos)
      return search_after_quotes(stray.span, sign + 1);
    constexpr std::string_view include = "Include";
    const auto size = static_cast<std::uint32_t>(include.size());
    const Span before = line_.pairs.empty() ? line_.include_span : line_.pairs.back().value_span;
    if (before.end > stray.span.begin || before.end - before.begin <= size) return;
    const Span word{before.file, before.end - size, before.end};
    if (iequals(config_.text(word), include)) found_.push_back({word, include, true});
  }

  const Config& config_;
  Scope file_;
  const syntax::Line& line_;
  Scope scope_;
  std::set<std::string_view> seen_;
  std::vector<Glue> found_;
};

void report_glue(const Config& config, const ConfigFile& file, const syntax::Line& line,
                 const std::vector<Glue>& found, Report& report) {
  Fix fix{.description = "set the keys apart", .safe = true};
  for (const Glue& glue : found) {
    const Span at = glue.key_span;
    fix.edits.push_back({{at.file, at.begin - (glue.after_comma ? 1U : 0U), at.begin},
                         std::string(glue.needs_line ? newline_of(config, line) : " ")});
  }
  const Glue& first = found.front();
  const std::string_view gap = first.needs_line ? "line break" : "space";
  Finding& finding = report.warning(
      first.key_span,
      first.after_comma ? fmt::format("a comma stands before `{}` in place of a {}", first.name, gap)
                        : fmt::format("a {} is missing before `{}`", gap, first.name),
      fmt::format("Slurm takes it for part of the value before it. Put a {} there; `--fix` does.{}", gap,
                  first.needs_line && !first.after_comma ? " A template may have trimmed it." : ""));
  const bool loses_line = std::ranges::any_of(found, &Glue::needs_line) && !file.is_extra();
  finding.with_fix(fix).explains = loses_line ? Explains::its_lines_and_meaning : Explains::its_lines;
}

void check_glued_line(const Context& context, Report& report) {
  const auto holds_sign = [](const syntax::Pair& pair) { return pair.value.find('=') != std::string::npos; };
  for (const ConfigFile& file : context.config.files) {
    for (const syntax::Line& line : file.document.lines) {
      if (line.strays.empty() && line.include.empty() && std::ranges::none_of(line.pairs, holds_sign))
        continue;
      const std::vector<Glue> found = GlueFinder(context.config, file.scope, line).find();
      if (!found.empty()) report_glue(context.config, file, line, found, report);
    }
  }
}

}  // namespace

extern const Rule glued_line_rule{
    .name = "glued-line",
    .stage = Stage::text,
    .summary = "A line break or a space is missing before a key.",
    .explanation =
        "Slurm takes the key for part of the value before it. Templates that trim their line ends do this, "
        "and so does appending to a file that has no final newline. The finding is an error when Slurm then "
        "refuses the file.",
    .bad = "NodeName=n1 CPUs=4 RealMemory=8000PartitionName=batch Nodes=n1\n",
    .good = "NodeName=n1 CPUs=4 RealMemory=8000\nPartitionName=batch Nodes=n1\n",
    .check = check_glued_line,
};

}  // namespace confc::lint
