#include <algorithm>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/slips.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

struct SyntaxAdvice {
  std::string message;
  std::string remedy;
  std::optional<Fix> fix;
};

Span within(Span span, std::size_t begin, std::size_t end) {
  return {span.file, span.begin + static_cast<std::uint32_t>(begin),
          span.begin + static_cast<std::uint32_t>(end)};
}

// The stray begins its line with the name of a key: `KillWait 30`, `KillWait: 30` or `KillWait=`.
SyntaxAdvice advise_on_key(const Key& key, const syntax::Line& line, std::string_view raw, Span span) {
  const std::size_t value = raw.find_first_not_of(" \t:=", key.name.size());
  if (value == std::string_view::npos) {
    return {fmt::format("`{}` has no value", key.name), "Give it a value, or delete it to leave it unset."};
  }
  if (raw.find('=') != std::string_view::npos) return {};
  const bool colon = trim(raw.substr(key.name.size())).starts_with(':');
  const bool one_word = std::ranges::none_of(raw.substr(value), is_space);
  return {fmt::format("expected `=` after `{}`{}", key.name, colon ? ", found `:`" : ""),
          fmt::format("Write `{}`.", hide_passwords(fmt::format("{}={}", key.name, raw.substr(value, 60)))),
          Fix{"write `=`",
              {{within(span, key.name.size(), value), "="}},
              one_word && (colon || line.pairs.empty())}};
}

// The stray follows a pair, so it is most likely the rest of that pair's value.
SyntaxAdvice advise_after_pair(const syntax::Pair& pair, std::string_view text) {
  const std::string message = fmt::format("text follows the value of `{}`", pair.key);
  if (pair.value.starts_with('"')) {
    return {fmt::format("the quote after `{}=` is not closed", pair.key),
            "Close it. Inside quotes, write `#` as `\\#`."};
  }
  if (pair.value.starts_with('\'')) return {message, "Slurm knows only double quotes."};
  if (pair.value.ends_with(',') || text.starts_with(',')) return {message, "Write the list without spaces."};
  return {message, "Put a value that holds spaces in double quotes, and begin a comment with `#`."};
}

SyntaxAdvice advise(const Config& config, Scope scope, const syntax::Line& line, const syntax::Stray& stray) {
  const std::string_view text = stray.text;
  const std::string_view word = text.substr(0, text.find_first_of(" \t:="));
  if (!line.include.empty()) return {"text follows the path", "Include takes one path, without spaces."};
  if (iequals(word, "include")) {
    if (text.size() == word.size()) return {"`Include` has no path", "Name a file, or delete the line."};
    const Span indent{stray.span.file, line.span.begin, stray.span.begin};
    return {"`Include` must begin its line and be followed by a space",
            "Write `Include PATH`, without indentation.",
            Fix{"remove the indentation",
                {{indent, ""}},
                indent.end > indent.begin && trim(config.text(indent)).empty()}};
  }
  if (text.starts_with("//") || text.starts_with(';')) {
    return {fmt::format("`{}` does not begin a comment", text.starts_with(';') ? ";" : "//"), "Use `#`."};
  }
  const syntax::Pair* before = nullptr;
  for (const syntax::Pair& pair : line.pairs) {
    if (pair.key_span < stray.span) before = &pair;
  }
  if (const Key* key = find_key(before == nullptr ? scope : scope_within(scope, line), word)) {
    SyntaxAdvice advice = advise_on_key(*key, line, config.text(stray.span), stray.span);
    if (!advice.message.empty()) return advice;
  }
  if (before != nullptr) return advise_after_pair(*before, text);
  if (text.starts_with('['))
    return {"Slurm's files have no sections", "Delete the line, or begin it with `#`."};
  return {"this is not a `Key=Value` setting",
          "Correct it, or begin the line with `#` to make it a comment."};
}

// `Include=a.conf`, `Include = a.conf` or `Include: a.conf`.
bool report_include_sign(const Config& config, Scope scope, const syntax::Line& line, Report& report) {
  constexpr std::string_view word = "Include";
  const std::string_view text = config.text(line.span);
  const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
  if (!istarts_with(text.substr(start), word)) return false;
  const std::size_t sign = text.find_first_not_of(" \t", start + word.size());
  if (sign == std::string_view::npos || (text[sign] != '=' && text[sign] != ':')) return false;
  const std::size_t path = std::min(text.find_first_not_of(" \t", sign + 1), text.size());
  const auto named = split(text.substr(path), " \t\r\n");
  report
      .error(within(line.span, start, sign + 1), readers_of(scope),
             fmt::format("`Include` takes a space, not `{}`", text[sign]),
             fmt::format("Write `Include {}`.", named.empty() ? "PATH" : named.front().substr(0, 80)))
      .with_fix({"write a space",
                 {{within(line.span, 0, path), fmt::format("{} ", text.substr(start, word.size()))}},
                 !named.empty()})
      .explains = Explains::its_lines;
  return true;
}

void check_syntax(const Context& context, Report& report) {
  for (const ConfigFile& file : context.config.files) {
    for (const syntax::Line& line : file.document.lines) {
      if (report_include_sign(context.config, file.scope, line, report)) continue;
      if (line.strays.empty()) continue;
      SyntaxAdvice advice = advise(context.config, file.scope, line, line.strays.front());
      report.error(line.strays.front().span, readers_of(file.scope), advice.message, advice.remedy).fix =
          advice.fix;
    }
  }
}

}  // namespace

extern const Rule syntax_rule{
    .name = "syntax",
    .stage = Stage::text,
    .summary = "A line is not made of `Key=Value` settings.",
    .explanation =
        "Slurm refuses the whole file when one line has text that is not a setting, an `Include` or a "
        "comment. A value cannot be empty, and needs double quotes when it holds a space. `#` begins a "
        "comment even inside quotes, unless it is written `\\#`.",
    .bad = "MaxJobCount: 20000\n",
    .good = "MaxJobCount=20000\n",
    .check = check_syntax,
};

}  // namespace confc::lint
