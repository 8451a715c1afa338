#include <gmock/gmock.h>

#include "scheduler/accounting/limit_checks.h"
#include "tests/scheduler/policy_desk.h"

namespace confc::scheduling {
namespace {

using test::Campus;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// The factors of ann, bob and cy in physics, dee and eli in chem, ann, fay and gus in arts, hal, and root.
std::vector<double> factors_under(const std::string& flags) {
  const Cluster cluster = test::cluster_of(
      flags +
      "\nAccountingStorageType=accounting_storage/slurmdbd\nNodeName=n1\nPartitionName=p Nodes=n1\n"
      "--- accounts.cfg\nCluster - demo\nParent - root\nUser - root\nAccount - science:Fairshare=60\n"
      "Account - arts:Fairshare=40\nAccount - idle:Fairshare=0\n"
      "Parent - science\nAccount - physics:Fairshare=30\nAccount - chem:Fairshare=parent\n"
      "Parent - physics\nUser - ann:Fairshare=3\nUser - bob\nUser - cy:Fairshare=parent\n"
      "Parent - chem\nUser - dee:Fairshare=10\nUser - eli:Fairshare=10\n"
      "Parent - arts\nUser - ann\nUser - fay:Fairshare=5\nUser - gus:Fairshare=5\nParent - idle\nUser - "
      "hal\n");
  const std::vector<std::pair<accounting::AssociationKey, double>> users{
      {{"physics", "ann"}, 9000}, {{"physics", "bob"}, 500}, {{"physics", "cy"}, 700},
      {{"chem", "dee"}, 4000},    {{"chem", "eli"}, 0},      {{"arts", "ann"}, 3000},
      {{"arts", "fay"}, 1000},    {{"arts", "gus"}, 1000},   {{"idle", "hal"}, 200},
      {{"root", "root"}, 0}};
  StartingState start;
  for (const auto& [key, seconds] : users) start.association_usage[key].raw = seconds;
  Scheduler scheduler(cluster, start);
  const ClusterPolicy& policy = scheduler.policy();
  std::vector<double> factors;
  for (const auto& [key, seconds] : users)
    factors.push_back(policy.shares.factor(policy.accounts.find_association(key.account, key.user)->id));
  return factors;
}

// The numbers are those of sshare 26.05, from tests/oracle.
TEST(FairShare, EqualsSshare) {
  const auto are = [](const std::vector<double>& factors) { return Pointwise(DoubleNear(1e-6), factors); };
  EXPECT_THAT(factors_under(""), are({0.3, 0.4, 0.5, 0.2, 0.6, 0.7, 0.9, 0.9, 0.1, 1}));
  EXPECT_THAT(factors_under("PriorityFlags=NO_FAIR_TREE"),
              are({0.209350, 0.243317, 0.282796, 0.162617, 0.425688, 0.042529, 0.571586, 0.571586, 0, 1}));
  EXPECT_THAT(factors_under("PriorityFlags=DEPTH_OBLIVIOUS"),
              are({0.274853, 0.478114, 0.359712, 0.300327, 1, 0.531894, 0.819980, 0.819980, 0, 1}));
}

TEST(Priority, IsTheSumOfItsFactors) {
  test::Desk desk(
      Campus{.settings = "PriorityWeightQOS=1000\nPriorityWeightAssoc=100\nPriorityWeightFairshare=10000\n"
                         "PriorityWeightTRES=CPU=640,Billing=96",
             .cpu = "TRESBillingWeights=CPU=1,Mem=1.024G",
             .normal = "Priority=1",
             .high = "Priority=3",
             .science = "Priority=8:GrpJobs=0",
             .ann = "Priority=2"}
          .files());
  // 100 * 2 / 8 + 10000 + 1000 / 3 + 640 * 4 / 32 + 96 * 8 / 96, less 7.
  EXPECT_EQ(desk.placement("--uid=ann -n4 --nice=7").priority, 10439U);
  EXPECT_EQ(desk.placement("--uid=bob -n4 -q high").priority, 11188U);
  EXPECT_EQ(desk.placement("--uid=bob --nice=20000").priority, 1U);
  EXPECT_EQ(desk.submit("--uid=bob --nice=-1"), "Invalid --nice value");
}

TEST(Priority, OrdersTheQueue) {
  const std::vector<std::string> jobs{"--uid=cy -N4 --exclusive", "--uid=ann",
                                      "--uid=bob -q high --priority=1", "--uid=bob"};
  EXPECT_THAT((Campus{.settings = "PriorityWeightQOS=10", .high = "Priority=1"}.place(jobs)),
              ElementsAre("n[1-4]", "Priority", "Resources", "Priority"));
  EXPECT_THAT((Campus{.settings = "PriorityWeightFairshare=100", .ann = "Fairshare=0"}.place(jobs)),
              ElementsAre("n[1-4]", "Priority", "Resources", "Priority"));
}

TEST(Billing, FollowsMaxTres) {
  const auto billed = [](const std::string& flags) {
    test::Desk desk(
        Campus{.settings = flags + "\nPartitionName=paid Nodes=g1 TRESBillingWeights=CPU=1,Mem=1G,GRES/gpu=3"}
            .files());
    return desk.scheduler.checks().requested(desk.admit("-p paid -n2 --mem=4G -G1"))[billing_tres];
  };
  EXPECT_EQ(billed(""), 9);
  EXPECT_EQ(billed("PriorityFlags=MAX_TRES"), 4);
  EXPECT_EQ(billed("PriorityFlags=MAX_TRES_GRES"), 7);
}

TEST(UsageThreshold, HoldsThoseWithLittleFairShare) {
  EXPECT_THAT((Campus{.normal = "UsageThreshold=0.5:Flags=EnforceUsageThreshold", .ann = "Fairshare=0"}.place(
                  {"--uid=ann", "--uid=cy"})),
              ElementsAre("QOSUsageThreshold", "n1"));
}

}  // namespace
}  // namespace confc::scheduling
