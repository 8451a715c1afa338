#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/cli/run.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

class WholeFolder : public testing::Test {
 protected:
  WholeFolder() {
    folder.write(".git/HEAD", "");
    folder.write(".confc.yaml", "slurm_version: 24.11\n");
    folder.write("etc/slurm.conf", settings);
    folder.write("etc/acct_gather.conf", "EnergyIPMIFrequency=60  # as the BMC allows\n");
    folder.write("etc/job_container.conf", "AutoBasePath=true\nBasePath=/scratch/jc Dirs=/tmp,/var/tmp\n");
    folder.write("etc/mpi.conf", "PMIxEnv=OMPI_MCA_btl=self,tcp\n");
    folder.write("etc/oci.conf",
                 "IgnoreFileConfigJson=true\nRunTimeRun=\"run %r %@\"\nSrunArgs=-v\nSrunArgs=-u\n");
    folder.write("etc/plugstack.conf", "# containers\ninclude /etc/slurm/plugstack.conf.d/*.conf\n");
  }

  Outcome lint(const std::vector<std::string>& names) const {
    std::vector<std::string> words{"lint", "--strict"};
    for (const std::string& name : names) words.push_back(folder.path(name));
    return run_confc(words);
  }

  const std::string settings =
      "ClusterName=demo\nSlurmctldHost=ctl1\nSlurmUser=slurm\nStateSaveLocation=/var/spool/slurmctld\n"
      "SelectTypeParameters=CR_Core\nJobContainerType=job_container/tmpfs\nPrologFlags=Contain\n"
      "AcctGatherEnergyType=acct_gather_energy/ipmi\n"
      "NodeName=n[1-4] Sockets=1 CoresPerSocket=8 RealMemory=15000\nPartitionName=batch Nodes=n[1-4] "
      "Default=YES\n";
  Folder folder;
};

TEST_F(WholeFolder, IsCleanFileByFileAndSaysWhatItLeftOut) {
  folder.write("etc/nhc.conf", "* || check_fs_mount_rw /tmp\n");
  folder.write("etc/nodes-old.conf", "NodeName=old1\n");
  folder.write("etc/cgroup.conf.example", "ConstrainCores=yes\n");
  const Outcome run =
      lint({"etc/acct_gather.conf", "etc/cgroup.conf.example", "etc/job_container.conf", "etc/mpi.conf",
            "etc/nhc.conf", "etc/nodes-old.conf", "etc/oci.conf", "etc/plugstack.conf", "etc/slurm.conf"});
  EXPECT_EQ(run.status, 0) << run.out;
  for (const char* part : {"nhc.conf was not checked: it is not one of Slurm's files", "No problems found",
                           "nodes-old.conf was not checked: no slurm.conf includes it",
                           "cgroup.conf.example was not checked: Slurm reads it only as cgroup.conf"})
    EXPECT_THAT(run.out, testing::HasSubstr(part));
  EXPECT_THAT(lint({"etc/nhc.conf"}).out, testing::Not(testing::HasSubstr("No problems")));
  folder.write("etc/next.conf", settings + "KilWait=3\n");
  EXPECT_EQ(lint({"etc/next.conf"}).status, 1);
}

TEST_F(WholeFolder, AScriptOrALoneFileIsLintedByItsOwnRules) {
  folder.write("etc/slurm.conf", settings + "Prolog=/etc/slurm/prolog.sh\n");
  const std::string script = folder.write("etc/prolog.sh", "#!/bin/sh\n");
  EXPECT_THAT(lint({"etc/prolog.sh"}).out, testing::HasSubstr("not executable, so Prolog cannot run it"));
  std::filesystem::permissions(script, std::filesystem::perms::owner_exec,
                               std::filesystem::perm_options::add);
  EXPECT_EQ(lint({"etc/prolog.sh"}).status, 0);
  const std::string lone = folder.write("lone/job_container.conf", "BasePath=/a Shard=true\n");
  EXPECT_THAT(lint({"lone/job_container.conf"}).out, testing::HasSubstr("Did you mean `Shared`?"));
  EXPECT_EQ(run_confc({"lint", "--skip-other-files", lone}).status, 0);
}

