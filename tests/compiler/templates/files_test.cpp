#include "tests/compiler/templates/site.h"

namespace confc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string fixed(const std::string& suffix, const std::string& text) {
  const std::string name = "slurm.conf" + suffix;
  const auto files = lint_tree({{name, quiet_lines + text}}, name, {.fix = true}).fixed_files;
  return files.empty() ? text : files.at(name).substr(quiet_lines.size());
}

TEST(TemplateFixes, EditOnlyTheLiteralText) {
  EXPECT_EQ(fixed(".j2",
                  "{% if a %}\nSelectType=select/cons_res\n  FastSchedule=1\n{% else %}\nKillWait: {{ x "
                  "}}\n{% endif %}\n"),
            "{% if a %}\nSelectType=select/cons_tres\n{% else %}\nKillWait={{ x }}\n{% endif %}\n");
  EXPECT_EQ(fixed(".erb", "CacheGroups=<%= @a %>\r\nSbcastParameters=<%= @b %>\r\n"),
            "BcastParameters=<%= @b %>\r\n");
  EXPECT_EQ(fixed(".ww", "{{- if .a }}\nFastSchedule=1\n{{- end }}\n"), "{{- if .a }}\n{{- end }}\n");
  EXPECT_EQ(fixed(".j2", "SelectType=select/{% if a %}cons_res{% else %}linear{% endif %}\n"),
            "SelectType=select/{% if a %}cons_tres{% else %}linear{% endif %}\n");
  EXPECT_EQ(fixed(".j2", "AccountingStoreFlags={{ a }}\nAccountingStoreJobComment=YES\n"),
            "AccountingStoreFlags={{ a }},job_comment\n");
}

TEST(TemplateFixes, AreLeftWhereTheyDependOnAnUnknown) {
  for (const char* text :
       {"AccountingStoreJobComment={{ a }}\n",
        "AccountingStoreFlags=job_env\n{% if a %}\nAccountingStoreJobComment=YES\n{% endif %}\n",
        "{% if a %}\nAccountingStoreFlags=job_env\n{% endif %}\nAccountingStoreJobComment=YES\n",
        "{% if a %}\nKillWait=1\n{% endif %}\nKillWait=1\n",
        "KillWait=1\n{% if a %}\nKillWait=2\n{% endif %}\nKillWait=1\n",
        "{% if slurm_version < 20 %}\nFastSchedule=1\n{% endif %}\n"})
    EXPECT_EQ(fixed(".j2", text), text);
}

TEST(TemplateFixes, AnUpgradeListsOnlyWhatItBreaks) {
  const auto outcome = lint_tree(
      {{"slurm.conf.j2", quiet_lines + "KilWait=1\n{% if a %}\nSelectType=select/cons_res\n{% endif %}\n"}},
      ".", {.upgrade_to = Release::v23_11, .overrides = {Release::v22_05}});
  ASSERT_EQ(outcome.diagnostics.size(), 1U);
  EXPECT_EQ(outcome.diagnostics[0].location.text, "SelectType=select/cons_res");
  EXPECT_EQ(outcome.diagnostics[0].location.line, 7);
  EXPECT_FALSE(outcome.changed_defaults.empty());
}

TEST(TemplateFiles, EachOfSlurmsFilesMayBeOne) {
  const TemplateFiles role{
      {"t/slurm.conf.j2",
       quiet_lines + "{% if a %}\nInclude /etc/slurm/nodes.conf\n{% endif %}\nInclude elsewhere.conf\n"},
      {"t/nodes.conf.j2", "{% if b %}\nNodeName=n1 RealMemory={{ m }}\n{% endif %}\n"},
      {"t/cgroup.conf", "ConstrainCoers=yes\n"},
      {"t/mpi.conf.erb", "PMIxTimeot=<%= @t %>\n"},
      {"t/plugstack.conf.j2", "optional {{ dir }}/x.so {{ args }}\nrequried /y.so\n"},
      {"t/nginx.conf.j2", "listen {{ port }};\n"}};
  const auto all = tree_findings(role);
  EXPECT_THAT(all,
              ElementsAre(HasSubstr("t/cgroup.conf:1:1 error unknown-key"), HasSubstr("t/mpi.conf.erb:1:1"),
                          HasSubstr("t/nodes.conf.j2:2:10 error duplicate-node"),
                          HasSubstr("t/plugstack.conf.j2:2:1")));
  for (const char* path : {"t", "t/slurm.conf.j2", "t/nodes.conf.j2", "t/cgroup.conf", "t/mpi.conf.erb"})
    EXPECT_EQ(tree_findings(role, path), all) << path;
  EXPECT_EQ(lint_tree(role, "t/nginx.conf.j2").unchecked.size(), 1U);
}

