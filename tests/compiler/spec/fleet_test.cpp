#include "compiler/spec/fleet.h"

#include <gmock/gmock.h>

#include "tests/support/folder.h"

namespace confc::spec {

TEST(FleetSettings, AreLaidOverTheBase) {
  const auto fleet =
      read_fleet(*parse_yaml("extra_hosts: [a, 'b[1-2]']\nsudo: false\nkeep_backups: 0\nbefore: make\n", "f"),
                 {.user = "deploy", .sudo = true});
  EXPECT_EQ(fleet->extra_hosts, "a,b[1-2]");
  EXPECT_EQ(fleet->user, "deploy");
  EXPECT_EQ(fleet->sudo, false);
  EXPECT_EQ(fleet->keep_backups, 0U);
  EXPECT_THAT(fleet->before, testing::ElementsAre("make"));
}

TEST(FleetSettings, AMistakeNamesItsLine) {
  for (const std::string line : {"sudo: maybe", "fanout: -1", "strategy: fast", "config_dir: etc",
                                 "user: -oX", "extra_hosts: a[", "usr: x"}) {
    const auto fleet = read_fleet(*parse_yaml("after: x\n" + line, "f"));
    ASSERT_FALSE(fleet) << line;
    EXPECT_EQ(fleet.error().line, 2) << line;
  }
}

TEST(FleetSettings, AreAllInTheManual) {
  const std::string manual = test::read_file(test::repository_path("docs/rollout.md"));
  for (const FleetField& field : fleet_fields())
    EXPECT_THAT(manual, testing::HasSubstr(std::string(field.name)));
}

}  // namespace confc::spec
