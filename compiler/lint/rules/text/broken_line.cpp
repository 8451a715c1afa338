#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/slips.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::string_view restore_line = "Restore the rest of the line from the original.";

// The shortest key that begins with the word, and is longer.
const Key* key_cut_to(std::string_view word, Scope scope, Release release) {
  const Key* found = nullptr;
  if (word.size() < 3 || find_key(scope, word) != nullptr) return nullptr;
  for (const Key& key : keys_of(scope)) {
    const bool begins = word.size() < 5 ? key.name.starts_with(word) : istarts_with(key.name, word);
    if (begins && key.parsed.contains(release) && (found == nullptr || key.name.size() < found->name.size()))
      found = &key;
  }
  return found;
}

// What nano and other editors show where a line goes on beyond the window.
bool ends_in_window_mark(std::string_view word) {
  return word.size() > 1 && (word.ends_with('$') || word.ends_with('>')) &&
         word.find('<') == std::string_view::npos;
}

void report_wrapped(const Config& config, Span last, Span next, std::string message, Report& report) {
  const Span gap{last.file, last.end, next.begin};
  report.warning({last.file, last.begin, next.end}, std::move(message), "Join the two lines.")
      .with_fix({"join the lines", {{gap, ""}}, trim(config.text(gap)).empty()})
      .explains = Explains::its_lines;
}

void check_last_word(const Config& config, Scope file, const syntax::Line& line, const syntax::Line* next,
                     Report& report) {
  const Span last = line.strays.front().span;
  std::string_view word = config.text(last);
  // After these, a further word is more likely the rest of the value.
  if (!line.pairs.empty() &&
      (line.pairs.back().key_span > last || iequals(line.pairs.back().key, "Reason") ||
       names_a_secret(line.pairs.back().key) || line.pairs.back().value.ends_with(',')))
    return;
  const Scope scope = scope_within(file, line);
  if (next != nullptr && !next->pairs.empty()) {
    if (const Key* key = find_key(scope, std::string(word) + next->pairs.front().key)) {
      return report_wrapped(config, last, next->pairs.front().key_span,
                            fmt::format("the line is broken in the middle of `{}`", key->name), report);
    }
  }
  if (ends_in_window_mark(word)) word.remove_suffix(1);
  const Key* key = key_cut_to(word, scope, config.release);
  if (key == nullptr) return;
  const bool ends_file = next == nullptr && !config.text(line.span).ends_with('\n');
  report
      .warning(last, fmt::format("`{}` looks like `{}` cut short, with no value", word, key->name),
               ends_file
                   ? "The file ends here, so the copy may be incomplete. Restore the rest from the original."
                   : std::string(restore_line))
      .explains = Explains::its_lines;
}

void check_last_value(const Config& config, Scope file, const syntax::Line& line, const syntax::Line* next,
                      Report& report) {
  const syntax::Pair& pair = line.pairs.back();
  const std::string_view value = config.text(pair.value_span);
  if (value.ends_with(',') && next != nullptr && next->include.empty()) {
    const bool begins_stray =
        !next->strays.empty() &&
        (next->pairs.empty() || next->strays.front().span < next->pairs.front().key_span);
    const bool begins_option = !next->pairs.empty() && find_key(file, next->pairs.front().key) == nullptr &&
                               find_key(scope_within(file, line), next->pairs.front().key) == nullptr;
    if (begins_stray || begins_option) {
      return report_wrapped(
          config, pair.value_span, begins_stray ? next->strays.front().span : next->pairs.front().key_span,
          fmt::format("the list of `{}` goes on in the next line, which Slurm reads by itself", pair.key),
          report);
    }
  }
  const std::size_t bracket = value.find_last_of("[]");
  const bool in_range = bracket != std::string_view::npos && value[bracket] == '[' && !is_digit(value.back());
  const bool is_marked = ends_in_window_mark(value);
  if ((!is_marked && !(in_range && value.find_last_of("[-,") == value.size() - 1)) ||
      (file != Scope::slurm && file != Scope::gres && file != Scope::topology) || names_a_secret(pair.key))
    return;
  report
      .warning(pair.value_span,
               is_marked ? fmt::format("the line ends in `{}`, as where an editor's window cuts it short",
                                       value.back())
                         : fmt::format("the line is cut short in the middle of the value of `{}`", pair.key),
               std::string(restore_line))
      .explains = Explains::its_lines;
}

void check_broken_line(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    const std::span<const syntax::Line> lines = file.document.lines;
    for (const syntax::Line& line : lines) {
      const syntax::Line* next = &line == &lines.back() ? nullptr : &line + 1;
      if (line.strays.size() == 1 && line.include.empty()) {
        check_last_word(context.config, file.scope, line, next, report);
      } else if (line.strays.empty() && !line.pairs.empty()) {
        check_last_value(context.config, file.scope, line, next, report);
      }
    }
  }
}

}  // namespace

extern const Rule broken_line_rule{
    .name = "broken-line",
    .stage = Stage::text,
    .summary = "A line is cut short, or goes on in the next without a backslash.",
    .explanation =
        "Text copied from a terminal, a mail or an editor's window is cut or wrapped at its edge, and an "
        "interrupted copy ends in the middle of a word. The finding is an error when Slurm refuses what is "
        "left.",
    .bad = "NodeName=n[1-4] CPUs=4 RealMem\n",
    .good = "NodeName=n[1-4] CPUs=4 RealMemory=8000\n",
    .check = check_broken_line,
};

}  // namespace confc::lint
