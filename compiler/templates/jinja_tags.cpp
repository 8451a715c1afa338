#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/templates/tags.h"

namespace confc::templates {
namespace {

struct Delimiters {
  std::string_view opener;
  std::string_view closer;
};

struct JinjaSettings {
  Delimiters value{"{{", "}}"};
  Delimiters statement{"{%", "%}"};
  Delimiters comment{"{#", "#}"};
  bool trim_blocks = false;
  bool lstrip_blocks = false;
};

// Ansible takes a first line such as `#jinja2: trim_blocks: False, variable_start_string: '[%'`.
void read_jinja_header(std::string_view header, JinjaSettings& settings) {
  const std::array<std::pair<std::string_view, std::string_view*>, 6> delimiters{
      {{"variable_start_string", &settings.value.opener},
       {"variable_end_string", &settings.value.closer},
       {"block_start_string", &settings.statement.opener},
       {"block_end_string", &settings.statement.closer},
       {"comment_start_string", &settings.comment.opener},
       {"comment_end_string", &settings.comment.closer}}};
  for (const std::string_view item : split(header)) {
    const auto words = split(item, ": \t\r\"'");
    if (words.size() != 2 || words[1].size() > 8) continue;
    if (words[0] == "trim_blocks") settings.trim_blocks = iequals(words[1], "true");
    if (words[0] == "lstrip_blocks") settings.lstrip_blocks = iequals(words[1], "true");
    for (const auto& [name, delimiter] : delimiters) {
      if (words[0] == name) *delimiter = words[1];
    }
  }
}

// Where the closer stands, outside strings and braces.
std::size_t find_jinja_closer(std::string_view text, std::size_t at, const Delimiters& delimiters) {
  for (int depth = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (depth <= 0 && rest.starts_with(delimiters.closer)) return at;
    if (rest.starts_with(delimiters.opener)) break;
    depth += static_cast<int>(rest[0] == '{') - static_cast<int>(rest[0] == '}');
    at = rest[0] == '"' || rest[0] == '\'' ? end_of_string(text, at) : at + 1;
  }
  return std::string_view::npos;
}

OrMistake<std::vector<TagStep>> jinja_statement(std::string_view code, Span tag) {
  using enum TagStep::Kind;
  using Steps = std::vector<TagStep>;
  static const std::vector<std::string_view> known{
      "if",    "elif",     "else", "endif",   "for",    "endfor",    "set",   "endset",   "include",
      "macro", "endmacro", "call", "endcall", "filter", "endfilter", "block", "endblock", "with",
      "raw",   "endraw",   "from", "endwith", "import", "extends",   "do",    "break",    "continue"};
  const std::string_view word = leading_word(code);
  if (word == "if" || word == "for") return Steps{{open, tag, word}};
  if (word == "elif") return Steps{{alternative, tag, "if"}};
  if (word == "else") return Steps{{otherwise, tag}};
  if (word == "block" || word == "with" || word == "raw" || word == "autoescape")
    return Steps{{open_certain, tag, word}};
  if (word == "macro" ||
      (word == "set" && code.substr(0, code.find('|')).find('=') == std::string_view::npos))
    return Steps{{open_deferred, tag, word}};
  if (word == "call" || word == "filter") return Steps{{lines, tag}, {open_deferred, tag, word}};
  if (word == "include" || word == "extends") return Steps{{lines, tag}};
  // These two kinds are Salt's.
  if (word.starts_with("load_")) return Steps{{open_deferred, tag, "load"}};
  if (word.starts_with("import_")) return Steps{};
  if (word.starts_with("end") && word.size() > 3) return Steps{{close, tag, word.substr(3)}};
  if (std::ranges::count(known, word) > 0) return Steps{};
  return tl::unexpected(Mistake{tag, fmt::format("`{}` is not a statement of Jinja", word.substr(0, 80)),
                                word == "end" ? "Write `endif` or `endfor`."
                                              : suggestion(word, known, "Correct it, or delete the tag.")});
}

// As in {{ ansible_managed | comment }}.
bool prints_a_comment(std::string_view code) {
  const std::size_t bar = code.rfind('|');
  if (bar == std::string_view::npos) return false;
  const std::string_view filter = trim(code.substr(bar + 1));
  return filter == "comment" || filter == "ansible.builtin.comment";
}

class JinjaReader {
 public:
  JinjaReader(std::string_view text, Language language) : text_(text) {
    settings_.trim_blocks = language == Language::ansible;
    if (constexpr std::string_view mark = "#jinja2:"; text.starts_with(mark)) {
      at_ = std::min(text.find('\n'), text.size());
      read_jinja_header(text.substr(mark.size(), at_ - mark.size()), settings_);
    }
  }

  OrMistake<Tags> read() {
    Tags tags;
    for (bool is_raw = false; at_ < text_.size();) {
      const Delimiters* kind = opener_here();
      if (kind == nullptr || (is_raw && !ends_raw(*kind))) {
        ++at_;
        continue;
      }
      auto tag = read_tag(*kind);
      if (!tag) return tl::unexpected(tag.error());
      is_raw = !is_raw && !tag->steps.empty() && tag->steps[0].block == "raw";
      at_ = tag->span.end;
      tags.push_back(std::move(*tag));
    }
    return tags;
  }

 private:
  const Delimiters* opener_here() const {
    for (const Delimiters* kind : {&settings_.value, &settings_.statement, &settings_.comment}) {
      if (text_.substr(at_).starts_with(kind->opener)) return kind;
    }
    return nullptr;
  }

  bool ends_raw(const Delimiters& kind) const {
    const std::size_t word = text_.find_first_not_of("-+ \t", at_ + kind.opener.size());
    return &kind == &settings_.statement && word != std::string_view::npos &&
           text_.substr(word).starts_with("endraw");
  }

  OrMistake<Tag> read_tag(const Delimiters& kind) const {
    std::size_t begin = at_ + kind.opener.size();
    std::size_t end =
        &kind == &settings_.comment ? text_.find(kind.closer, begin) : find_jinja_closer(text_, begin, kind);
    if (end == std::string_view::npos) return unclosed_tag(at_, kind.opener, kind.closer);
    Tag tag{.span = between(at_, end + kind.closer.size())};
    if (&kind != &settings_.value) {
      if (settings_.lstrip_blocks) tag.before = Trim::line;
      if (settings_.trim_blocks) tag.after = Trim::block;
    }
    const auto is_sign = [&](std::size_t at) {
      return begin < end && (text_[at] == '-' || text_[at] == '+');
    };
    if (is_sign(begin)) tag.before = text_[begin++] == '-' ? Trim::all : Trim::none;
    if (is_sign(end - 1)) tag.after = text_[--end] == '-' ? Trim::all : Trim::none;
    const std::string_view code = text_.substr(begin, end - begin);
    if (&kind == &settings_.value && !prints_a_comment(code))
      tag.steps = {printing(text_, between(begin, end), tag.span)};
    if (&kind != &settings_.statement) return tag;
    return jinja_statement(code, tag.span).map([&](std::vector<TagStep> steps) {
      tag.steps = std::move(steps);
      // The newline that is dropped is made up for by the last one of what is printed.
      if (!tag.steps.empty() && tag.steps[0].kind == TagStep::Kind::lines) tag.after = Trim::none;
      return std::move(tag);
    });
  }

  std::string_view text_;
  JinjaSettings settings_;
  std::size_t at_ = 0;
};

}  // namespace

OrMistake<Tags> jinja_tags(std::string_view text, Language language) {
  return JinjaReader(text, language).read();
}

}  // namespace confc::templates
