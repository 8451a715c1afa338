#include "compiler/lint/support/slips.h"

#include <cstdint>

#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {

Scope scope_within(Scope file, const syntax::Line& line) {
  const Key* head = line.pairs.empty() ? nullptr : find_key(file, line.pairs.front().key);
  return head != nullptr && head->opens ? *head->opens : file;
}

const Key* swallowed_key(const Config& config, Scope file, const syntax::Line& line,
                         const syntax::Pair& pair) {
  const std::size_t sign = pair.value.find('=');
  if (sign == std::string::npos || config.text(pair.value_span).starts_with('"')) return nullptr;
  const Scope scope = scope_within(file, line);
  const std::string_view word = std::string_view(pair.value).substr(0, sign);
  const Key* own = find_key(&pair == &line.pairs.front() ? file : scope, pair.key);
  const Key* key = find_key(scope, word);
  if (key == nullptr) key = find_key(file, word);
  if (key == nullptr || own == nullptr || own->name == "JobDefaults" || find_choice(*own, word) != nullptr)
    return nullptr;
  // Without a gap, `Features=port=2` is a feature and `Features=Port=2` a slip.
  const bool has_gap = is_space(config.files[pair.value_span.file].source.bytes()[pair.value_span.begin - 1]);
  return has_gap || key->name == word ? key : nullptr;
}

bool report_needless_backslash(const Config& config, const syntax::Line& line, Span key, Stops stops,
                               Report& report) {
  const std::string_view before = config.text({key.file, line.span.begin, key.begin});
  const std::size_t last = before.find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos || before[last] != '\\' ||
      before.find('\n', last) == std::string_view::npos)
    return false;
  const auto at = line.span.begin + static_cast<std::uint32_t>(last);
  const Span backslash{key.file, at, at + 1};
  report
      .error(backslash, stops,
             "this backslash joins the next line to this one, but that line begins a new setting",
             "Delete the backslash; `--fix` does.")
      .with_fix({"delete the backslash", {{backslash, ""}}, true});
  return true;
}

std::string_view newline_of(const Config& config, const syntax::Line& line) {
  return config.text(line.span).ends_with("\r\n") ? "\r\n" : "\n";
}

}  // namespace confc::lint