TEST(TemplateFiles, APartOfSlurmConfLacksNothing) {
  EXPECT_THAT(
      tree_findings({{"queues.conf.j2", "PartitionName={{ p }} Nodes=n1\nPartitionName=q MaxTiem=1\n"}},
                    "queues.conf.j2"),
      ElementsAre("2:17 error unknown-key"));
}

TEST(TemplateFiles, TopologyYaml) {
  const std::string start = "- topology: {{ name }}\n  cluster_default: true\n";
  const auto in_yaml = [&](const std::string& text) {
    return tree_findings({{"topology.yaml.j2", start + text}});
  };
  EXPECT_THAT(in_yaml("{% if a %}\n  flat: true\n{% else %}\n  tree:\n    switches:\n{% for s in l %}\n"
                      "      - switch: {{ s }}\n        nodes: n[1-{{ n }}]\n{% endfor %}\n{% endif %}\n"),
              IsEmpty());
  EXPECT_THAT(in_yaml("{{ body | to_yaml }}\n"), IsEmpty());
  EXPECT_THAT(in_yaml("  flat: true\n  flta: {{ x }}\n"), ElementsAre("4:3 warning invalid-topology-yaml"));
}

TEST(TemplateFiles, AHelmChartHoldsThemInManifests) {
  const std::string head =
      "kind: ConfigMap\nmetadata:\n  labels:\n    {{- include \"labels\" . | nindent 4 }}\ndata:\n  "
      "slurm.conf: |\n"
      "    ClusterName={{ .Values.name }}\n    Include more.conf\n    {{- if .Values.a }}\n";
  const std::string tail =
      "    {{- end }}\n    {{- .Values.more | nindent 4 }}\n  run.sh: |\n    echo a\n"
      "  cgroup.conf: |-\n    ConstrainCoers=yes\n";
  const TemplateFiles chart{{"Chart.yaml", "name: c\n"},
                            {"templates/service.yaml", "name: {{ .Values.name }}\n"},
                            {"templates/conf.yaml", head + "    FastSchedule=1\n" + tail}};
  EXPECT_THAT(tree_findings(chart), ElementsAre("templates/conf.yaml:10:5 warning obsolete-key",
                                                "templates/conf.yaml:16:5 error unknown-key"));
  EXPECT_EQ(lint_tree(chart, ".", {.fix = true}).fixed_files.at("templates/conf.yaml"), head + tail);
  EXPECT_THAT(workspace::lint_targets(MemoryFileSystem(chart), {"templates/service.yaml"}, {}, true),
              IsEmpty());
}

TEST(TemplateFiles, TagsInAFileThatSlurmWouldReadStayAnError) {
  EXPECT_THAT(template_findings("", "KillWait={{ a }}\n"), ElementsAre("5:10 error unrendered-template"));
  const auto input = workspace::load_whole_input(
      MemoryFileSystem(TemplateFiles{{"slurm.conf.j2", quiet_lines + "KillWait={{ a }}\n"}}),
      "slurm.conf.j2");
  ASSERT_FALSE(input);
  EXPECT_THAT(input.error().cause, HasSubstr("template"));
}

TEST(TemplateFiles, NoPasswordIsShown) {
  for (const char* text : {"StoragePass={% if a %}hunter 2{% endif %}\n", "StoragePass=hunter{% if a %}\n",
                           "{% if a %}\nStoragePas=hunter\n{% endif %}\n"}) {
    const auto outcome = lint_tree({{"slurmdbd.conf.j2", text}});
    EXPECT_FALSE(outcome.diagnostics.empty()) << text;
    for (const Diagnostic& found : outcome.diagnostics)
      EXPECT_THAT(found.location.text + found.message + found.remedy, ::testing::Not(HasSubstr("hunter")));
  }
}

}  // namespace
}  // namespace confc::test
