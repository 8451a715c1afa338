#include "compiler/workspace/file_set.h"

#include <map>
#include <set>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/model/load.h"
#include "compiler/schema/key.h"

namespace confc::workspace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

FileSet file_set_of(const std::map<std::string, std::string>& folder, Release release = newest_release) {
  const MemoryFileSystem files(folder);
  const auto config = load_config(files, "slurm.conf", {.release = release});
  return read_file_set(files, "slurm.conf", config.value(), "/etc/slurm", {}).value();
}

std::vector<std::string> extra_names(const FileSet& set) {
  std::vector<std::string> names;
  for (const ManagedFile& file : set.extra) names.push_back(file.name);
  return names;
}

TEST(FileSet, HasWhatTheConfigurationUsesAndTheFolderHolds) {
  const FileSet set =
      file_set_of({{"slurm.conf",
                    "Prolog=/etc/slurm/prolog.d/*\nEpilog=/etc/slurm/e1\nEpilog=e2\n"
                    "RebootProgram=\"/etc/slurm/reboot now\"\nTaskProlog=/etc/slurm/absent\n"
                    "AuthAltParameters=disable_token_creation,jwt_key=/etc/slurm/jwt\n"
                    "SlurmctldLogFile=/etc/slurm/log\nPowerAction=off Program=\"/etc/slurm/off -f\"\n"},
                   {"prolog.d/10", ""},
                   {"prolog.d/10~", ""},
                   {"prolog.d/10.bak20260101000000", ""},
                   {"prolog.d/.gitkeep", ""},
                   {"prolog.d/old/20", ""},
                   {"e1", ""},
                   {"e2", ""},
                   {"reboot", ""},
                   {"jwt", ""},
                   {"off", ""},
                   {"log", ""},
                   {"README", ""},
                   {"slurm.key", ""},
                   {"slurmdbd.conf", "DbdHost=a\n"},
                   {"job_submit.lua", ""}});
  EXPECT_THAT(extra_names(set),
              UnorderedElementsAre("prolog.d/10", "e1", "e2", "reboot", "jwt", "off", "job_submit.lua"));
  EXPECT_THAT(set.own_patterns, ElementsAre("prolog.d/*"));
  EXPECT_FALSE(may_show(*find_file(set.extra, "jwt")));
  EXPECT_EQ(set.uses.of("jwt")->where, FileUse::Where::controllers);
  EXPECT_TRUE(set.uses.of("e2")->served);
  EXPECT_FALSE(set.uses.of("e1")->served);
}

TEST(FileSet, OnlyTheLastLineCountsWhereAKeyDoesNotAddUp) {
  const FileSet set = file_set_of(
      {{"slurm.conf", "Epilog=/etc/slurm/a\nEpilog=/etc/slurm/b\n"}, {"a", ""}, {"b", ""}}, Release::v22_05);
  EXPECT_THAT(extra_names(set), ElementsAre("b"));
}

TEST(FileSet, FollowsTheFilesThatNameFurtherOnes) {
  const FileSet set = file_set_of(
      {{"slurm.conf", "AuthType=auth/slurm\n"},
       {"slurm.key", "k"},
       {"plugstack.conf", "include spank.d/*.conf\n# include unused.conf\ninclude plugstack.conf\n"},
       {"spank.d/a.conf", "optional lua.so /etc/slurm/lua.d/*.lua\ninclude ../more\n"},
       {"spank.d/a.off", ""},
       {"more", "required /etc/slurm/x.so\n"},
       {"x.so", ""},
       {"unused.conf", ""},
       {"lua.d/a.lua", ""},
       {"job_container.conf", "BasePath=/etc/slurm InitScript=/etc/slurm/init\nInclude nodes.jc\n"},
       {"nodes.jc", ""},
       {"init", ""},
       {"namespace.yaml", "defaults:\n  clone_ns_script: \"/etc/slurm/clone\"\n"},
       {"clone", ""},
       {"helpers.conf", "Feature=a,b Helper=/etc/slurm/helper\n"},
       {"helper", ""}});
  EXPECT_THAT(extra_names(set),
              UnorderedElementsAre("slurm.key", "plugstack.conf", "spank.d/a.conf", "more", "x.so",
                                   "lua.d/a.lua", "job_container.conf", "nodes.jc", "init", "namespace.yaml",
                                   "clone", "helpers.conf", "helper"));
  EXPECT_EQ(set.uses.of("spank.d/a.conf")->reader, FileUse::Reader::everybody);
  EXPECT_EQ(set.uses.of("clone")->kind, FileUse::Kind::program);
}

TEST(FileSet, AProgramOutsideTheInstallFolderIsNotGuessed) {
  const FileSet set =
      file_set_of({{"slurm.conf", "Prolog=/opt/prolog\nEpilog=/etc/slurm/e.d/*\n"}, {"prolog", ""}});
  EXPECT_THAT(set.extra, IsEmpty());
  EXPECT_THAT(set.own_patterns, IsEmpty());
  ASSERT_EQ(set.namesakes.size(), 1U);
  EXPECT_THAT(set.namesakes[0].cause, testing::HasSubstr("Prolog names /opt/prolog"));
}

// A new release's program key must not be forgotten.
TEST(FileSet, KnowsEveryKeyThatNamesAPath) {
  const std::set<std::string_view> not_shipped{"StateSaveLocation", "SlurmdSpoolDir",    "SlurmctldPidFile",
                                               "SlurmdPidFile",     "PluginDir",         "SlurmctldLogFile",
                                               "SlurmdLogFile",     "SlurmSchedLogFile", "TmpFS"};
  for (const Key& key : keys_of(Scope::slurm)) {
    if (key.type != ValueType::path || !key.parsed.contains(newest_release)) continue;
    const FileSet set = file_set_of({{"slurm.conf", std::string(key.name) + "=/etc/slurm/x\n"}, {"x", ""}});
    EXPECT_EQ(set.extra.empty(), not_shipped.contains(key.name)) << key.name;
  }
}

}  // namespace
}  // namespace confc::workspace
