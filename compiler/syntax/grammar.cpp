#include "compiler/syntax/grammar.h"

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

// ANTLR's headers remove the C library's EOF, which the files after this one in a unity build need.
#pragma push_macro("EOF")
#include <grammar/AccountsLexer.h>
#include <grammar/AccountsParser.h>
#include <grammar/CommandsLexer.h>
#include <grammar/CommandsParser.h>
#include <grammar/ConfLexer.h>
#include <grammar/ConfParser.h>
#include <grammar/HostListLexer.h>
#include <grammar/HostListParser.h>

#include "compiler/source/text.h"
#include "compiler/syntax/byte_stream.h"
#include "compiler/syntax/entries.h"

namespace confc::syntax {
namespace {

// The runtime shares its prediction tables between parsers, and older versions do not guard them well.
std::mutex antlr_mutex;

template <typename Lexer, typename Parser>
struct Pipeline {
  ByteStream bytes;
  Lexer lexer{&bytes};
  antlr4::CommonTokenStream tokens{&lexer};
  Parser parser{&tokens};

  Pipeline() {
    lexer.removeErrorListeners();
    parser.removeErrorListeners();
    parser.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
    parser.template getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
  }

  // Frees the last text's tokens and tree, which keeps memory flat.
  Parser& start(std::string_view text) {
    bytes.reset(text);
    lexer.setInputStream(&bytes);
    tokens.setTokenSource(&lexer);
    parser.setTokenStream(&tokens);
    return parser;
  }
};

Slice slice_of(const antlr4::Token* token) {
  return {static_cast<std::uint32_t>(token->getStartIndex()),
          static_cast<std::uint32_t>(token->getStopIndex() + 1)};
}

std::vector<LineItem> run_line_grammar(std::string_view text) {
  static Pipeline<grammar::ConfLexer, grammar::ConfParser> pipeline;
  std::vector<LineItem> items;
  for (auto* item : pipeline.start(text).line()->item()) {
    LineItem next{.first = slice_of(item->start), .last = slice_of(item->stop)};
    if (auto* pair = item->pair()) {
      next.kind = pair->QUOTED() != nullptr ? LineItem::Kind::quoted_pair : LineItem::Kind::pair;
      next.assign = slice_of(pair->ASSIGN()->getSymbol());
    } else if (item->include() != nullptr) {
      next.kind = LineItem::Kind::include;
    }
    items.push_back(next);
  }
  return items;
}

HostPart host_part(grammar::HostListParser::PartContext* context) {
  HostPart part{.text = slice_of(context->start)};
  if (context->OPEN() == nullptr) return part;
  --part.text.end;
  for (auto* range : context->range()) {
    part.ranges.push_back({slice_of(range->start), slice_of(range->NUMBER().back()->getSymbol())});
  }
  return part;
}

HostPatterns run_host_grammar(std::string_view text) {
  static Pipeline<grammar::HostListLexer, grammar::HostListParser> pipeline;
  HostPatterns result;
  try {
    for (auto* pattern : pipeline.start(text).list()->pattern()) {
      result.patterns.emplace_back();
      for (auto* part : pattern->part()) result.patterns.back().push_back(host_part(part));
    }
  } catch (const antlr4::ParseCancellationException&) {
    result.fault = pipeline.parser.getCurrentToken()->getStartIndex();
  }
  return result;
}

EntryLine run_entry_grammar(std::string_view text) {
  static Pipeline<grammar::AccountsLexer, grammar::AccountsParser> pipeline;
  EntryLine line;
  try {
    auto* entry = pipeline.start(text).line()->entry();
    if (entry == nullptr) return line;
    line.title = slice_of(entry->start);
    for (auto* field : entry->field()) {
      const Slice key = slice_of(field->start);
      const Slice assign =
          field->ASSIGN() != nullptr ? slice_of(field->ASSIGN()->getSymbol()) : Slice{key.end, key.end};
      line.fields.push_back(
          {key, assign, field->value() != nullptr ? slice_of(field->stop) : Slice{assign.end, assign.end}});
    }
  } catch (const antlr4::ParseCancellationException&) {
    line.fault = static_cast<std::uint32_t>(pipeline.parser.getCurrentToken()->getStartIndex());
  }
  return line;
}

WordPiece::Kind kind_of_piece(const antlr4::Token* token) {
  switch (token->getType()) {
    case grammar::CommandsLexer::SINGLE:
      return WordPiece::Kind::single_quoted;
    case grammar::CommandsLexer::DOUBLE:
      return WordPiece::Kind::double_quoted;
    case grammar::CommandsLexer::OPERATOR:
      return WordPiece::Kind::shell_operator;
    case grammar::CommandsLexer::UNCLOSED:
      return WordPiece::Kind::unclosed_quote;
    default:
      return WordPiece::Kind::bare;
  }
}

std::vector<WordPiece> run_command_grammar(std::string_view text) {
  static Pipeline<grammar::CommandsLexer, grammar::CommandsParser> pipeline;
  std::vector<WordPiece> pieces;
  for (auto* word : pipeline.start(text).line()->word()) {
    for (auto* piece : word->piece())
      pieces.push_back({kind_of_piece(piece->start), piece->start == word->start, slice_of(piece->start)});
  }
  return pieces;
}

// A line with each run of letters, digits and the like cut to one letter. The grammars of accounts and
// commands do not look inside such a run, so 50,000 users with names of any length share a few parses.
class Outline {
 public:
  explicit Outline(std::string_view line) {
    text_.reserve(line.size());
    offsets_.reserve(line.size() + 1);
    bool in_run = false;
    for (std::uint32_t at = 0; at < line.size(); ++at) {
      const char c = line[at];
      const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                            c == '_' || c == '.' || static_cast<unsigned char>(c) >= 0x7F;
      if (!is_plain || !in_run) {
        text_ += is_plain ? 'a' : c;
        offsets_.push_back(at);
      }
      in_run = is_plain;
    }
    offsets_.push_back(static_cast<std::uint32_t>(line.size()));
  }

