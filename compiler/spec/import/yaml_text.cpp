#include "compiler/spec/import/yaml_text.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec {
namespace {

constexpr std::size_t line_width = 110;
constexpr std::size_t most_items_a_line_each = 8;

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

bool can_stand_bare(std::string_view text, bool in_flow) {
  constexpr std::string_view indicators = "-?:,[]{}#&*!|>'\"%@`~<= ";
  return !text.empty() && indicators.find(text.front()) == std::string_view::npos && !iequals(text, "null") &&
         !text.ends_with(':') && !text.ends_with(' ') && text.find(": ") == std::string_view::npos &&
         text.find_first_of(in_flow ? "#,[]{}?" : "#") == std::string_view::npos &&
         std::ranges::none_of(text, is_control);
}

std::string scalar_text(std::string_view text, bool in_flow) {
  if (can_stand_bare(text, in_flow)) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  }
  return quoted + '"';
}

// The text of a value in brackets, cut where a line may end.
void add_flow_words(const Yaml& node, const std::string& before, std::vector<std::string>& words) {
  if (node.kind == Yaml::Kind::scalar) return words.push_back(before + scalar_text(node.text, true));
  const bool is_map = node.kind == Yaml::Kind::map;
  std::string start = before + (is_map ? "{" : "[");
  if (node.items.empty()) words.push_back(start);
  for (const Yaml& item : node.items) {
    add_flow_words(item, std::exchange(start, "") + (is_map ? scalar_text(item.key, true) + ": " : ""),
                   words);
    if (&item != &node.items.back()) words.back() += ',';
  }
  words.back() += is_map ? '}' : ']';
}

// A `|` block holds any text of whole lines without control characters.
bool fits_a_block(std::string_view text) {
  return text.ends_with('\n') && !text.ends_with("\n\n") && !is_space(text.front()) &&
         std::ranges::none_of(text, [](char c) { return c != '\n' && c != '\t' && is_control(c); });
}

// The sections in which each entry stands for one line of Slurm's.
bool holds_rows(std::string_view key) {
  constexpr auto keys = std::to_array<std::string_view>(
      {"blocks", "lines", "node_sets", "node_types", "partition_types", "partitions", "switches"});
  return std::ranges::count(keys, key) != 0;
}

struct PageStyle {
  bool spaced = true;  // with blank lines, and a line for each setting that is commented out
  std::size_t width = line_width;
  bool packed = false;  // with several settings on a line
};

class YamlPage {
 public:
  YamlPage(const Remarks& remarks, PageStyle style) : remarks_(remarks), style_(style) {}

  std::string write(const Yaml& document) {
    comments(remark_of(document).above, "");
    bool after_section = true;
    for (const Yaml& item : document.items) {
      const bool is_section =
          item.kind == Yaml::Kind::map || (!item.items.empty() && item.items.front().kind == Yaml::Kind::map);
      if (is_section || after_section) blank_line();
      style_.packed&& item.key == "settings" ? packed_map(item) : entry(item.key + ":", item, 0, false);
      after_section = is_section;
    }
    blank_line();
    comments(remark_of(document).below, "");
    if (out_.ends_with("\n\n")) out_.pop_back();
    return std::move(out_);
  }

 private:
  const Remark& remark_of(const Yaml& node) const {
    static const Remark none;
    const auto found = remarks_.find(&node);
    return found == remarks_.end() ? none : found->second;
  }

  void blank_line() {
    if (style_.spaced && !out_.empty() && !out_.ends_with("\n\n") && out_.size() != heading_end_)
      out_ += '\n';
  }

  void comments(const std::vector<std::string>& texts, const std::string& indent) {
    std::size_t joined = 0;  // the length of the last line, if another setting may follow on it
    for (const std::string& text : texts) {
      const bool joins =
          !style_.spaced && !disabled_key(text).empty() && text.find_first_of(" \t") == std::string::npos;
      if (text.empty()) {
        blank_line();
      } else if (joins && joined != 0 && joined + 2 + text.size() <= line_width) {
        out_.insert(out_.size() - 1, "  " + text);
        joined += 2 + text.size();
      } else {
        out_ += indent + text + "\n";
        joined = joins ? indent.size() + text.size() : 0;
      }
    }
  }

  bool needs_lines(const Yaml& node) const {
    return std::ranges::any_of(node.items, [&](const Yaml& item) {
      return remarks_.contains(&item) || fits_a_block(item.text) || needs_lines(item);
    });
  }

