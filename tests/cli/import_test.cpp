#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

TEST(GoogleFormats, EveryCommandTakesThemAndTheirSpecMeansTheSame) {
  for (const auto& [name, setting] : {std::pair{"blueprint.yaml", "--set=racks=2"},
                                      {"director.json", "--set=reserved.machineType=a4-highgpu-8g"}}) {
    const Folder folder;
    const std::string source = repository_path(std::string("examples/google/") + name);
    EXPECT_EQ(run_confc({"lint", source}).status, 1);
    EXPECT_THAT(run_confc({"show", source}).err, testing::HasSubstr("--set "));
    const std::string spec = folder.write("cluster.yaml", run_confc({"import", source, setting}).out);
    EXPECT_THAT(read_file(spec), testing::HasSubstr("logger"));
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"lint", source, setting},
                                               {"compile", source, setting, "-o", folder.path("out")},
                                               {"diff", source, spec, setting},
                                               {"place", source, setting, "--", "-p", "cpu", "-N", "2"}}) {
      const Outcome outcome = run_confc(words);
      EXPECT_EQ(outcome.status, 0) << words.front() << outcome.out << outcome.err;
    }
  }
}

TEST(GoogleFormats, SetTakesADeploymentFileAndRefusesOtherNames) {
  const Folder folder;
  const std::string blueprint = repository_path("examples/google/blueprint.yaml");
  const std::string file =
      "--set=@" + folder.write("deployment.yaml", "vars: {racks: 3, deployment_name: , unused: 1}\n");
  EXPECT_THAT(run_confc({"show", blueprint, file}).out, testing::HasSubstr("training-a4x-[0-53]"));
  EXPECT_THAT(run_confc({"show", blueprint, "--set=racks=1", file}).out,
              testing::HasSubstr("training-a4x-[0-17]"));
  EXPECT_THAT(run_confc({"show", blueprint, "--set=rack=1"}).err,
              testing::HasSubstr("Did you mean `racks`?"));
  EXPECT_EQ(run_confc({"show", repository_path("examples/two-queues"), "--set=racks=1"}).status, 2);
}

TEST(ImportCommand, TheSpecFindsItsFilesFromAnyFolderOfTheProject) {
  const Folder folder;
  folder.write(".confc.yaml", "extra_files: [motd, {path: nodes.conf, mode: 0644}]\n");
  folder.write("etc/motd", "hello\n");
  folder.write("etc/nodes.conf", "NodeName=n1\n");
  folder.write("etc/prolog.d/a.sh", "#!/bin/sh\n");
  folder.write("etc/slurm.conf",
               "ClusterName=c\nSlurmctldHost=h\nProlog=/etc/slurm/prolog.d/*\nInclude nodes.conf\n");
  const std::string text = run_confc({"import", folder.path("etc")}).out;
  for (const char* name : {"cluster.yaml", "specs/site.yaml", "etc/cluster.yaml"}) {
    const Outcome compared = run_confc({"diff", folder.path("etc"), folder.write(name, text)});
    EXPECT_EQ(compared.status, 0) << name << compared.out << compared.err;
  }
  const Folder elsewhere;
  EXPECT_EQ(run_confc({"show", elsewhere.write("cluster.yaml", text)}).status, 0);
  EXPECT_THAT(run_confc({"show", folder.write("bad.yaml", "version: 1\nfiles_from: gone\n")}).err,
              testing::HasSubstr("no folder `gone`"));
}

TEST(ImportCommand, CarriesTheCommentsOfAccounts) {
  const Folder folder;
  folder.write("reservations.cfg",
               "ReservationName=r StartTime=now Duration=60 Users=ann Nodes=ALL # the course\n");
  folder.write("accounts.cfg",
               "Cluster - 'c'\nParent - 'root'\n# since 2020\nAccount - 'a':Description='no # "
               "comment'\nParent - 'a'\n# leaves in May\nUser - 'ann'\n");
  const Outcome imported = run_confc({"import", folder.path()});
  EXPECT_EQ(imported.status, 0) << imported.err;
  for (const char* part :
       {"    # since 2020\n    a:\n", "        # leaves in May\n        - ann\n", "}  # the course\n"})
    EXPECT_THAT(imported.out, testing::HasSubstr(part));
}

}  // namespace
}  // namespace confc::test
