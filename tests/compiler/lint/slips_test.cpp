#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "tests/compiler/lint/setting_cases.h"

namespace confc::test {
namespace {

TEST(Slips, AGluedKeyIsNamedAndSetApart) {
  expect_only("error glued-line",
              {{"NodeName=m1 CPUs=4 RealMemory=8000PartitionName=extra Nodes=m1"},
               {"NodeName=m1 CPUs=4RealMemory=8000"},
               {"NodeName=m1 CPUs=4,RealMemory=8000"},
               {"KillWait=30MinJobAge=300"},
               {"GresTypes=gpu\nNodeName=g[1-2] RealMemory=9000 Gres=gpu:1\n--- gres.conf\n"
                "NodeName=g1 Name=gpu File=/dev/nvidia0NodeName=g2 Name=gpu File=/dev/nvidia0"},
               {"NodeName=m1 RealMemory=9000 Reason=\"bad fan\"NodeName=m2"},
               {"KillWait=30Include a.conf"},
               {"Include a.confKillWait=30"},
               {"MailDomain=exampleNodeName=m1\nPartitionName=extra Nodes=m1"}});
  expect_only("warning glued-line", {{"SlurmdLogFile=/var/log/slurmd.logKillWait=30"},
                                     {"NodeName=m1 RealMemory=9000 Reason=\"fan\"NodeName=m2"},
                                     {"NodeName=m1 RealMemory=9000 Features=aWeight=5"}});
  expect_no_findings(
      {{"NodeName=m1 RealMemory=9000 Features=mig=on,port=2 Reason=\"see Weight=5\""},
       {"SchedulerParameters=bf_interval=30,max_rpc_cnt=150"},
       {"CommunicationParameters=EnableIPv6,KeepAliveTime=30"},
       {"PartitionName=extra Nodes=n1 DefMemPerCPU=100 TRESBillingWeights=CPU=1,Mem=1G,Node=1"}});
  EXPECT_EQ(after_safe_fix("NodeName=m1 CPUs=4,RealMemory=8000PartitionName=extra Nodes=m1Default=NO"),
            "NodeName=m1 CPUs=4 RealMemory=8000\nPartitionName=extra Nodes=m1 Default=NO\n");
  EXPECT_EQ(after_safe_fix("KillWait=30MinJobAge=300WaitTime=5\r"),
            "KillWait=30\r\nMinJobAge=300\r\nWaitTime=5\r\n");
  EXPECT_EQ(finding_for("NodeName=m1 RealMemory=8000PartitionName=extra Nodes=m1").message,
            "a line break is missing before `PartitionName`");
}

TEST(Slips, ALineThatABackslashOrASpaceJoinsIsParted) {
  EXPECT_EQ(after_safe_fix("NodeName=m1 RealMemory=9000 \\\nNodeName=m2"),
            "NodeName=m1 RealMemory=9000 \nNodeName=m2\n");
  EXPECT_EQ(after_safe_fix("KillWait=30 \\\nMinJobAge=300"), "KillWait=30 \nMinJobAge=300\n");
  EXPECT_EQ(after_safe_fix("NodeName=m1 PartitionName=extra Nodes=m1"),
            "NodeName=m1\nPartitionName=extra Nodes=m1\n");
}

TEST(Slips, AnEmptyValueIsNamedAndNotWhatItSwallows) {
  expect_only("warning empty-value",
              {{"NodeName=m1 RealMemory=9000 Features= CoreSpecCount=2"}, {"MailDomain=KillWait=30"}});
  expect_only("error empty-value", {{"NodeName=m1 RealMemory=9000 Topology= CoreSpecCount=2"},
                                    {"NodeName=m1 CPUs= \\\n  RealMemory=9000"},
                                    {"PartitionName=extra Nodes= MaxTime=60"}});
  expect_no_findings(
      {{"SchedulerParameters = bf_interval=30"}, {"CommunicationParameters= KeepAliveTime=30"}});
  EXPECT_EQ(after_safe_fix("NodeName=m1 Features= RealMemory=9000"), "NodeName=m1 RealMemory=9000\n");
  EXPECT_EQ(after_safe_fix("NodeName= RealMemory=9000"), "no safe fix");
}

TEST(Slips, ALineThatIsCutOrWrappedIsCalledThat) {
  expect_only("error broken-line", {{"NodeName=m[1-2] CPUs=4 RealMem"},
                                    {"NodeName=m[1-2] CPUs=4 RealMe>"},
                                    {"NodeName=m[1-2] CPUs=4 RealMemory=80$"},
                                    {"SlurmctldTimeo"},
                                    {"PartitionName=extra Nodes=n[1-"}});
  expect_only("error syntax", {{"NodeName=m1 Reason=bad Mem"}, {"NodeName=m1 CPUs=4 spare"}});
  EXPECT_EQ(finding_for("NodeName=m1 CPUs=4 RealMem").message,
            "`RealMem` looks like `RealMemory` cut short, with no value");
  EXPECT_EQ(after_safe_fix("NodeName=m1 RealMem\nory=9000"), "NodeName=m1 RealMemory=9000\n");
  EXPECT_EQ(after_safe_fix("SchedulerParameters=bf_continue,\n  bf_window=60"),
            "SchedulerParameters=bf_continue,bf_window=60\n");
  expect_no_findings({{"SchedulerParameters=bf_continue,\nKillWait=30"}});
}

TEST(Slips, IncludeTakesASpace) {
  for (const std::string_view line : {"Include=site.conf", "Include = site.conf", " Include: site.conf"}) {
    expect_only("error syntax", {{line}});
    EXPECT_EQ(after_safe_fix(line), "Include site.conf\n") << line;
  }
}

TEST(Slips, AnIncludeIsFoundUnderAnotherInstallFolder) {
  const std::string lines =
      "Include /opt/slurm/etc/queues/a.conf\n--- queues/a.conf\nKillWait=30\n--- a.conf\nno";
  expect_only("warning include-elsewhere", {{lines}});
  EXPECT_THAT(finding_for(lines).remedy, testing::HasSubstr("`--config-dir /opt/slurm/etc`"));
}

std::string with_slurmdbd(std::string_view ours, std::string_view theirs) {
  return std::string("AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost=db1\n")
      .append(ours)
      .append("\n--- slurmdbd.conf\nDbdHost=db1\nStorageType=accounting_storage/mysql\n")
      .append(theirs);
}

TEST(Requirements, BothFilesMustAgree) {
  expect_only("warning slurmdbd-settings", {{with_slurmdbd("SlurmUser=slurm", "SlurmUser=acct")},
                                            {with_slurmdbd("TrackWCKey=yes", "")},
                                            {with_slurmdbd("TLSType=tls/s2n", "")},
                                            {with_slurmdbd("", "StorageLoc=/var/lib/mysql")}});
  expect_only("warning authentication", {{with_slurmdbd("AuthAltTypes=auth/jwt", "")},
                                         {"AuthAltParameters=jwt_key=/k"},
                                         {"AuthType=auth/slurm"},
                                         {"AuthInfo=use_client_ids"}});
  expect_only("error authentication", {{with_slurmdbd("AuthAltTypes=auth/jwt", "AuthAltTypes=auth/jwt")},
                                       {"CertmgrType=certmgr/script"}});
  expect_only("warning cut-password", {{"JobCompPass=a#b"}});
  expect_no_findings(
      {{with_slurmdbd("", "SlurmUser=slurm")},
       {"JobCompPass=a #b"},
       {with_slurmdbd("SlurmUser=slurm\nTrackWCKey=yes", "SlurmUser=450\nTrackWCKey=yes")},
       {with_slurmdbd("AuthAltTypes=auth/jwt", "AuthAltTypes=auth/jwt\nAuthAltParameters=jwks=/k")},
       {"AuthType=auth/slurm\nCredType=cred/slurm\nAuthInfo=use_client_ids"}});
}

TEST(Requirements, ASettingNeedsWhatTheManualSays) {
  expect_only("warning unmet-requirement", {{"SlurmUser=slurm\nSlurmctldParameters=allow_user_triggers"},
                                            {"PreemptParameters=youngest_first"},
                                            {"MCSPlugin=mcs/account"},
                                            {"TopologyParam=RouteTree"},
                                            {"JobCompType=jobcomp/script", Release::v22_05}});
  expect_only("error unmet-requirement", {{"JobCompType=jobcomp/script"}});
  expect_no_findings({{"SlurmctldParameters=allow_user_triggers"}, {"Prolog=prolog.sh"}});
  expect_only("warning relative-path",
              {{"Prolog=prolog.sh", Release::v23_02}, {"TaskProlog=task.sh", Release::v25_05}});
  expect_only("warning include-not-served", {{"SlurmctldParameters=enable_configless\nProlog=prolog.d/*"}});
}

}  // namespace
}  // namespace confc::test
