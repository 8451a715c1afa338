#include <algorithm>
#include <cstdlib>
#include <set>

#include "compiler/lint/example.h"
#include "compiler/lint/rule.h"
#include "compiler/syntax/document.h"
#include "compiler/templates/outline.h"
#include "tests/compiler/templates/site.h"

namespace confc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> in_jinja(const std::string& text) { return template_findings(".j2", text); }

TEST(TemplateUnknowns, AnExpressionIsAnyValue) {
  EXPECT_THAT(
      in_jinja("KillWait={{ a }}\nSelectType=select/{{ b }}\nSelectTypeParameters=CR_Core\n"
               "GresTypes={{ c }}\nNodeName=g[1-{{ d }}] Gres=gpu:2 RealMemory={{ e }} MemSpecLimit=2000\n"
               "PartitionName=g Nodes=g7 {{ more }} MaxTime={{ f }}:00:00\nInclude {{ dir }}/x.conf\n"),
      IsEmpty());
  EXPECT_THAT(
      in_jinja("AccountingStorageTRES={{ a }}\nPartitionName=q Nodes=n1 TRESBillingWeights=GRES/gpu=2\n"),
      IsEmpty());
  EXPECT_THAT(tree_findings({{"slurm.conf.j2", "{% for k in c %}\n{{ k }}={{ c[k] }}\n{% endfor %}\n"}}),
              IsEmpty());
}

TEST(TemplateUnknowns, WhatIsLiteralBesideAnExpressionIsChecked) {
  EXPECT_THAT(in_jinja("SchedulerParameters=bf_window={{ a }},bf_continu\n"),
              ElementsAre("5:39 warning unknown-option"));
  EXPECT_THAT(in_jinja("NodeName=g[1-{{ a }}] {{ b }} CPUs=many\n"),
              ElementsAre("5:36 error invalid-number"));
  EXPECT_THAT(in_jinja("KillWait: {{ a }}\n"), ElementsAre("5:1 error syntax"));
  EXPECT_THAT(in_jinja("AccountingStoreJobComment={{ a }}\n"), ElementsAre("5:1 error removed-key"));
  EXPECT_THAT(in_jinja("KillWait={{ a }}\nPartitionName=q Nodes=n[1-5]\n"),
              ElementsAre("6:23 error undefined-node"));
  EXPECT_THAT(in_jinja("NodeName={{ a }} RealMemory=1000 Gres=gpu:2\n"),
              ElementsAre(::testing::EndsWith("unlisted-gres")));
  EXPECT_THAT(tree_findings({{"slurm.conf.j2", quiet_lines.substr(quiet_lines.find('\n')) +
                                                   "NodeName={{ a }} RealMemory=1000\n"}}),
              ElementsAre("1:1 error missing-setting"));
}

TEST(TemplateUnknowns, BranchesClashOnlyWithWhatIsCertainToGoWithThem) {
  EXPECT_THAT(
      in_jinja("{% if a %}\nKillWait=1\nNodeName=g1 RealMemory=1000\nDefMemPerCPU=1\n{% endif %}\n"
               "{% if not a %}\nKillWait=2\nNodeName=g1 RealMemory=2000\nDefMemPerNode=1\n{% endif %}\n"
               "{% if a %}\nPartitionName=g Nodes=g1\n{% endif %}\n"),
      IsEmpty());
  EXPECT_THAT(in_jinja("{% if a %}\nNodeName=n1 RealMemory=1000\n{% endif %}\n"),
              ElementsAre("6:10 error duplicate-node"));
  EXPECT_THAT(
      in_jinja(
          "{% if a %}\nNodeName=g1 RealMemory=1000\n{% else %}\nPartitionName=g Nodes=g1\n{% endif %}\n"),
      ElementsAre("8:23 error undefined-node"));
  EXPECT_THAT(in_jinja("{% if a %}\nKillWait=soon\n{% endif %}\n{% if b %}\nKillWait=2\n{% endif %}\n"),
              ElementsAre("6:10 error invalid-number"));
}

