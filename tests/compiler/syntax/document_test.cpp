#include "compiler/syntax/document.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace confc::syntax {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Pairs as key|value, includes as <path>, strays as !text.
std::vector<std::string> items_of(std::string_view text) {
  std::vector<std::string> items;
  for (const Line& line : parse(text).lines) {
    if (!line.include.empty()) items.push_back("<" + line.include + ">");
    for (const Pair& pair : line.pairs)
      items.push_back(pair.key + (pair.op == '=' ? '|' : pair.op) + pair.value);
    for (const Stray& stray : line.strays) items.push_back("!" + stray.text);
  }
  return items;
}

rc::Gen<std::string> awkward_text() {
  const auto piece =
      rc::gen::element<std::string>("a", "Key", "Include", " ", "\t", "\n", "\r\n", "\\", "\\\n", "#", "=",
                                    "+", "\"", "7", "[1-2]", ",", "\xE9", "\xEF\xBB\xBF");
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(piece), [](const auto& pieces) {
    std::string text;
    for (const std::string& next : pieces) text += next;
    return text;
  });
}

TEST(Syntax, ReadsPairsHoweverTheyAreSpaced) {
  EXPECT_THAT(items_of("A=1\n\tb = 2 \r\nC =x=y  D+=3"), ElementsAre("A|1", "b|2", "C|x=y", "D+3"));
}

TEST(Syntax, AnEmptyValueTakesTheNextWord) { EXPECT_THAT(items_of("A= B=2\n"), ElementsAre("A|B=2")); }

TEST(Syntax, QuotesHoldSpacesButNotComments) {
  EXPECT_THAT(items_of(R"(A="x y" B="" C="x\#y" D="a"b)"), ElementsAre("A|x y", "B|", "C|x#y", "D|\"a\"b"));
  EXPECT_THAT(items_of("A=\"x #y\"\n"), ElementsAre("A|\"x"));
}

TEST(Syntax, BackslashesJoinLinesEvenInsideWords) {
  EXPECT_THAT(items_of("Kill\\\nWait=\\\n3\\ # why\n0\nB=1 \\\r\n C=2 \\"),
              ElementsAre("KillWait|30", "B|1", "C|2"));
  EXPECT_THAT(items_of("A=x\\\\\nB=1 # not joined \\\nC=2"), ElementsAre("A|x\\", "B|1", "C|2"));
}

TEST(Syntax, IncludeMustBeginItsLine) {
  EXPECT_THAT(items_of("INCLUDE\ta.conf # why\ninclude b c=d\n Include e\nInclude\n"),
              ElementsAre("<a.conf>", "<b>", "!c=d", "!Include e", "!Include"));
}

TEST(Syntax, RecoversAfterEachMistake) {
  EXPECT_THAT(items_of("A: 1\nB=\nNodeName=n1 oops CPUs=2\nfoo-bar=3\nC=4\n"),
              ElementsAre("!A: 1", "!B=", "NodeName|n1", "CPUs|2", "!oops", "!foo-bar=3", "C|4"));
}

TEST(Syntax, CommentsMayHoldAnyByte) { EXPECT_THAT(items_of("# caf\xE9 \x01\n\n  \t\n"), IsEmpty()); }

TEST(Syntax, SpansPointIntoTheFile) {
  const Pair pair = parse("# x\nA=1 Reason=\"b c\"\n", 3).lines.at(1).pairs.at(1);
  EXPECT_EQ(pair.key_span, (Span{3, 8, 14}));
  EXPECT_EQ(pair.value_span, (Span{3, 15, 20}));
}

TEST(Syntax, PrintingAParsedFileGivesItsBytesBack) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = *awkward_text();
    std::string printed;
    for (const Line& line : parse(text).lines) {
      printed += text.substr(line.span.begin, line.span.end - line.span.begin);
      for (const Pair& pair : line.pairs)
        RC_ASSERT(line.span.begin <= pair.key_span.begin && pair.value_span.end <= line.span.end);
    }
    RC_ASSERT(printed == text);
  }));
}

TEST(Syntax, ASpelledValueReadsBackAsOneSetting) {
  EXPECT_TRUE(rc::check([] {
    const std::string value = rc::gen::scale(0.1, awkward_text()).operator*();
    const std::string spelled = spell_value(value);
    if (!spelled.empty())
      RC_ASSERT(items_of("A=" + spelled + "\nB=1\n") == (std::vector<std::string>{"A|" + value, "B|1"}));
  }));
  EXPECT_EQ(spell_value("a #b"), R"("a \#b")");
  EXPECT_EQ(spell_value("a\nB=1"), "");
}

}  // namespace
}  // namespace confc::syntax
