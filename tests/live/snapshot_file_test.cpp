#include "live/snapshot_file.h"

#include <string>

#include <gmock/gmock.h>

#include "compiler/accounting/model.h"
#include "compiler/schema/value.h"
#include "live/configuration.h"
#include "live/reasons.h"
#include "tests/support/cluster.h"

namespace confc::live {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Snapshot small_snapshot() {
  Snapshot snapshot{.settings = {.version = "24.11.5", .time = 1'700'000'000}, .utc_offset = -3600};
  const auto nodes = read_nodes(
      "NodeName=n1 CoresPerSocket=2 CPUAlloc=2 CPUTot=8 AvailableFeatures=new Gres=gpu:a:2(S:0-1) "
      "RealMemory=900 "
      "Sockets=2 State=MIXED+DRAIN ThreadsPerCore=2 TmpDisk=0 Weight=7 Reason=fan [root@1]\n"
      "NodeName=n2 CoresPerSocket=2 CPUTot=8 AvailableFeatures=old RealMemory=900 Sockets=2 State=IDLE "
      "ThreadsPerCore=2 Weight=1\n"
      "NodeName=joined CPUTot=4 Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=50 "
      "State=IDLE+DYNAMIC_NORM\n");
  for (const LiveNode& node : *nodes) snapshot.nodes[node.name] = node;
  snapshot.partitions = *read_partitions(
      "PartitionName=main AllowQos=ALL Default=YES QoS=N/A DefaultTime=NONE MaxTime=02:00:00 "
      "Nodes=joined,n[1-2] "
      "State=DOWN DefMemPerNode=UNLIMITED\n"
      "PartitionName=made Default=NO MaxTime=UNLIMITED Nodes=n2 PriorityTier=3 State=UP\n");
  snapshot.settings.values = {{"clustername", "lab"},
                              {"selecttype", "select/cons_tres"},
                              {"grestypes", "gpu"},
                              {"overtimelimit", "5 min"},
                              {"maxmempernode", "UNLIMITED"}};
  snapshot.jobs.push_back({.id = "7",
                           .shown_id = "5_[2-9]",
                           .name = "a\"b\n\\ é",
                           .state_name = "RUNNING",
                           .nodes = "n1",
                           .time_limit = unlimited,
                           .nice = -4,
                           .shares = {{"n1", "0-1", 100, "gpu:a:1(IDX:0)"}}});
  snapshot.usage.push_back({.account = "phys", .raw = 12, .tres_minutes = {{"cpu", 3}}, .fair_share = 0.125});
  snapshot.hidden = {"jobs"};
  return snapshot;
}

std::string refusal_of_snapshot(const std::string& text) { return decode_snapshot(text).error().cause; }

TEST(SnapshotFile, ReadsBackWhatWasWritten) {
  const std::string text = encode_snapshot(small_snapshot());
  const Snapshot read = decode_snapshot(text).value();
  EXPECT_EQ(encode_snapshot(read), text);
  const LiveJob& job = read.jobs.at(0);
  EXPECT_EQ(job.name, "a\"b\n\\ é");
  EXPECT_TRUE(job.running() && job.time_limit == unlimited && job.nice == -4);
  EXPECT_EQ(job.shares.at(0).gres, "gpu:a:1(IDX:0)");
  EXPECT_TRUE(read.node("n1")->state.drain && read.hides_jobs);
  EXPECT_EQ(read.partition("main")->state(), "DOWN");
  EXPECT_EQ(read.usage.at(0).fair_share, 0.125);
  EXPECT_EQ(read.utc_offset, -3600);
}

TEST(SnapshotFile, IsCutShortWhereverItIsCut) {
  const std::string text = encode_snapshot(small_snapshot());
  for (std::size_t size = 1; size + 1 < text.size(); ++size)
    ASSERT_EQ(refusal_of_snapshot(text.substr(0, size)), "the snapshot is cut short") << text.substr(0, size);
  EXPECT_EQ(refusal_of_snapshot(""), "the snapshot is empty");
}

TEST(SnapshotFile, OfALaterVersionSaysSoWhateverElseItHolds) {
  EXPECT_THAT(refusal_of_snapshot(R"({"jobs": {"a": 1}, "confc_snapshot": 2})"),
              HasSubstr("of a later version, 2"));
}

TEST(SnapshotFile, PassesOverMembersThatItDoesNotKnow) {
  const auto read =
      decode_snapshot(R"({"new": [{"jobs": [1]}, true], "confc_snapshot": 1, "slurm_version": "27.05.1",
                                        "time": 5, "jobs": [{"id": "1", "state": "PENDING", "x": {}, "qos": null}]})");
  EXPECT_EQ(read.value().jobs.at(0).shown_id, "1");
  EXPECT_EQ(release_of(*read), newest_release);
}

TEST(SnapshotFile, NamesWhatIsWrongWithIt) {
  const std::string start = R"({"confc_snapshot": 1, "slurm_version": "24.11.5", "time": 5, )";
  EXPECT_THAT(refusal_of_snapshot(start + R"("jobs": [{"id": 7}]})"), HasSubstr("`id` must be text"));
  EXPECT_THAT(refusal_of_snapshot(start + R"("jobs": [{"cpus": -1}]})"),
              HasSubstr("`cpus` must be a number"));
  EXPECT_THAT(refusal_of_snapshot(start + "}"), HasSubstr("this is not JSON"));
  EXPECT_THAT(refusal_of_snapshot(start + R"("jobs": [{}]})"), HasSubstr("lacks its number"));
  EXPECT_EQ(decode_snapshot(start + "\n\noops}\n").error().line, 3);
  for (const char* other : {"ClusterName=lab\n", "{\"jobs\": []}", "[1]", "7"})
    EXPECT_EQ(refusal_of_snapshot(other), "this is not a snapshot") << other;
}

TEST(SnapshotConfiguration, KeepsNoCommentAndNoSecretAndMovesNoLine) {
  const std::string kept = kept_text(
      "# hunter1\nAccountingStoragePass=hunter2\nJobCompLoc=http://me:hunter3@es/x # hunter4\n"
      "Licenses=api_token:5\nLicenses=a JobCompPass=hunter5\nNodeName=n1 \\\n Gres=token:2\n");
  EXPECT_THAT(kept, Not(HasSubstr("hunter")));
  EXPECT_THAT(kept, HasSubstr("Licenses=api_token:5\n"));
  EXPECT_THAT(kept, HasSubstr("Gres=token:2\n"));
  EXPECT_EQ(std::ranges::count(kept, '\n'), 7);

  LiveSettings settings{.values = {{"jobcomploc", "http://me:pw@es"}, {"prioritytype", "priority/basic"}}};
  keep_scheduling_settings(settings);
  EXPECT_THAT(settings.values, ElementsAre(testing::Key("prioritytype")));
}

TEST(SnapshotConfiguration, IsTheFilesWithWhatScontrolHasChanged) {
  Snapshot snapshot = small_snapshot();
  snapshot.files["slurm.conf"] = "ClusterName=lab\nNodeName=n[1-2] CPUs=8 Features=old\nInclude parts.conf\n";
  snapshot.files["parts.conf"] = "\nPartitionName=main Nodes=n1 MaxTime=60 Default=YES MinNodes=\"1\"\r\n";
  const Cluster cluster = running_cluster(snapshot).value();
  const Partition& main = *cluster.find_partition("main");
  EXPECT_EQ(cluster.fold(main.nodes), "joined,n[1-2]");
  EXPECT_TRUE(main.max_time == 120 && main.state == PartitionState::down && main.is_default);
  EXPECT_EQ(cluster.config->locate(main.record->span).line, 2);
  EXPECT_EQ(cluster.find_partition("made")->priority_tier, 3);
  EXPECT_EQ(cluster.group_of(*cluster.find_node("joined")).cpus, 4U);
  EXPECT_THAT(cluster.group_of(*cluster.find_node("n1")).features, ElementsAre("new"));
  EXPECT_EQ(cluster.group_of(*cluster.find_node("n1")).weight, 7U);
  EXPECT_THAT(cluster.group_of(*cluster.find_node("n2")).features, ElementsAre("old"));
}

TEST(SnapshotConfiguration, IsMadeOfScontrolsAnswersWhereThereAreNoFiles) {
  Snapshot snapshot = small_snapshot();
  snapshot.files["topology.conf"] =
      topology_file("SwitchName=s Level=0 Nodes=n[1-2]\nSwitchName=top Level=1 Nodes=n[1-2] Switches=s\n");
  EXPECT_EQ(snapshot.files["topology.conf"], "SwitchName=s Nodes=n[1-2]\nSwitchName=top Switches=s\n");
  const Cluster cluster = running_cluster(snapshot).value();
  EXPECT_EQ(cluster.release(), Release::v24_11);
  EXPECT_EQ(cluster.config->number("OverTimeLimit"), 5U);
  EXPECT_EQ(cluster.group_of(*cluster.find_node("n1")).settings.text("Gres"), "gpu:a:2");
  EXPECT_EQ(cluster.group_of(*cluster.find_node("n1")).sockets, 2U);
  EXPECT_EQ(cluster.default_partition()->max_time, 120U);
}

TEST(SnapshotConfiguration, LendsItsAccountsAndReservationsToAnother) {
  Snapshot snapshot = small_snapshot();
  snapshot.files["accounts.cfg"] = "Cluster - 'lab'\nParent - 'root'\nAccount - 'phys'\n";
  snapshot.files["reservations.cfg"] =
      "ReservationName=a StartTime=now Duration=5 Nodes=n1 Users=root\n"
      "ReservationName=b StartTime=now Duration=5 Nodes=n1 Users=root\n";
  const Cluster cluster = in_place_of(
      snapshot,
      test::cluster_of_files(
          {{"slurm.conf", "ClusterName=lab\n"},
           {"reservations.cfg", "ReservationName=b StartTime=now Duration=9 Nodes=n2 Users=root\n"}}));
  EXPECT_TRUE(cluster.accounting->find_account("phys"));
  EXPECT_EQ(cluster.reservations->all.size(), 2U);
  EXPECT_EQ(cluster.reservations->find("b")->values.number(accounting::Attribute::duration), 9U);

  snapshot.files["accounts.cfg"] += "Account - 'bio':MaxJobs=many\n";
  EXPECT_THAT(to_string(running_cluster(snapshot).error()), HasSubstr("the snapshot's accounts.cfg:4"));
}

TEST(JobReasons, AreAllExplainedAndFoundHoweverSlurmSpellsThem) {
  for (const ReasonFacts& reason : all_reasons()) {
    EXPECT_EQ(find_reason(reason.name), &reason) << reason.name;
    EXPECT_TRUE(reason.meaning.ends_with('.') && reason.remedy.ends_with('.')) << reason.name;
  }
  for (const auto& [shown, name] : {std::pair{"(assocgrpgres)", "AssocGrpGRES"},
                                    {"ReqNodeNotAvail,_UnavailableNodes:n1", "ReqNodeNotAvail"},
                                    {"launch failed requeued held", "JobHeldAdmin"},
                                    {"Reservation maint was deleted", "ReservationDeleted"},
                                    {"RaisedSignal:53(Real-time signal 19)", "RaisedSignal"}})
    EXPECT_EQ(find_reason(shown)->name, name);
  EXPECT_THAT(find_reason("QOSMaxGRESPerUser")->meaning, HasSubstr("MaxTRESPerUser for GPUs"));
  EXPECT_EQ(find_reason("Resource"), nullptr);
}

}  // namespace
}  // namespace confc::live