TEST(TemplateUnknowns, ConditionsWithinALine) {
  EXPECT_THAT(in_jinja("PartitionName=q Nodes=n1 State={% if a %}UP{% endif %}{% if not a %}DOWN{% endif %}"
                       "{% if b %} MaxTime=1{% endif %}{% if c %} MaxTime=2{% endif %}\n"),
              IsEmpty());
  EXPECT_THAT(in_jinja("PartitionName=q Nodes=n1 Hidden={% if a %}YES{% else %}NEVER{% endif %}\n"),
              ElementsAre("5:56 error invalid-boolean"));
  EXPECT_THAT(in_jinja("PartitionName=q Nodes=n9{% if a %} Hiden=YES{% endif %}\n"),
              ElementsAre("5:23 error undefined-node", "5:36 error unknown-key"));
  EXPECT_THAT(in_jinja("PartitionName=q AllowGroups=" + std::string(9000, 'g') +
                       "{% if a %} Hiden=1{% endif %} Nodes=n1\n"),
              ElementsAre("5:9040 error unknown-key"));
  EXPECT_THAT(in_jinja("{% if not a %}#{% endif %}KilWait=1\n"), ElementsAre("5:27 error unknown-key"));
  EXPECT_THAT(in_jinja("{% if a %}NodeName=a{% else %}NodeName=b{% endif %} RealMemory=1000{% if b %} "
                       "Wieght=1{% endif %}\n"),
              ElementsAre("5:79 error unknown-key"));
  EXPECT_THAT(in_jinja("NodeName=g1 \\\n{% if a %}\n  Wieght=1 \\\n{% endif %}\n  RealMemory=1000\n"),
              ElementsAre("7:3 error unknown-key"));
}

TEST(TemplateUnknowns, AKeyBehindATestOfTheReleaseIsOnlyNoted) {
  EXPECT_THAT(
      in_jinja(
          "{% if v is version('21.08', '<') %}\nAccountingStoreJobComment=YES\nKilWait=1\n{% endif %}\n"),
      ElementsAre("6:1 note removed-key", "7:1 error unknown-key"));
}

TEST(TemplateUnknowns, AnIgnoringCommentCounts) {
  EXPECT_THAT(in_jinja("{% if a %}\n# confc: ignore unknown-key\nKilWait=1\n{% endif %}\n"), IsEmpty());
}

TEST(TemplateUnknowns, TheWorkGrowsWithTheConditionsAndNotWithTheirCombinations) {
  const auto size_of_outline = [](const std::string& unit, int count) {
    std::string text = "NodeName=n1";
    for (int i = 0; i < count; ++i) text += unit;
    std::size_t size = 0;
    for (const auto& line :
         templates::outline_of(text, *templates::parse(text, templates::Language::ansible)).lines)
      size += line.pieces.size();
    return size;
  };
  for (const char* unit : {"{% if a %} Weight=1{% else %} Weight=2{% endif %}",
                           "\n{% if a %}\nKillWait=1\n{% endif %}\n", "{% if a %}\n\nKillWait=1{% endif %}"})
    EXPECT_LT(size_of_outline(unit, 1000), size_of_outline(unit, 500) * 2.1) << unit;
}

