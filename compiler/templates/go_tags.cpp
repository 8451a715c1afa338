#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/templates/tags.h"

namespace confc::templates {
namespace {

// Where }} stands, outside strings and comments.
std::size_t find_go_closer(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("}}")) return at;
    if (rest.starts_with("{{")) break;
    if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else {
      at = rest[0] == '"' || rest[0] == '\'' || rest[0] == '`' ? end_of_string(text, at) : at + 1;
    }
  }
  return std::string_view::npos;
}

bool is_go_assignment(std::string_view code) {
  if (!code.starts_with('$')) return false;
  const std::string_view rest = trim(code.substr(1 + leading_word(code.substr(1)).size()));
  return rest.starts_with(":=") || rest.starts_with('=');
}

std::vector<TagStep> go_action(std::string_view source, Span inside, Span tag) {
  using enum TagStep::Kind;
  const std::string_view code = trim(text_at(source, inside));
  const std::string_view word = leading_word(code);
  if (word == "if" || word == "range" || word == "with") return {{open, tag}};
  if (word == "else") return {{code == word ? otherwise : alternative, tag}};
  if (word == "end") return {{close, tag}};
  if (word == "define") return {{open_deferred, tag}};
  if (word == "block") return {{open_certain, tag}};
  // `fail` is Helm's, and `abort` and `nobackup` are Warewulf's.
  if (code.starts_with("/*") || is_go_assignment(code) || word == "break" || word == "continue" ||
      word == "fail" || word == "abort" || word == "nobackup")
    return {};
  // Helm's nindent begins a line.
  if (code.find("nindent ") != std::string_view::npos) return {{newline, tag}, {lines, tag}};
  return {printing(source, inside, tag)};
}

}  // namespace

OrMistake<Tags> go_tags(std::string_view text) {
  Tags tags;
  for (std::size_t at = 0; (at = text.find("{{", at)) != std::string_view::npos; at = tags.back().span.end) {
    std::size_t begin = at + 2;
    std::size_t end = find_go_closer(text, begin);
    if (end == std::string_view::npos) return unclosed_tag(at, "{{", "}}");
    Tag tag{.span = between(at, end + 2)};
    // Without the space, the dash is a minus sign.
    if (end - begin >= 2 && text[begin] == '-' && is_space(text[begin + 1])) {
      tag.before = Trim::all;
      ++begin;
    }
    if (end - begin >= 2 && text[end - 1] == '-' && is_space(text[end - 2])) {
      tag.after = Trim::all;
      --end;
    }
    tag.steps = go_action(text, between(begin, end), tag.span);
    tags.push_back(std::move(tag));
  }
  return tags;
}

}  // namespace confc::templates
