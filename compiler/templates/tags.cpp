#include "compiler/templates/tags.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::templates {

bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view leading_word(std::string_view text) {
  const auto begin = std::ranges::find_if_not(text, is_space);
  return {begin, std::find_if_not(begin, text.end(), is_word_character)};
}

std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  for (++at; at < text.size() && text[at] != quote; ++at) {
    if (text[at] == '\\' && quote != '`') ++at;
  }
  return std::min(at + 1, text.size());
}

bool begins_its_line(std::string_view text, std::size_t at) {
  const std::size_t last = text.substr(0, at).find_last_not_of(" \t");
  return last == std::string_view::npos || text[last] == '\n';
}

bool ends_its_line(std::string_view text, std::size_t at) {
  const std::size_t next = text.find_first_not_of(" \t\r", at);
  return next == std::string_view::npos || text[next] == '\n';
}

TagStep printing(std::string_view text, Span code, Span tag) {
  const std::string_view quoted = trim(text_at(text, code));
  if (quoted.size() < 2 || (quoted[0] != '"' && quoted[0] != '\'' && quoted[0] != '`') ||
      quoted.find(quoted[0], 1) != quoted.size() - 1) {
    return {TagStep::Kind::value, tag};
  }
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  if (inside == "\\n") return {TagStep::Kind::newline, tag};
  if (inside.find_first_of("\\\n$#") != std::string_view::npos && inside != "#")
    return {TagStep::Kind::value, tag};
  const auto begin = static_cast<std::size_t>(inside.data() - text.data());
  return {TagStep::Kind::text, between(begin, begin + inside.size())};
}

tl::unexpected<Mistake> unclosed_tag(std::size_t at, std::string_view opener, std::string_view closer) {
  return tl::unexpected(Mistake{between(at, at + opener.size()), fmt::format("`{}` is not closed", opener),
                                fmt::format("End the tag with `{}`, and close each string in it.", closer)});
}

Tags field_tags(std::string_view text) {
  Tags tags;
  for (std::size_t at = 0; (at = text.find('{', at)) != std::string_view::npos;) {
    const std::size_t end = text.find_first_of("{}\n", at + 1);
    if (end != std::string_view::npos && text[end] == '}') {
      const Span span = between(at > 0 && text[at - 1] == '$' ? at - 1 : at, end + 1);
      tags.push_back({.span = span, .steps = {{TagStep::Kind::value, span}}});
    }
    at = end;
  }
  return tags;
}

}  // namespace confc::templates
