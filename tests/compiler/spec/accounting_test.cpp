#include <gmock/gmock.h>

#include "../accounting/samples.h"
#include "compiler/accounting/changes.h"
#include "compiler/accounting/rewrite.h"
#include "compiler/spec/import/import.h"
#include "compiler/workspace/input.h"

namespace confc::spec {
namespace {

using testing::HasSubstr;

const std::string accounts_head =
    "version: 1\nname: demo\ncontrollers: [head]\n"
    "settings: {AccountingStorageType: accounting_storage/slurmdbd, AccountingStorageEnforce: [limits, qos], "
    "DefMemPerCPU: 100}\n"
    "node_sets: {small: {nodes: 'n[1-4]', cpus: 8, memory: 15000}}\npartitions: {batch: {nodes: small, "
    "default: true}}\n";

workspace::LoadedInput load_accounts_spec(const std::string& text,
                                          std::map<std::string, std::string> beside = {}) {
  beside["cluster.yaml"] = text;
  return workspace::load_input(MemoryFileSystem(beside), "cluster.yaml");
}

TEST(SpecAccounting, CompilesWithUnits) {
  const auto input = load_accounts_spec(accounts_head + R"(
accounting:
  qos:
    High: {max_wall: 1d12h, grace_time: 2m, preempt_exempt_time: 90, MaxJobsPU: 2, max_tres_per_user: {mem: 1.5 GiB, "gres/gpu:a100": 2}}
  accounts:
    physics: {parent: science, description: "lab #3: x=y", users: [ann, {name: bob, partition: batch, qos: [+high]}]}
    science: {fairshare: parent, users: ann}
  users:
    bob: {admin_level: operator}
reservations:
  patch: {start_time: 2030-03-01T08:00, duration: 4h, nodes: [small], users: root, flags: [maint, weekly], comment: it's "due"}
)");
  ASSERT_TRUE(input) << to_string(input.error());
  EXPECT_THAT(input->spec->files.at("accounts.cfg"), testing::EndsWith(R"(
QOS - 'high':GraceTime=120:MaxJobsPU=2:MaxTRESPerUser=gres/gpu:a100=2,mem=1536M:MaxWallDurationPerJob=2160:PreemptExemptTime='00:01:30'
Cluster - 'demo'
Parent - 'root'
Account - 'science':Fairshare=parent
Parent - 'science'
User - 'ann':DefaultAccount='physics'
Account - 'physics':Description='lab \#3: x=y'
Parent - 'physics'
User - 'ann':DefaultAccount='physics'
User - 'bob':Partition='batch':AdminLevel='Operator':QOS='+high'
)"));
  EXPECT_THAT(input->spec->files.at("reservations.cfg"),
              testing::EndsWith("\nReservationName=patch StartTime=2030-03-01T08:00 Duration=4:00:00 "
                                "Nodes=n[1-4] Users=root Flags=MAINT,WEEKLY Comment=\"it's \\\"due\\\"\"\n"));
  EXPECT_EQ(find_file(input->files.all(), "accounts.cfg"), nullptr);
}

TEST(SpecAccounting, MistakesAndFindingsNameTheSpecsLine) {
  const auto first_finding = [](const std::string& text) {
    const auto input = load_accounts_spec(accounts_head + text);
    std::vector<Diagnostic> found = input ? workspace::lint_input(*input) : input.error().mistakes;
    std::erase_if(found, [](const Diagnostic& d) { return d.severity == Severity::note; });
    return found.empty() ? "none" : to_string(error_of(found.front()));
  };
  const std::pair<std::string, std::string> cases[]{
      {"accounting:\n  qos:\n    q: {max_wal: 1h}",
       "cluster.yaml:9:9: unknown key `max_wal`. Did you mean `max_wall`?"},
      {"accounting:\n  qos:\n    q: {max_wall: soon}", ":9:9: max_wall: `soon` is not a time"},
      {"accounting:\n  qos:\n    q: {max_wall: 1, MaxWall: 2}", "set twice"},
      {"accounting:\n  qos:\n    q: {grp_tres: {cpu: }}", "cpu has no value"},
      {"accounting:\n  qos:\n    q: {description: \"a\\nb\"}", "line break"},
      {"accounting:\n  qos: {q: {}, Q: {}}", "the same name"},
      {"accounting:\n  accounts:\n    a: {users: [u, u]}", "listed twice"},
      {"accounting:\n  accounts:\n    a: {users: [{max_jobs: 1}]}", "needs name"},
      {"accounting:\n  accounts:\n    a: {users: {u: {}}}", "must be a list"},
      {"accounting:\n  users:\n    u: {admin_level: Operator}", ":9:5: user u is in no account"},
      {"accounting:\n  qos: {q: {}}\n  accounts:\n    a:\n      max_jobs: 1\n      qos: [x]",
       ":12:7: there is no QOS `x`"},
      {"accounting:\n  accounts:\n    a: {users: [u]}\n  users:\n    u:\n      default_account: b",
       ":12:7: user u is not in"},
      {"accounting:\n  accounts:\n    a: {users: [U]}  # confc: ignore sacctmgr-text", "none"},
      {"reservations:\n  r:\n    start_time: now\n    duration: 1h\n    users: root\n    nodes: n9",
       ":12:5: reservation r names `n9`"}};
  for (const auto& [text, wanted] : cases) EXPECT_THAT(first_finding(text), HasSubstr(wanted)) << text;
}

TEST(SpecAccounting, ImportGoesBothWays) {
  const accounting::Accounting accounts = accounting::accounts_of(
      std::string(accounting::sample_accounts) +
      "Account - 'no: #x':Description='~'\nParent - science\nUser - ann\nUser - null");
  const auto reservations = accounting::reservations_of(
      "Res=r Start=08:00 Duration=UNLIMITED Users=-a Nodes=n[1,3] TRES=cpu=2 MaxStartDelay=5");
  const Imported imported = import_accounting(&accounts, &reservations);
  EXPECT_THAT(imported.faults, testing::IsEmpty());
  EXPECT_THAT(imported.text, testing::AllOf(HasSubstr("max_wall: 1d"), HasSubstr("{mem: 1536MiB}"),
                                            testing::Not(HasSubstr("fairshare: 1"))));
  const auto input = load_accounts_spec(imported.text);
  ASSERT_TRUE(input) << to_string(input.error());
  EXPECT_FALSE(input->spec->files.contains("slurm.conf"));
  EXPECT_TRUE(changes_between(accounts, *input->cluster.accounting).empty());
  EXPECT_TRUE(changes_between(*input->cluster.accounting, accounts).empty());
  EXPECT_EQ(*input->cluster.reservations, reservations);
}

TEST(SpecAccounting, AHandKeptFileStandsInForAMissingSection) {
  EXPECT_NE(load_accounts_spec(accounts_head, {{"accounts.cfg", "QOS - q"}})->cluster.accounting, nullptr);
  EXPECT_EQ(load_accounts_spec(accounts_head, {{"accounts.cfg", "# Generated by confc.\nQOS - q"}})
                ->cluster.accounting,
            nullptr);
  EXPECT_EQ(load_accounts_spec(accounts_head + "accounting: {qos: {r: {}}}", {{"accounts.cfg", "QOS - q"}})
                ->cluster.accounting->qos[0]
                .name,
            "r");
}

TEST(SpecAccounting, InPlaceKeepsCommentsAndUntouchedLines) {
  const auto file = accounting::read_accounts(
      {"accounts.cfg",
       "# ours\nQOS - old\nCluster - demo\nAccount - a:MaxJobs=1  # why\nAccount - b\nAccount - c : share=1\n"
       "Parent - a\n  User - u:AdminLevel=Operator\nParent - b\nUser - u"});
  const auto wanted = accounting::accounts_of(
      "QOS - new\nCluster - demo\nAccount - a:MaxJobs=2\nAccount - c\nParent - c\nUser - v\nAccount - "
      "b\nParent - b\nUser - u:AdminLevel=Operator");
  const std::string text = rewrite_accounts(file, wanted);
  EXPECT_EQ(text,
            "# ours\nQOS - 'new'\nCluster - demo\nAccount - 'a':MaxJobs=2  # why\nParent - 'c'\nAccount - "
            "'b'\nParent - 'root'\nAccount - c : share=1\n"
            "Parent - a\nParent - b\nUser - 'u':AdminLevel='Operator'\nParent - 'c'\nUser - 'v'\n");
  EXPECT_TRUE(changes_between(accounting::accounts_of(text), wanted).empty());
  EXPECT_EQ(rewrite_reservations(
                accounting::read_reservations({"reservations.cfg", "Res=a Duration=1 # kept\r\nRes=b\r\n"}),
                accounting::reservations_of("Res=a Duration=2\nRes=c")),
            "ReservationName=a Duration=2:00 # kept\r\nReservationName=c\r\n");
}

}  // namespace
}  // namespace confc::spec
