#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "compiler/source/source.h"
#include "compiler/templates/language.h"

// The tags of a template, in terms that all languages share. No code in them is run.
namespace confc::templates {

// What keeps a template from being rendered at all.
struct Mistake {
  Span span;
  std::string message;
  std::string remedy;
};

template <typename T>
using OrMistake = tl::expected<T, Mistake>;

struct TagStep {
  enum class Kind {
    text,           // prints its span, as {{ ' ' }} does
    newline,        // prints one
    value,          // prints something unknown
    lines,          // the same, and it may well be whole lines
    open,           // a condition or a loop
    open_certain,   // a block that is printed once, as it stands
    open_deferred,  // a block that is printed elsewhere or not at all, such as a macro
    alternative,    // elif
    otherwise,      // else
    close,
  };
  Kind kind = Kind::value;
  Span span;
  std::string_view block;  // Jinja's `for` in both `for` and `endfor`; empty where ends are not named
};

// The white space beside a tag that is not printed.
enum class Trim {
  none,
  line,   // the indentation before it, or the newline after it
  block,  // the newline after it, by Jinja's trim_blocks
  all,
};

struct Tag {
  Span span;
  Trim before = Trim::none;
  Trim after = Trim::none;
  std::vector<TagStep> steps;
};

using Tags = std::vector<Tag>;

OrMistake<Tags> jinja_tags(std::string_view text, Language language);
OrMistake<Tags> erb_tags(std::string_view text, Language language);  // and those of EPP
OrMistake<Tags> go_tags(std::string_view text);
Tags field_tags(std::string_view text);

// What the readers of those languages share.

inline Span between(std::size_t begin, std::size_t end) {
  return {0, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}
inline std::string_view text_at(std::string_view text, Span span) {
  return text.substr(span.begin, span.end - span.begin);
}
bool is_word_character(char c);
// After any white space.
std::string_view leading_word(std::string_view text);
// The offset after the string whose quote is at `at`, or the end of the text.
std::size_t end_of_string(std::string_view text, std::size_t at);
// Whether only white space stands between a place and the start, or the end, of its line.
bool begins_its_line(std::string_view text, std::size_t at);
bool ends_its_line(std::string_view text, std::size_t at);
// What printing `code` does: a plain string is text, and anything else is unknown.
TagStep printing(std::string_view text, Span code, Span tag);
tl::unexpected<Mistake> unclosed_tag(std::size_t at, std::string_view opener, std::string_view closer);

}  // namespace confc::templates
