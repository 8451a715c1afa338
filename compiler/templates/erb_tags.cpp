#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/templates/tags.h"

namespace confc::templates {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The words and signs of Ruby or Puppet code. A string, a pattern or a variable is one word, and a comment
// none.
class CodeWords {
 public:
  explicit CodeWords(std::string_view code) : code_(code) {}

  // Empty at the end.
  std::string_view next() {
    while (at_ < code_.size() && code_[at_] != '\n' && (is_space(code_[at_]) || code_[at_] == '#'))
      at_ = code_[at_] == '#' ? std::min(code_.find('\n', at_), code_.size()) : at_ + 1;
    if (at_ == code_.size()) return {};
    const std::size_t begin = std::exchange(at_, std::min(end_of_word(), code_.size()));
    previous_ = current_;
    return current_ = code_.substr(begin, at_ - begin);
  }

  // Whether the word just read begins something, as `if` does in `x = if a` and does not in `x = 1 if a`.
  bool is_first() const { return expects_value(previous_) && !is_one_of(previous_, {"return", "next"}); }

 private:
  static bool expects_value(std::string_view before) {
    return before.empty() || (before.size() == 1 && before.find_first_of("\n;=(,[{|&!~?:<") == 0) ||
           is_one_of(before,
                     {"then", "else", "do", "begin", "if", "elsif", "unless", "when", "and", "or", "not"});
  }

  std::size_t end_of_word() const {
    const std::string_view rest = code_.substr(at_);
    if (rest[0] == '\'') return end_of_string(code_, at_);
    if (rest[0] == '"') return end_of_interpolated();
    if (rest.starts_with("/*")) return std::min(code_.find("*/", at_ + 2), code_.size()) + 2;
    if (rest[0] == '/' && expects_value(current_)) return end_of_string(code_, at_);
    // %w[a b] and the like
    if (const std::size_t kind = std::string_view("([{").find(rest.size() > 2 ? rest[2] : ' ');
        rest[0] == '%' && kind != std::string_view::npos && rest.find_first_of("wWiqQr", 1) == 1)
      return std::min(code_.find(")]}"[kind], at_), code_.size()) + 1;
    // With its sign, so that list.end, :if and `if:` are no keywords.
    const std::size_t name = rest.substr(0, 1).find_first_of(".:@$") == 0 ? 1 : 0;
    const auto end = std::find_if_not(rest.begin() + name, rest.end(), is_word_character);
    const auto size = static_cast<std::size_t>(end - rest.begin());
    return at_ + std::max<std::size_t>(1, size > name && end != rest.end() && *end == ':' ? size + 1 : size);
  }

  // "a #{b["c"]}" holds code, with strings of its own.
  std::size_t end_of_interpolated() const {
    int depth = 0;
    for (std::size_t at = at_ + 1; at < code_.size(); ++at) {
      const char c = code_[at];
      if (c == '"' && depth == 0) return at + 1;
      if (c == '{' && (depth > 0 || code_[at - 1] == '#' || code_[at - 1] == '$')) ++depth;
      if (c == '}' && depth > 0) --depth;
      if (c == '\\') ++at;
    }
    return code_.size();
  }

  std::string_view code_;
  std::size_t at_ = 0;
  std::string_view current_;
  std::string_view previous_;
};

// Adds the blocks that the last tag's code opens and closes. One that lies wholly within it prints nothing.
class BlockFinder {
 public:
  BlockFinder(Tags& tags, Language language) : tags_(tags), language_(language) {}

  void read(std::string_view code) {
    CodeWords words(code);
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      if (word == "{") {
        if (!std::exchange(is_open_already_, false)) open(TagStep::Kind::open);
      } else if (word == "}") {
        close();
      } else if (language_ == Language::erb) {
        read_ruby(word, words.is_first());
      } else if (word == "else" || word == "elsif") {
        reopen(word == "else" ? TagStep::Kind::otherwise : TagStep::Kind::alternative);
      }
    }
  }

 private:
  std::vector<TagStep>& steps() { return tags_.back().steps; }

  void read_ruby(std::string_view word, bool is_first) {
    if (word == "\n" || word == ";") is_loop_head_ = false;
    if (word == "end") {
      close();
    } else if (word == "def") {
      open(TagStep::Kind::open_deferred);
    } else if (word == "do") {
      if (!std::exchange(is_loop_head_, false)) open(TagStep::Kind::open);
    } else if (is_one_of(word, {"case", "begin"}) ||
               (is_first && is_one_of(word, {"if", "unless", "while", "until", "for"}))) {
      is_loop_head_ = is_one_of(word, {"while", "until", "for"});
      open(TagStep::Kind::open);
    } else if (is_one_of(word, {"else", "elsif", "when"}) || (is_first && word == "rescue")) {
      if (opened_here_ == 0)
        steps().push_back(
            {word == "else" ? TagStep::Kind::otherwise : TagStep::Kind::alternative, tags_.back().span});
    }
  }

  void open(TagStep::Kind kind) {
    steps().push_back({kind, tags_.back().span});
    ++opened_here_;
  }

  void close() {
    closed_its_own_ = opened_here_ > 0;
    if (!closed_its_own_) return steps().push_back({TagStep::Kind::close, tags_.back().span});
    steps().pop_back();
    --opened_here_;
  }

  // In Puppet's `} else {` the brace, which may be in the tag before, turns out to end only an alternative.
  void reopen(TagStep::Kind kind) {
    std::vector<TagStep>& last =
        steps().empty() && tags_.size() > 1 ? tags_[tags_.size() - 2].steps : steps();
    if (closed_its_own_ || last.empty() || last.back().kind != TagStep::Kind::close) return;
    last.back().kind = kind;
    is_open_already_ = true;
  }

  Tags& tags_;
  Language language_;
  int opened_here_ = 0;
  bool closed_its_own_ = false;
  bool is_open_already_ = false;
  bool is_loop_head_ = false;  // so that its `do` opens no second block
};

}  // namespace

OrMistake<Tags> erb_tags(std::string_view text, Language language) {
  Tags tags;
  for (std::size_t at = 0; (at = text.find("<%", at)) != std::string_view::npos; at = tags.back().span.end) {
    if (text.substr(at).starts_with("<%%")) {
      tags.push_back({.span = between(at, at + 3), .steps = {{TagStep::Kind::text, between(at, at + 2)}}});
      continue;
    }
    std::size_t begin = at + 2;
    std::size_t end = text.find("%>", begin);
    if (end == std::string_view::npos) return unclosed_tag(at, "<%", "%>");
    Tag& tag = tags.emplace_back(Tag{.span = between(at, end + 2)});
    const auto takes = [&](char sign) {
      const bool is_next = begin < end && text[begin] == sign;
      if (is_next) ++begin;
      return is_next;
    };
    if (takes('-')) tag.before = Trim::line;
    const bool prints = takes('=');
    const bool is_comment = !prints && takes('#');
    if (!is_comment && text.substr(begin, end - begin).find("<%") != std::string_view::npos)
      return unclosed_tag(at, "<%", "%>");
    if (begin < end && text[end - 1] == '-') {
      tag.after = Trim::line;
      --end;
    }
    // Chef drops the line of a statement that stands alone. For Puppet that is a blank line less.
    if (!prints && begins_its_line(text, at) && ends_its_line(text, tag.span.end))
      tag.before = tag.after = Trim::line;
    if (prints) tag.steps.push_back(printing(text, between(begin, end), tag.span));
    if (!is_comment) BlockFinder(tags, language).read(text.substr(begin, end - begin));
  }
  return tags;
}

}  // namespace confc::templates
