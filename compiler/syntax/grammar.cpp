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
#include <grammar/ConfLexer.h>
#include <grammar/ConfParser.h>
#include <grammar/HostListLexer.h>
#include <grammar/HostListParser.h>

#include "compiler/source/text.h"
#include "compiler/syntax/byte_stream.h"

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
Tree parse_by_shape(std::string_view text, Tree (*run)(std::string_view)) {
  constexpr std::size_t max_kept_bytes = std::size_t{1} << 20U;
  static std::unordered_map<std::string, Tree> trees;
  static std::size_t kept_bytes = 0;
  std::string shape = shape_of(text);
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
  return parse_by_shape(logical_line, run_line_grammar);
}

HostPatterns parse_host_patterns(std::string_view list) { return parse_by_shape(list, run_host_grammar); }

}  // namespace confc::syntax

#pragma pop_macro("EOF")
