#include "compiler/source/yaml.h"

#include <gmock/gmock.h>

namespace confc {
namespace {

using ::testing::HasSubstr;

std::string yaml_error(const std::string& text) {
  const auto yaml = parse_yaml(text, "a.yaml");
  return yaml ? "" : to_string(yaml.error());
}

TEST(Yaml, ScalarsStayAsTyped) {
  const Yaml yaml = *parse_yaml(
      "\xEF\xBB\xBF"
      "a: no\r\nb: 010\r\nc: 1:00:00\r\nnull: 1\r\n",
      "");
  EXPECT_EQ(yaml.find("a")->text, "no");
  EXPECT_EQ(yaml.find("b")->text, "010");
  EXPECT_EQ(yaml.find("c")->text, "1:00:00");
  EXPECT_EQ(yaml.find("null")->line, 4);
}

TEST(Yaml, OwnKeysOutrankMergedOnes) {
  const Yaml yaml = *parse_yaml("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\n", "");
  EXPECT_EQ(yaml.find("b")->find("x")->text, "1");
  EXPECT_EQ(yaml.find("b")->find("y")->text, "3");
}

TEST(Yaml, NamesOddIndentation) {
  EXPECT_THAT(yaml_error("a:\n\tb: 1\n"), HasSubstr("a.yaml:2:1: this line is indented with a tab"));
  EXPECT_THAT(yaml_error("a:\u00A0x\nb: 1\n"), HasSubstr("a.yaml:1:2: a non-breaking space"));
  EXPECT_EQ(parse_yaml("# old Mac\ra: 1\r", "")->find("a")->text, "1");
}

TEST(Yaml, ATabElsewhereIsNotBlamed) {
  EXPECT_THAT(yaml_error("a: |\n  x\n  \ty\na: 2\n"), HasSubstr("already set"));
  EXPECT_THAT(yaml_error("\t# note\na: b: c\n"), HasSubstr("a.yaml:2:"));
}

TEST(Yaml, EveryKindOfLineBreakEndsALine) {
  const Yaml yaml = *parse_yaml("a: 1\r\r\nb: 2\rc: |\r\n  x\r\nd: |\n  y", "");
  EXPECT_EQ(yaml.find("a")->text, "1");
  EXPECT_EQ(yaml.find("b")->line, 2);
  EXPECT_EQ(yaml.find("c")->text, "x\n");
  EXPECT_EQ(yaml.find("d")->text, "y\n");
}

TEST(Yaml, AnOpenQuoteDoesNotSwallowTheRest) {
  for (const std::string end : {"", "\n", "\r\n", "\n\n  "}) {
    EXPECT_EQ(yaml_error("a: 1\nb: \"x\nc: it's" + end), "a.yaml:2:4: this quote is never closed");
    EXPECT_EQ(yaml_error("a: 1\nb: ['x, y]\nc: \"2\"" + end), "a.yaml:2:5: this quote is never closed");
  }
}

TEST(Yaml, NothingAfterTheDocumentIsDropped) {
  EXPECT_THAT(yaml_error("a: 1\n---\n---\nb: 2\n"), HasSubstr("a.yaml:4:1: a second YAML document"));
  EXPECT_THAT(yaml_error("{a: 1}, b\n"), HasSubstr("a.yaml:1:7: this is outside the document"));
  EXPECT_THAT(yaml_error("  a: 1\nb: 2\n"), HasSubstr("a.yaml:2:1: this is outside the document"));
  EXPECT_THAT(yaml_error("---\n,\n"), HasSubstr("outside the document"));
  EXPECT_THAT(yaml_error("a: 1\n\x04\nb: 2\n"), HasSubstr("a.yaml:2: this line holds the control character"));
  for (const char* fine : {"", "# only this", "%YAML 1.2\n---\na: 1\n...\n", "a: 1\n---\n# end\n---\n"}) {
    EXPECT_EQ(yaml_error(fine), "") << fine;
  }
}

TEST(Yaml, RefusesWhatItWouldMisread) {
  EXPECT_THAT(yaml_error("a: !include b.yaml\n"),
              HasSubstr("a.yaml:1:4: the tag `!include` is not supported"));
  EXPECT_THAT(yaml_error("a: !gpu\n"), HasSubstr("Quote a value that begins with `!`"));
  EXPECT_THAT(yaml_error("a: !!set {x, y}\n"), HasSubstr("`!!set`"));
  EXPECT_THAT(yaml_error("a: \"x\\0y\"\n"), HasSubstr("NUL"));
  EXPECT_EQ(parse_yaml("a: !!str null\n", "")->find("a")->text, "null");
}

TEST(Yaml, SaysWhatToQuote) {
  EXPECT_THAT(yaml_error("nodes: [cpu[1-4]]\n"), HasSubstr("\"cpu[1-4]\""));
  EXPECT_THAT(yaml_error("a: {nodes: cpu[1-4]}\n"), HasSubstr("\"cpu[1-4]\""));
  EXPECT_THAT(yaml_error("reason: bad: fan\n"), HasSubstr("quote a value that holds `: `"));
  for (const std::string value : {"*", "*all", "%h.log", "@staff"}) {
    EXPECT_THAT(yaml_error("a: " + value + "\n"), HasSubstr("begins with a symbol")) << value;
  }
  EXPECT_THAT(yaml_error("a: \"x\\.y\"\n"), HasSubstr("single quotes"));
}

TEST(Yaml, RefusesRepeatsBombsAndDepth) {
  EXPECT_EQ(yaml_error("a: 1\na: 2\n"),
            "a.yaml:2:1: `a` is already set. Keep either this or the one on line 1.");
  EXPECT_THAT(yaml_error(std::string(5000, '[')), HasSubstr("a.yaml:1"));
  EXPECT_THAT(yaml_error("a: &a [*a]"), HasSubstr("its own anchor"));
  EXPECT_THAT(yaml_error("a: 1\n---\nb: 2\n"), HasSubstr("second YAML document"));
  std::string bomb = "k0: &k0 [x, x]\n";
  for (int i = 1; i < 40; ++i) {
    const std::string name = "k" + std::to_string(i);
    const std::string alias = "*k" + std::to_string(i - 1);
    bomb += name + ": &" + name + " [" + alias + ", " + alias + "]\n";
  }
  EXPECT_THAT(yaml_error(bomb), HasSubstr("too much data"));
}

}  // namespace
}  // namespace confc
