#include "compiler/source/yaml.h"

#include <algorithm>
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

#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc {
namespace {

constexpr std::size_t max_yaml_depth = 64;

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

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Yaml node = at(mark, Yaml::Kind::null);
    // A name such as `null` is a fine key.
    if (expects_key()) {
      node.kind = Yaml::Kind::scalar;
      node.text = text_.substr(std::min<std::size_t>(mark.pos, text_.size()), 4);
      if (!iequals(node.text, "null")) throw YAML::ParserException(mark, "a key is missing");
    }
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias stands inside its own anchor");
    charge(found->second, mark);
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Yaml node = at(mark, Yaml::Kind::scalar);
    node.text = value;
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, Yaml::Kind::list, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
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

  static YAML::Mark mark_of(const Yaml& node) {
    YAML::Mark mark;
    mark.line = node.line - 1;
    mark.column = node.column - 1;
    return mark;
  }

  bool expects_key() const {
    return !open_.empty() && open_.back().node.kind == Yaml::Kind::map && !open_.back().key;
  }

  void charge(const Yaml& copied, const YAML::Mark& mark) {
    const std::size_t weight = yaml_weight(copied, open_.size());
    if (weight > copy_budget_) throw YAML::ParserException(mark, "aliases expand to too much data");
    copy_budget_ -= weight;
  }

  void open(const YAML::Mark& mark, Yaml::Kind kind, YAML::anchor_t anchor) {
    if (open_.size() >= max_yaml_depth) {
      throw YAML::ParserException(mark, fmt::format("nested more than {} deep", max_yaml_depth));
    }
    open_.push_back({.node = at(mark, kind), .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (Yaml& source : done.merged) {
      if (source.kind != Yaml::Kind::map) throw YAML::ParserException(mark_of(source), "`<<` takes a map");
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
      throw YAML::ParserException(mark_of(key), "a key must be plain text; quote it if it holds [ ] or { }");
    }
    if (const auto [first, fresh] = map.key_lines.emplace(key.text, key.line); !fresh && key.text != "<<") {
      throw YAML::ParserException(mark_of(key),
                                  fmt::format("`{}` is already set on line {}", key.text, first->second));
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

// yaml-cpp reports these as an "illegal map value".
std::optional<Error> odd_indentation(std::string_view text, const std::string& file, int last_line) {
  int number = 0;
  for (const std::string_view line : split_fields(text, '\n')) {
    if (++number > last_line) break;
    const std::size_t at = std::min(line.find_first_not_of(' '), line.size());
    const std::string_view rest = line.substr(at);
    if (trim(rest).empty() || !(rest.starts_with('\t') || rest.starts_with("\xC2\xA0"))) continue;
    return Error{fmt::format("this line is indented with {}",
                             rest.starts_with('\t') ? "a tab" : "a non-breaking space (U+00A0)"),
                 file, number, static_cast<int>(at) + 1, "YAML is indented with plain spaces."};
  }
  return std::nullopt;
}

std::string yaml_subject(const Yaml& node) { return node.key.empty() ? "this" : "`" + node.key + "`"; }

}  // namespace

const Yaml* Yaml::find(std::string_view name) const {
  if (kind != Kind::map) return nullptr;
  const auto found = std::ranges::find(items, name, &Yaml::key);
  return found == items.end() ? nullptr : &*found;
}

Result<Yaml> parse_yaml(std::string_view text, const std::string& file) {
  std::string plain = plain_text(std::string(text));
  if (plain.find('\n') == std::string::npos) std::ranges::replace(plain, '\r', '\n');
  if (plain.find('\0') != std::string::npos) return fail({.cause = "not a text file", .file = file});
  std::istringstream stream(plain);
  try {
    YAML::Parser parser(stream);
    YamlBuilder first(plain);
    parser.HandleNextDocument(first);
    YamlBuilder second(plain);
    if (parser.HandleNextDocument(second) && second.root.kind != Yaml::Kind::null) {
      return fail({"a second YAML document begins here", file, second.root.line, second.root.column,
                   "Keep one document in a file."});
    }
    return std::move(first.root);
  } catch (const YAML::Exception& error) {
    const Error reported{error.msg, file, error.mark.line + 1, error.mark.column + 1};
    return fail(odd_indentation(plain, file, reported.line).value_or(reported));
  }
}

tl::unexpected<Error> fail_at(const Yaml& node, std::string cause, std::string remedy) {
  return fail({std::move(cause), "", node.line, node.column, std::move(remedy)});
}

Result<void> check_keys(const Yaml& map, std::span<const std::string_view> known) {
  if (map.kind == Yaml::Kind::null) return {};
  if (map.kind != Yaml::Kind::map) return fail_at(map, yaml_subject(map) + " must be a map of `key: value`");
  for (const Yaml& item : map.items) {
    if (std::ranges::find(known, item.key) != known.end()) continue;
    const std::string_view meant = nearest(item.key, known);
    return fail_at(item, fmt::format("unknown key `{}`", item.key),
                   meant.empty() ? fmt::format("The keys here are {}.", fmt::join(known, ", "))
                                 : fmt::format("Did you mean `{}`?", meant));
  }
  return {};
}

Result<std::string> as_text(const Yaml& node) {
  if (node.kind == Yaml::Kind::scalar) return node.text;
  if (node.kind == Yaml::Kind::null) return fail_at(node, yaml_subject(node) + " has no value");
  return fail_at(node, yaml_subject(node) + " must be a single value",
                 "Quote it if it holds [ ], { } or `: `.");
}

Result<std::vector<std::string>> as_texts(const Yaml& node) {
  std::vector<std::string> texts;
  for (const Yaml& item : node.kind == Yaml::Kind::list ? std::span(node.items) : std::span(&node, 1)) {
    auto text = as_text(item);
    if (!text) return fail(text.error());
    texts.push_back(std::move(*text));
  }
  return texts;
}

}  // namespace confc
