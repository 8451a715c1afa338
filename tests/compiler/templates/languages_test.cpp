#include "tests/compiler/templates/site.h"

namespace confc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(TemplateLanguages, EachFindsAMisspeltKeyInItsLastBranch) {
  for (const auto& [suffix, text] :
       TemplateFiles{{".j2",
                      "{% if a %}\nKillWait={{ x }}\n{% elif b %}\nKillWait=2\n{% else %}\nKilWait={{ y "
                      "}}\n{% endif %}\n"},
                     {".erb",
                      "<% if @a -%>\nKillWait=<%= @x %>\n<% elsif @b -%>\nKillWait=2\n<% else "
                      "-%>\nKilWait=<%= @y %>\n<% end -%>\n"},
                     {".epp",
                      "<% if $a { -%>\nKillWait=<%= $x %>\n<% } elsif $b { -%>\nKillWait=2\n<% } else { "
                      "-%>\nKilWait=<%= $y %>\n<% } -%>\n"},
                     {".ww",
                      "{{- if .a }}\nKillWait={{ .x }}\n{{- else if .b }}\nKillWait=2\n{{- else "
                      "}}\nKilWait={{ .y }}\n{{- end }}\n"}}) {
    EXPECT_THAT(template_findings(suffix, text), ElementsAre("10:1 error unknown-key")) << suffix;
    EXPECT_THAT(tree_findings({{"templates/slurm.conf", quiet_lines + text}}),
                ElementsAre("10:1 error unknown-key"))
        << suffix;
    std::string windows;
    for (const char c : quiet_lines + text) windows += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_THAT(tree_findings({{"slurm.conf" + suffix, windows}}), ElementsAre("10:1 error unknown-key"))
        << suffix;
  }
}

TEST(TemplateLanguages, Jinja) {
  EXPECT_THAT(template_findings(".j2",
                                "{{ ansible_managed | comment }}\n{# KilWait=1\n{% if #}\n"
                                "{% set x = {'a': {'b': '%}'}} %}\n{% set y %}no setting{% endset %}\n"
                                "{% macro m(a) %}{{ a }}, and more{% endmacro %}\n{% include 'more.j2' %}\n"
                                "{% raw %}\n# {{ {% if\n{% endraw %}\n"
                                "NodeName=g1 {{ '' -}}\n   CPUs={{ {'a': 1}['a'] }}{{ \" \" -}}\n"
                                "  {% if g %}Weight=1 {% endif %}\n  RealMemory=1000\n"),
              IsEmpty());
  EXPECT_THAT(template_findings(".j2", "{% macro node(n) %}\nNodeName={{ n }} Sokets=2\n{% endmacro %}\n"),
              ElementsAre("6:18 error unknown-key"));
  EXPECT_THAT(
      tree_findings({{"slurm.conf.j2", "#jinja2: variable_start_string: '[%', variable_end_string: '%]'\n" +
                                           quiet_lines + "KillWait=[% x %]\n"}}),
      IsEmpty());
}

TEST(TemplateLanguages, AnsibleJoinsALineThatEndsInAStatementToTheNext) {
  const std::string node = "NodeName=g1 RealMemory=1000{% if a %} Weight=2{% endif ";
  EXPECT_THAT(template_findings(".j2", node + "%}\nKillWait=1\n"),
              ElementsAre("5:58 warning joined-template-lines"));
  EXPECT_THAT(template_findings(".j2", node + "+%}\nKillWait=1\n"), IsEmpty());
  EXPECT_THAT(template_findings(".j2", node + "%}\n\nKillWait=1\n"), IsEmpty());
  EXPECT_THAT(template_findings(".jinja", node + "%}\nKillWait=1\n"), IsEmpty());
}

TEST(TemplateLanguages, RubyAndPuppet) {
  EXPECT_THAT(
      template_findings(".erb",
                        "<%# if -%>\n<% x = 'if' if y # do\n a = \"#{h[\"end\"]} }\" unless z =~ /{'/\n"
                        " l = %w[if do].map { |w| w.end }; h = {if: 1}\n if q then 1 else 2 end -%>\n"
                        "<% case @a when 1 -%>\nKillWait=1\n<% when 2 -%>\nKillWait=2\n<% end -%>\n"
                        "<% while b do -%>\n# <%% c %>\n<% end -%>\n"
                        "<% @n.each { |n| n.each do |m| -%>\nNodeName=<%= m %> Sokets=1\n<% end } -%>\n"),
      ElementsAre("19:19 error unknown-key"));
  EXPECT_THAT(
      template_findings(".epp",
                        "<%- | Hash $h = {}, String $s | -%>\n<% if $a { $h.each |$k| { -%>\nKillWait=1\n"
                        "<% }} -%>\n<% else { -%>\nKillWait=2\n<% } -%>\n"
                        "MinJobAge=<%= $l.map |$i| { \"${i}}\" }.join %>\n"),
      IsEmpty());
}

TEST(TemplateLanguages, GoAndPlainFields) {
  EXPECT_THAT(
      template_findings(".ww",
                        "{{- /* }} if */}}\n{{- $l := list \"}}\" }}\n{{- define \"x\" }}a b{{ end }}\n"
                        "{{- range $n := .AllNodes }}\nNodeName={{ $n.Id }} RealMemory=1000\n{{- end }}\n"
                        "PartitionName=q Nodes={{- range .AllNodes }}{{ .Id }},{{- end }} State=OPEN\n"),
      ElementsAre("11:72 error invalid-partition-state"));
  EXPECT_THAT(template_findings(".tpl", "KillWait={wait}\nAuthType=auth/${kind}\nKilWait=1\n"),
              ElementsAre("7:1 error unknown-key"));
}

TEST(TemplateLanguages, ATemplateThatCannotBeRenderedIsAnError) {
  for (const auto& [suffix, text] :
       std::vector<std::pair<std::string, std::string>>{{".j2", "{% if a %}\n"},
                                                        {".j2", "{% endif %}\n"},
                                                        {".j2", "{{ a }\nKillWait={{ b }}\n"},
                                                        {".j2", "{% elseif a %}\n"},
                                                        {".j2", "{# a\n"},
                                                        {".j2", std::string(1, '\0')},
                                                        {".erb", "<% if a -%>\n"},
                                                        {".erb", "<%= a\n<%= b %>\n"},
                                                        {".epp", "<% } %>\n"},
                                                        {".ww", "{{ range .a }}\n"},
                                                        {".ww", "{{ \"a }}\n"}})
    EXPECT_THAT(template_findings(suffix, text), ElementsAre("5:1 error invalid-template")) << text;
  EXPECT_THAT(template_findings(".j2", "{% for a in b %}\n{% endif %}\n"),
              ElementsAre("6:1 error invalid-template"));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "{% if a %}\n";
  EXPECT_THAT(template_findings(".j2", deep), ElementsAre("69:1 error invalid-template"));
}

}  // namespace
}  // namespace confc::test