TEST_F(WholeFolder, ANodeThatIsOnlyInvalidIsNotSaidToStop) {
  folder.write(
      "etc/slurm.conf",
      settings + "GresTypes=gpu\nNodeName=g1 Sockets=2 CoresPerSocket=32 RealMemory=9000 Gres=gpu:1\n");
  folder.write("etc/gres.conf", "Name=gpu File=/dev/nvidia0 Cores=0-15\n");
  EXPECT_THAT(lint({"etc"}).out, testing::AllOf(testing::HasSubstr("the node registers as invalid"),
                                                testing::Not(testing::HasSubstr("Stops slurmd"))));
  EXPECT_THAT(run_confc({"lint", folder.path("etc"), "--format", "json"}).out,
              testing::HasSubstr("\"invalid_node\": true"));
}

TEST_F(WholeFolder, GoesThroughASpecUnchanged) {
  const Outcome imported = run_confc({"import", folder.path("etc")});
  ASSERT_EQ(imported.status, 0) << imported.err;
  EXPECT_THAT(imported.out, testing::HasSubstr("  # as the BMC allows\n  EnergyIPMIFrequency: 60\n"));
  const std::string spec = folder.write("spec/cluster.yaml", imported.out);
  ASSERT_EQ(run_confc({"compile", spec}).status, 0);
  EXPECT_THAT(folder.read("spec/oci.conf"), testing::HasSubstr("SrunArgs=-v\nSrunArgs=-u\n"));
  const Outcome compared = run_confc({"diff", folder.path("etc"), folder.path("spec/slurm.conf")});
  EXPECT_EQ(compared.status, 0) << compared.out;
  EXPECT_EQ(compared.err, "");
  EXPECT_EQ(run_confc({"compile", spec, "--check"}).status, 0);
  EXPECT_EQ(run_confc({"compile", spec, "--check", "-o", folder.path("etc")}).status, 0);
}

TEST_F(WholeFolder, ASpecsSectionIsLintedInPlaceAndItsFileGoesWithIt) {
  const std::string head =
      "version: 1\nname: demo\ncontrollers: ctl1\nnode_sets: {n1: {memory: 9GiB}}\n"
      "partitions: {batch: {nodes: n1, default: true}}\n";
  const std::string spec =
      folder.write("spec/cluster.yaml", head + "acct_gather:\n  EnergyIPMIFrequency: 60\n");
  EXPECT_THAT(lint({"spec/cluster.yaml"}).out,
              testing::HasSubstr("cluster.yaml:7:3: error: `EnergyIPMIFrequency` belongs to"));
  folder.write("spec/cluster.yaml", head + "plugstack: |\n  optional a.so\n");
  ASSERT_EQ(run_confc({"compile", spec}).status, 0);
  EXPECT_THAT(folder.read("spec/plugstack.conf"), testing::EndsWith("\noptional a.so\n"));
  folder.write("spec/cluster.yaml", head);
  folder.write("spec/mpi.conf", "PMIxDebug=1\n");
  ASSERT_EQ(run_confc({"compile", spec}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder.path("spec/plugstack.conf")));
  EXPECT_EQ(folder.read("spec/mpi.conf"), "PMIxDebug=1\n");
}

TEST_F(WholeFolder, APasswordStaysOutOfAnImportedSpec) {
  folder.write("etc/acct_gather.conf", "EnergyIPMIPassword=hunter2\n");
  const Outcome imported = run_confc({"import", folder.path("etc")});
  EXPECT_THAT(imported.out, testing::Not(testing::HasSubstr("hunter2")));
  EXPECT_THAT(imported.err, testing::HasSubstr("to compare and ship acct_gather.conf too"));
}

}  // namespace
}  // namespace confc::test