  // The value in brackets, over as few lines as it needs; empty where it is better written as a block.
  std::string flow(const std::string& lead, const Yaml& node, std::size_t depth, bool is_row) const {
    const bool is_map = node.kind == Yaml::Kind::map;
    const bool of_scalars =
        std::ranges::count(node.items, Yaml::Kind::scalar, &Yaml::kind) == std::ssize(node.items);
    const bool is_table =
        holds_rows(node.key) ||
        (depth == 1 && !of_scalars && (node.key == "qos" || node.key == "accounts" || node.key == "users"));
    const bool may_flow =
        is_row ||
        (is_map ? !is_table && (depth > 0 || (!style_.spaced && of_scalars && node.key != "settings"))
                : of_scalars);
    if (needs_lines(node) || (!may_flow && !node.items.empty())) return {};
    std::vector<std::string> words;
    add_flow_words(node, lead + " ", words);
    std::string text;
    std::string line;
    for (const std::string& word : words) {
      if (!line.empty() && line.size() + 1 + word.size() > style_.width)
        text += std::exchange(line, std::string(2 * depth + 1, ' ')) + "\n";
      line += (line.empty() ? "" : " ") + word;
    }
    const bool may_wrap = is_row || (!is_map && node.items.size() > most_items_a_line_each);
    return text.empty() || may_wrap ? text + line : "";
  }

  // An entry with comments has its line to itself, so that they still point at it.
  void packed_map(const Yaml& map) {
    std::string line = map.key + ": {";
    const auto end_line = [&] {
      if (!line.empty()) out_ += std::exchange(line, "") + "\n";
    };
    for (const Yaml& item : map.items) {
      std::vector<std::string> words;
      add_flow_words(item, scalar_text(item.key, true) + ": ", words);
      const std::string text = join(words, " ") + (&item == &map.items.back() ? "}" : ",");
      const Remark& remark = remark_of(item);
      if (!remark.empty() || line.size() + 1 + text.size() > line_width) end_line();
      comments(remark.above, "  ");
      line += (line.empty()          ? "  "
               : line.ends_with('{') ? ""
                                     : " ") +
              text + (remark.beside.empty() ? "" : "  " + remark.beside);
      if (!remark.empty()) end_line();
      comments(remark.below, "  ");
    }
    end_line();
  }

  void block_text(const std::string& text, const std::string& indent) {
    for (const std::string_view line : split_fields(std::string_view(text).substr(0, text.size() - 1), '\n'))
      out_ += (line.empty() ? "" : indent) + std::string(line) + "\n";
  }

  // `lead` is the line so far, such as "  name:" or "  -".
  void entry(const std::string& lead, const Yaml& node, std::size_t depth, bool is_row) {
    const Remark& remark = remark_of(node);
    const std::string own_indent(2 * depth, ' ');
    const std::string indent = own_indent + "  ";
    const std::string beside = remark.beside.empty() ? "" : "  " + remark.beside;
    comments(remark.above, own_indent);
    if (node.kind == Yaml::Kind::scalar) {
      const bool block = fits_a_block(node.text);
      out_ += lead + " " + (block ? "|" : scalar_text(node.text, false)) + beside + "\n";
      if (block) block_text(node.text, indent);
    } else if (const std::string text = flow(lead, node, depth, is_row); !text.empty()) {
      const bool wraps = text.find('\n') != std::string::npos;
      if (wraps && !beside.empty()) comments({remark.beside}, own_indent);
      out_ += text + (wraps ? "" : beside) + "\n";
    } else {
      const bool is_map = node.kind == Yaml::Kind::map;
      bool after_dash = is_map && lead.ends_with('-');
      if (!after_dash) out_ += lead + beside + "\n";
      if (after_dash && !beside.empty()) comments({remark.beside}, own_indent);
      heading_end_ = out_.size();
      for (const Yaml& item : node.items) {
        const std::string start = after_dash ? lead + " " : indent;
        entry(start + (is_map ? scalar_text(item.key, false) + ":" : "-"), item, depth + 1,
              holds_rows(node.key));
        after_dash = false;
      }
    }
    comments(remark.below, own_indent);
  }

  const Remarks& remarks_;
  PageStyle style_;
  std::string out_;
  std::size_t heading_end_ = 0;  // no blank line parts a section's name from its first entry
};

}  // namespace

std::string_view disabled_key(std::string_view comment) {
  const std::string_view text = comment.substr(std::min(comment.find_first_not_of("# \t"), comment.size()));
  const std::string_view key = text.substr(0, text.find('='));
  const bool is_word = std::ranges::all_of(
      key, [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); });
  return is_word && key.size() < text.size() ? key : std::string_view();
}

std::string yaml_text(const Yaml& document, const Remarks& remarks, std::size_t too_many) {
  const auto fits = [&](const std::string& text) {
    return std::cmp_less(std::ranges::count(text, '\n'), too_many);
  };
  std::string roomy = YamlPage(remarks, {}).write(document);
  if (fits(roomy)) return roomy;
  constexpr std::size_t any_width = std::numeric_limits<std::size_t>::max();
  for (const PageStyle style :
       {PageStyle{false}, {false, any_width}, {false, line_width, true}, {false, any_width, true}}) {
    if (std::string tight = YamlPage(remarks, style).write(document); fits(tight)) return tight;
  }
  return roomy;
}

}  // namespace confc::spec
