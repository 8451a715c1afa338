#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/lint/lint.h"
#include "compiler/lint/rule.h"
#include "compiler/model/gres.h"
#include "compiler/model/topology.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "tests/support/cluster.h"
#include "tests/support/folder.h"

namespace confc::lint {
namespace {

TEST(Rules, EachIsDocumented) {
  for (const Rule* rule : all_rules()) {
    EXPECT_THAT(std::string(rule->name), ::testing::MatchesRegex("[a-z0-9]+(-[a-z0-9]+)*"));
    EXPECT_EQ(find_rule(rule->name), rule) << rule->name << " names two rules";
    EXPECT_TRUE(rule->summary.ends_with('.')) << rule->name;
    EXPECT_FALSE(rule->explanation.empty() || rule->bad.empty() || rule->good.empty()) << rule->name;
  }
}

TEST(Rules, EachFindsItsBadExample) {
  for (const Rule* rule : all_rules()) {
    const auto found =
        check(test::cluster_of(rule->bad, rule->example_release), {.upgrade = rule->example_upgrade});
    EXPECT_GT(std::ranges::count(found, rule->name, &Diagnostic::rule), 0) << rule->name;
    for (const Diagnostic& d : found) {
      EXPECT_FALSE(d.message.empty() || d.remedy.empty()) << d.rule;
      // No daemon reads accounts.cfg or reservations.cfg.
      EXPECT_EQ(d.severity == Severity::error && !d.location.file.ends_with(".cfg"),
                d.stops.slurmctld || d.stops.slurmd || d.stops.slurmdbd)
          << d.rule;
      EXPECT_LE(d.severity, find_rule(d.rule)->severity) << d.rule;
    }
  }
}

TEST(Rules, EachPassesItsGoodExample) {
  for (const Rule* rule : all_rules()) {
    for (const Diagnostic& found : test::lint_of(rule->good, rule->example_release)) {
      EXPECT_TRUE(found.rule != rule->name && found.severity != Severity::error)
          << rule->name << "'s good example gives " << found.rule << ": " << found.message;
    }
  }
}

// Lint does so on a large cluster. Under ThreadSanitizer this finds a rule that writes what another reads.
TEST(Rules, FindTheSameSideBySideAsInTurn) {
  const auto rules = all_rules();
  for (const Rule* example : rules) {
    const Cluster cluster = test::cluster_of(example->bad, example->example_release);
    const Context context{cluster, *cluster.config, cluster.release(), {}};
    const auto messages_of = [&](std::size_t index) {
      Report report;
      rules[index]->check(context, report);
      std::string messages;
      for (const Finding& finding : report.findings) messages += finding.message + '\n';
      return messages;
    };
    std::vector<std::string> side_by_side(rules.size());
    for_each_in_parallel(rules.size(), [&](std::size_t index) { side_by_side[index] = messages_of(index); });
    for (std::size_t index = 0; index < rules.size(); ++index)
      EXPECT_EQ(side_by_side[index], messages_of(index)) << rules[index]->name << " on " << example->name;
  }
}

std::string example_block(std::string_view text) { return fmt::format("```\n{}\n```\n", trim(text)); }

TEST(Rules, TheReferenceIsCurrent) {
  std::string index;
  std::string entries;
  for (const Rule* rule : all_rules()) {
    index +=
        fmt::format("| [{0}](#{0}) | {1} | {2} |\n", rule->name, to_string(rule->severity), rule->summary);
    const std::string release = rule->example_release == newest_release
                                    ? ""
                                    : fmt::format(", on {}", to_string(rule->example_release));
    entries +=
        fmt::format("\n## {}\n\n{} {}\n\nBad{}:\n\n{}\nGood:\n\n{}", rule->name, rule->summary,
                    trim(rule->explanation), release, example_block(rule->bad), example_block(rule->good));
  }
  test::expect_generated("docs/rules.md",
                         "# Rules\n\nThis page is generated from the rules, whose examples run as tests. "
                         "`confc explain RULE` prints an entry.\n"
                         "An example follows `ClusterName=demo` and `SlurmctldHost=ctl1`, and a line such as "
                         "`--- gres.conf` begins\n"
                         "another file. [lint.md](lint.md) says what the severities promise.\n\n"
                         "| Rule | At worst | Finds |\n|---|---|---|\n" +
                             index + entries);
}

}  // namespace
}  // namespace confc::lint
