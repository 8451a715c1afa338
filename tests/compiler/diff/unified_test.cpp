#include "compiler/diff/unified.h"

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace confc::diff {
namespace {

// Applies a diff of texts that end in a newline, and checks its context against `before`.
std::string patched(const std::string& before, const std::string& patch) {
  std::vector<std::string> lines;
  std::istringstream source(before);
  for (std::string line; std::getline(source, line);) lines.push_back(line);
  std::string result;
  std::size_t at = 0;
  std::istringstream in(patch);
  for (std::string line; std::getline(in, line);) {
    if (line == "--- a" || line == "+++ b") continue;
    if (line.starts_with("@@")) {
      const std::size_t first = std::stoul(line.substr(4));
      for (; at + 1 < first; ++at) result += lines.at(at) + "\n";
      continue;
    }
    if (line[0] != '+' && lines.at(at++) != line.substr(1)) return "the context does not match";
    if (line[0] != '-') result += line.substr(1) + "\n";
  }
  for (; at < lines.size(); ++at) result += lines[at] + "\n";
  return result;
}

std::string numbered_lines(const std::vector<int>& numbers) {
  std::string text;
  for (const int number : numbers) text += std::to_string(number) + "\n";
  return text;
}

TEST(Unified, IsEmptyForEqualTexts) { EXPECT_EQ(unified("x\n", "x\n", "a", "b"), ""); }

TEST(Unified, SplitsDistantEditsIntoHunks) {
  EXPECT_EQ(unified(numbered_lines({1, 2, 3, 4, 5, 6, 7, 8, 9}), numbered_lines({0, 2, 3, 4, 5, 6, 7, 8}),
                    "a", "b"),
            "--- a\n+++ b\n@@ -1,4 +1,4 @@\n-1\n+0\n 2\n 3\n 4\n@@ -6,4 +6,3 @@\n 6\n 7\n 8\n-9\n");
}

TEST(Unified, HandlesEmptyTextsAndAMissingNewline) {
  EXPECT_EQ(unified("", "x\n", "a", "b"), "--- a\n+++ b\n@@ -0,0 +1 @@\n+x\n");
  EXPECT_EQ(unified("x", "x\n", "a", "b"),
            "--- a\n+++ b\n@@ -1 +1 @@\n-x\n\\ No newline at end of file\n+x\n");
}

TEST(Unified, KeepsRepeatedLinesBetweenManyEdits) {
  std::vector<int> before;
  std::vector<int> after;
  for (int i = 1; i <= 1000; ++i) {
    before.insert(before.end(), {0, i});
    after.insert(after.end(), {0, i + 1000});
  }
  const std::string patch = unified(numbered_lines(before), numbered_lines(after), "a", "b");
  EXPECT_EQ(patched(numbered_lines(before), patch), numbered_lines(after));
  EXPECT_EQ(std::ranges::count(patch, '\n'), 3 + 3000);
}

TEST(Unified, TurnsOneTextIntoTheOther) {
  EXPECT_TRUE(rc::check([] {
    const auto numbers = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, *rc::gen::inRange(2, 60)));
    const std::string before = numbered_lines(*numbers);
    const std::string after = numbered_lines(*numbers);
    RC_ASSERT(patched(before, unified(before, after, "a", "b")) == after);
  }));
}

}  // namespace
}  // namespace confc::diff
