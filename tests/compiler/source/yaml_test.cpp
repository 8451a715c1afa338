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
  EXPECT_EQ(parse_yaml("# old Mac\ra: 1\r", "")->find("a")->text, "1");
}

TEST(Yaml, RefusesRepeatsBombsAndDepth) {
  EXPECT_EQ(yaml_error("a: 1\na: 2\n"), "a.yaml:2:1: `a` is already set on line 1");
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
