#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "compiler/diff/diff.h"
#include "tests/support/cluster.h"
#include "tests/support/random_site.h"

namespace confc::diff {
namespace {

std::vector<std::string> changes_of_sites(const test::Site& before, const test::Site& after) {
  const Release release = *rc::gen::elementOf(all_releases);
  const auto old_files = test::spell_site(before);
  const auto new_files = test::spell_site(after);
  RC_LOG() << rc::toString(old_files) << '\n' << rc::toString(new_files) << '\n';
  std::vector<std::string> lines;
  for (const Change& change :
       compare(test::cluster_of_files(old_files, release), test::cluster_of_files(new_files, release))) {
    lines.push_back(describe(change));
  }
  return lines;
}

TEST(DiffProperty, ASiteDoesNotDifferFromItselfRespelled) {
  EXPECT_TRUE(rc::check([] {
    const test::Site site = test::random_site();
    RC_ASSERT(changes_of_sites(site, site) == std::vector<std::string>());
  }));
}

TEST(DiffProperty, RespellingHidesNoEdit) {
  EXPECT_TRUE(rc::check([] {
    const test::Site site = test::random_site();
    test::Site edited = site;
    edited.partitions.back().settings.push_back({"MaxNodes=3"});
    RC_ASSERT(changes_of_sites(site, edited) ==
              std::vector<std::string>{"MaxNodes UNLIMITED (default) → 3 in partition p0"});
  }));
}

}  // namespace
}  // namespace confc::diff