TEST(TemplateUnknowns, PastTheAllowanceEachLineIsStillChecked) {
  std::string text = quiet_lines + "# confc: " + std::string(400'000, 'x') + "\n";
  for (int i = 0; i < 40; ++i) text += "{% if a %}\nKilWait=1\nPartitionName=q Nodes=n1\n{% endif %}\n";
  const workspace::LintOutcome outcome = lint_tree({{"slurm.conf.j2", text}});
  EXPECT_EQ(outcome.diagnostics.size(), 40U);
  EXPECT_THAT(outcome.unchecked,
              ElementsAre(::testing::Field(&Error::cause, ::testing::HasSubstr("branches"))));
}

// Each way to make one value, one setting or one line of a file unknown.
std::vector<std::string> with_one_unknown(const std::string& text) {
  std::vector<std::string> all;
  const auto add = [&](std::uint32_t begin, std::uint32_t end, const std::string& tag) {
    all.push_back(std::string(text).replace(begin, end - begin, tag));
  };
  for (const syntax::Line& line : syntax::parse(text).lines) {
    add(line.span.begin, line.span.end, "{{ line }}\n");
    add(line.span.begin, line.span.end,
        "{% if a %}\n" + text.substr(line.span.begin, line.span.end - line.span.begin) + "\n{% endif %}\n");
    for (const syntax::Pair& pair : line.pairs) {
      if (pair.value != "DEFAULT") add(pair.value_span.begin, pair.value_span.end, "{{ value }}");
      if (&pair != &line.pairs.front()) add(pair.key_span.begin, pair.value_span.end, "{{ setting }}");
      if (const std::size_t last = pair.value.find_last_of(":,=-/");
          last < pair.value.size() - 2 && pair.value_span.end - pair.value_span.begin == pair.value.size())
        add(pair.value_span.begin + last + 1, pair.value_span.end - (pair.value.ends_with(']') ? 1 : 0),
            "{{ part }}");
    }
  }
  return all;
}

// A template that can print a rule's good example has no finding that the example has not.
TEST(TemplateUnknowns, NoRuleObjectsToAnUnknown) {
  std::size_t count = 0;
  const std::size_t step = std::getenv("CONFC_ALL") != nullptr ? 1 : 23;
  for (const lint::Rule* rule : lint::all_rules()) {
    const TemplateFiles good = lint::example_files(rule->good);
    const workspace::LintRequest request{.overrides = {rule->example_release}};
    std::set<std::string> allowed;
    for (const Diagnostic& found : lint_tree(good, ".", request).diagnostics) allowed.insert(found.rule);
    for (const auto& [name, text] : good) {
      if (!name.ends_with(".conf") || name.find('/') != std::string::npos) continue;
      const auto expect_nothing_new = [&](TemplateFiles tree, const std::string& changed) {
        tree.erase(name);
        tree[name + ".j2"] = changed;
        for (const Diagnostic& found : lint_tree(tree, name + ".j2", request).diagnostics)
          EXPECT_TRUE(allowed.contains(found.rule))
              << found.rule << ": " << found.message << " | " << found.remedy << "\n"
              << changed;
      };
      if (good.size() > 1) expect_nothing_new({}, text);  // the other files are kept elsewhere
      for (const std::string& changed : with_one_unknown(text)) {
        if (++count % step == 0) expect_nothing_new(good, changed);
      }
    }
  }
  EXPECT_GT(count, 1000U);
}

TEST(TemplateUnknowns, AnUnknownThatIsBesideThePointHidesNothing) {
  // These are about the bytes of a rendering, about git, or about files that may be kept elsewhere.
  const std::set<std::string_view> not_for_templates{
      "committed-password", "empty-configuration", "include-elsewhere", "include-without-newline",
      "lua-script",         "missing-file",        "missing-topology",  "undefined-topology",
      "unreadable-include", "unrendered-template", "unrunnable-script"};
  std::size_t count = 0;
  for (const lint::Rule* rule : lint::all_rules()) {
    if (rule->example_upgrade || not_for_templates.contains(rule->name) ||
        (std::getenv("CONFC_ALL") == nullptr && ++count % 5 != 0))
      continue;
    TemplateFiles tree = lint::example_files(rule->bad);
    tree["slurm.conf.j2"] = tree["slurm.conf"] + "\n{% if a %}\nMailDomain={{ b }}\n{% endif %}\n";
    tree.erase("slurm.conf");
    const auto found = lint_tree(tree, "slurm.conf.j2", {.overrides = {rule->example_release}}).diagnostics;
    EXPECT_GT(std::ranges::count(found, rule->name, &Diagnostic::rule), 0) << rule->name;
  }
}

}  // namespace
}  // namespace confc::test
