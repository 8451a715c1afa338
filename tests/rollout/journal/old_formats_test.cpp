// Files as a release wrote them. They are never regenerated: every later release must open them.
#include <gmock/gmock.h>

#include "rollout/journal/run.h"
#include "rollout/plan/saved.h"
#include "tests/support/folder.h"

namespace confc::rollout {
namespace {

std::string stored_file(const std::string& name) {
  return test::read_file(test::repository_path("tests/fuzz/inputs/" + name));
}

TEST(OldFormats, APlanOfVersion1Opens) {
  const SavedPlan plan = decode_plan(stored_file("plan/version-1")).value();
  EXPECT_EQ(plan.intent.release, Release::v22_05);
  EXPECT_EQ(plan.premises.size(), 3U);
  EXPECT_THAT(plan.intent.files.at(0).bytes, ::testing::HasSubstr("KillWait=45\n"));
}

TEST(OldFormats, AJournalOfVersion1Opens) {
  const rollout::Run run = decode_run(stored_file("journal/version-1.run")).value();
  EXPECT_EQ(run.status, rollout::Run::Status::applied);
  EXPECT_THAT(run.hosts, ::testing::ElementsAre("ctl", "n1", "n2"));
  const RunFiles files = decode_run_files(stored_file("journal/version-1.files")).value();
  EXPECT_EQ(digest_of(files.before), run.old_digest);
  EXPECT_EQ(digest_of(files.after), run.new_digest);
}

}  // namespace
}  // namespace confc::rollout
