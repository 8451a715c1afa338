#include <algorithm>
#include <array>
#include <exception>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"

namespace confc {
namespace {

constexpr std::size_t max_yaml_depth = 64;

YAML::Mark mark_of(const Yaml& node) {
  YAML::Mark mark;
  mark.line = node.line - 1;
  mark.column = node.column - 1;
  return mark;
}

Error error_at(const YAML::Mark& mark, std::string cause, std::string remedy = {}) {
  return {std::move(cause), "", mark.line + 1, mark.column + 1, std::move(remedy)};
}

// Only an exception can stop yaml-cpp's parser.
struct YamlFault : std::exception {
  YamlFault(const YAML::Mark& mark, std::string cause, std::string remedy = {})
      : error(error_at(mark, std::move(cause), std::move(remedy))) {}
  Error error;
};

// A tag such as !include or !vault asks for work that is not done here, and `!gpu` is no text at all.
void check_tag(const YAML::Mark& mark, std::string_view tag) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  constexpr std::array<std::string_view, 6> harmless{"str", "int", "float", "bool", "seq", "map"};
  const bool is_standard = tag.starts_with(standard);
  if (is_standard) tag.remove_prefix(standard.size());
  if (is_standard ? std::ranges::count(harmless, tag) != 0 : tag == "?" || tag == "!") return;
  throw YamlFault(mark,
                  fmt::format("the tag `{}{}` is not supported", is_standard ? "!!" : "", printable(tag)),
                  "Quote a value that begins with `!`.");
}

// Counts a value's nodes and text, in units of about one node's memory.
std::size_t yaml_weight(const Yaml& node, std::size_t depth) {
  if (depth > max_yaml_depth) return std::size_t{1} << 32U;
  std::size_t weight = 1 + (node.text.size() + node.key.size()) / sizeof(Yaml);
  for (const Yaml& item : node.items) weight += yaml_weight(item, depth + 1);
  return weight;
}

// Builds the tree from yaml-cpp's events. Its own tree keeps repeated keys and expands aliases unchecked.
class YamlBuilder : public YAML::EventHandler {
 public:
  explicit YamlBuilder(std::string_view text) : text_(text), copy_budget_(200'000 + text.size()) {}

  Yaml root;
  YAML::Mark start;
  YAML::Mark last_scalar;

  void OnDocumentStart(const YAML::Mark& mark) override { start = mark; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Yaml node = at(mark, Yaml::Kind::null);
    // A name such as `null` is a fine key.
    if (expects_key()) {
      node.kind = Yaml::Kind::scalar;
      node.text = text_.substr(std::min<std::size_t>(mark.pos, text_.size()), 4);
      if (!iequals(node.text, "null")) throw YamlFault(mark, "a key is missing");
    }
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YamlFault(mark, "an alias stands inside its own anchor");
    charge(found->second, mark);
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    last_scalar = mark;
    check_tag(mark, tag);
    if (value.find('\0') != std::string::npos) throw YamlFault(mark, "a value cannot hold a NUL character");
    Yaml node = at(mark, Yaml::Kind::scalar);
    node.text = value;
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    check_tag(mark, tag);
    open(mark, Yaml::Kind::list, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    check_tag(mark, tag);
    open(mark, Yaml::Kind::map, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Yaml node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Yaml> key;
    std::unordered_map<std::string, int> key_lines;
    std::vector<Yaml> merged;
  };

  static Yaml at(const YAML::Mark& mark, Yaml::Kind kind) {
    return {.kind = kind, .line = mark.line + 1, .column = mark.column + 1};
  }

  bool expects_key() const {
    return !open_.empty() && open_.back().node.kind == Yaml::Kind::map && !open_.back().key;
  }

  void charge(const Yaml& copied, const YAML::Mark& mark) {
    const std::size_t weight = yaml_weight(copied, open_.size());
    if (weight > copy_budget_) throw YamlFault(mark, "aliases expand to too much data");
    copy_budget_ -= weight;
  }

  void open(const YAML::Mark& mark, Yaml::Kind kind, YAML::anchor_t anchor) {
    if (open_.size() >= max_yaml_depth) {
      throw YamlFault(mark, fmt::format("nested more than {} deep", max_yaml_depth));
    }
    open_.push_back({.node = at(mark, kind), .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (Yaml& source : done.merged) {
      if (source.kind != Yaml::Kind::map) throw YamlFault(mark_of(source), "`<<` takes a map");
      for (Yaml& item : source.items) {
        if (done.key_lines.emplace(item.key, item.line).second) done.node.items.push_back(std::move(item));
      }
    }
    add(std::move(done.node), done.anchor);
  }

  void add(Yaml node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(node, mark_of(node));
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root = std::move(node);
    } else if (open_.back().node.kind == Yaml::Kind::list) {
      open_.back().node.items.push_back(std::move(node));
    } else if (expects_key()) {
      add_key(open_.back(), std::move(node));
    } else {
      add_value(open_.back(), std::move(node));
    }
  }

  static void add_key(Open& map, Yaml key) {
    if (key.kind != Yaml::Kind::scalar) {
      throw YamlFault(mark_of(key), "a key must be plain text; quote it if it holds [ ] or { }");
    }
    if (const auto [first, fresh] = map.key_lines.emplace(key.text, key.line); !fresh && key.text != "<<") {
      // The cause names no line, since it is also shown for text that a spec embeds.
      throw YamlFault(mark_of(key), fmt::format("`{}` is already set", key.text),
                      fmt::format("Keep either this or the one on line {}.", first->second));
    }
    map.key = std::move(key);
  }

  static void add_value(Open& map, Yaml value) {
    Yaml key = std::move(*map.key);
    map.key.reset();
    if (key.text != "<<") {
      value.key = std::move(key.text);
      value.line = key.line;
      value.column = key.column;
      map.node.items.push_back(std::move(value));
    } else if (value.kind == Yaml::Kind::list) {
      std::ranges::move(value.items, std::back_inserter(map.merged));
    } else {
      map.merged.push_back(std::move(value));
    }
  }

  std::string_view text_;
  std::size_t copy_budget_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
};

// YAML counts a lone CR as a line break, which yaml-cpp 0.7 does not.
std::string with_unix_lines(std::string_view text) {
  std::string lines;
  lines.reserve(text.size() + 2);
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r')) {
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    lines += text.substr(0, at);
    text.remove_prefix(end);
    if (!text.starts_with('\n')) lines.append(end - at, '\n');
  }
  lines += text;
  if (!lines.ends_with('\n')) lines += '\n';
  return lines;
}

// yaml-cpp reports these as an "illegal map value".
std::optional<Error> odd_spacing(std::string_view text, int last_line) {
  int number = 0;
  for (const std::string_view line : split_fields(text, '\n')) {
    if (++number > last_line) break;
    const std::size_t at = std::min(line.find_first_not_of(' '), line.size());
    const std::string_view rest = line.substr(at);
    if (trim(rest).empty() || trim(rest).starts_with('#')) continue;
    if (const std::size_t colon = line.find(':');
        colon != std::string_view::npos && line.substr(colon + 1).starts_with("\xC2\xA0")) {
      return Error{"a non-breaking space (U+00A0) follows this colon", "", number,
                   static_cast<int>(colon) + 1, "Type a plain space."};
    }
    if (!rest.starts_with('\t') && !rest.starts_with("\xC2\xA0")) continue;
    return Error{fmt::format("this line is indented with {}",
                             rest.starts_with('\t') ? "a tab" : "a non-breaking space (U+00A0)"),
                 "", number, static_cast<int>(at) + 1, "YAML is indented with plain spaces."};
  }
  return std::nullopt;
}

// For an unclosed quote yaml-cpp points at the end of the file. Parsing again with the quote closed shows
// where it was opened: at the last scalar.
YAML::Mark unclosed_quote(const std::string& text, const YAML::Mark& end) {
  for (const char quote : {'"', '\''}) {
    std::istringstream stream(text + quote);
    YamlBuilder builder(text);
    try {
      YAML::Parser(stream).HandleNextDocument(builder);
    } catch (const YamlFault&) {
      return builder.last_scalar;
    } catch (const YAML::Exception& error) {
      if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) continue;
    }
    return builder.last_scalar;
  }
  return end;
}

// yaml-cpp's messages speak of its parser. These are the ones that a slip of the hand brings about.
Error explain_yaml_error(const YAML::Exception& error, const std::string& text) {
  namespace says = YAML::ErrorMsg;
  if (error.msg == says::EOF_IN_SCALAR) {
    return error_at(unclosed_quote(text, error.mark), "this quote is never closed");
  }
  if (auto odd = odd_spacing(text, error.mark.line + 1)) return std::move(*odd);
  constexpr std::string_view layout = "Check the indentation, and quote a value that holds `: `.";
  constexpr std::string_view brackets =
      "Check the commas and brackets, and quote a value that holds any, such as \"cpu[1-4]\".";
  constexpr std::string_view symbols = "Quote a value that begins with a symbol such as *, &, % or @.";
  const std::array<std::array<std::string_view, 3>, 12> plainer{{
      {says::MAP_VALUE, "a key cannot stand here", layout},
      {says::END_OF_MAP_FLOW, "a `,` or `}` is missing", brackets},
      {says::END_OF_SEQ_FLOW, "a `,` or `]` is missing", brackets},
      {says::FLOW_END, "this bracket has no partner", brackets},
      {says::END_OF_MAP, "a `key: value` is expected here", layout},
      {says::END_OF_SEQ, "a list item with `- ` is expected here", layout},
      {says::BLOCK_ENTRY, "a list item cannot stand here", "Begin each on a line of its own."},
      {says::UNKNOWN_TOKEN, "a value cannot begin with this character", symbols},
      {says::ALIAS_NOT_FOUND, "`*` names no anchor", symbols},
      {says::ANCHOR_NOT_FOUND, "`&` is not followed by a name", symbols},
      {says::UNKNOWN_ANCHOR, "`*` names no anchor above it", symbols},
      {says::INVALID_ESCAPE, "a backslash in double quotes begins an escape, and this is none",
       "Use single quotes."},
  }};
  for (const auto& [message, cause, remedy] : plainer) {
    if (error.msg.starts_with(message)) return error_at(error.mark, std::string(cause), std::string(remedy));
  }
  return error_at(error.mark, printable(error.msg));
}

// yaml-cpp takes whatever follows a complete value for another document. At a token that can begin no value,
// such as a comma, it reports empty documents without end.
Yaml only_document(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  YamlBuilder first(text);
  parser.HandleNextDocument(first);
  for (;;) {
    YamlBuilder next(text);
    if (!parser.HandleNextDocument(next)) return std::move(first.root);
    const std::string_view opening =
        std::string_view(text).substr(std::min<std::size_t>(next.start.pos, text.size()), 3);
    if (opening != "---") {
      throw YamlFault(next.start, "this is outside the document, which ends before it",
                      "Check the indentation and the brackets.");
    }
    if (next.root.kind != Yaml::Kind::null) {
      throw YamlFault(mark_of(next.root), "a second YAML document begins here",
                      "Keep one document in a file.");
    }
  }
}

Result<Yaml> parse_plain_yaml(std::string text) {
  // yaml-cpp takes this byte for the end of its input.
  if (const std::size_t at = text.find('\x04'); at != std::string::npos) {
    return fail({.cause = "this line holds the control character ^D",
                 .line = 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n')),
                 .remedy = "Remove it."});
  }
  // yaml-cpp accepts a quote that is never closed when the text ends in a line break, but not in a comment.
  text += '#';
  try {
    return only_document(text);
  } catch (const YamlFault& fault) {
    return fail(fault.error);
  } catch (const YAML::Exception& error) {
    return fail(explain_yaml_error(error, text));
  }
}

}  // namespace

Result<Yaml> parse_yaml(std::string_view text, const std::string& file) {
  Result<Yaml> root = decode_text(text, file).map(with_unix_lines).and_then(parse_plain_yaml);
  if (!root) root.error().file = file;
  return root;
}

}  // namespace confc