  const std::string& text() const { return text_; }
  std::uint32_t restore(std::uint32_t offset) const { return offsets_[offset]; }
  Slice restore(Slice slice) const { return {offsets_[slice.begin], offsets_[slice.end]}; }

 private:
  std::string text_;
  std::vector<std::uint32_t> offsets_;
};

// The grammars tell letters from digits, but one letter from another only in `Include`. So n1 parses like x9,
// and the 10,000 node lines of a file share a few parses.
std::string shape_of(std::string_view text) {
  static constexpr auto shapes = [] {
    std::array<char, 256> table{};
    for (unsigned c = 0; c < table.size(); ++c) {
      const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      table[c] = static_cast<char>(is_letter ? 'a' : c >= '0' && c <= '9' ? '0' : c);
    }
    return table;
  }();
  std::string shape(text);
  constexpr std::string_view keyword = "include";
  for (char& c : std::span(shape).subspan(istarts_with(text, keyword) ? keyword.size() : 0))
    c = shapes[static_cast<unsigned char>(c)];
  return shape;
}

template <typename Tree>
Tree parse_shape(std::string shape, Tree (*run)(std::string_view)) {
  constexpr std::size_t max_kept_bytes = std::size_t{1} << 20U;
  static std::unordered_map<std::string, Tree> trees;
  static std::size_t kept_bytes = 0;
  const std::scoped_lock lock(antlr_mutex);
  if (const auto found = trees.find(shape); found != trees.end()) return found->second;
  if (kept_bytes > max_kept_bytes) {
    trees.clear();
    kept_bytes = 0;
  }
  kept_bytes += shape.size();
  Tree tree = run(shape);
  return trees.emplace(std::move(shape), std::move(tree)).first->second;
}

}  // namespace

std::vector<LineItem> parse_line_items(std::string_view logical_line) {
  return parse_shape(shape_of(logical_line), run_line_grammar);
}

HostPatterns parse_host_patterns(std::string_view list) {
  return parse_shape(shape_of(list), run_host_grammar);
}

EntryLine parse_entry_line(std::string_view logical_line) {
  const Outline outline(logical_line);
  EntryLine line = parse_shape(outline.text(), run_entry_grammar);
  line.title = outline.restore(line.title);
  for (EntryField& field : line.fields)
    field = {outline.restore(field.key), outline.restore(field.assign), outline.restore(field.value)};
  if (line.fault) line.fault = outline.restore(*line.fault);
  return line;
}

std::vector<WordPiece> parse_command_line(std::string_view logical_line) {
  const Outline outline(logical_line);
  std::vector<WordPiece> pieces = parse_shape(outline.text(), run_command_grammar);
  for (WordPiece& piece : pieces) piece.text = outline.restore(piece.text);
  return pieces;
}

}  // namespace confc::syntax

#pragma pop_macro("EOF")
