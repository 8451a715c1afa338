#include "compiler/schema/key.h"

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/schema/canonical.h"
#include "compiler/schema/choice.h"
#include "compiler/schema/describe.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

std::vector<const Key*> every_key() {
  std::vector<const Key*> keys;
  for (const std::string_view name : key_names()) {
    for (const Key* key : find_keys(name)) keys.push_back(key);
  }
  return keys;
}

const Key& slurm_key(std::string_view name) { return *find_key(Scope::slurm, name); }

TEST(KeySchema, FindsEveryKeyInAnyCase) {
  ASSERT_GT(every_key().size(), 400U);
  for (const Key* key : every_key()) {
    EXPECT_EQ(find_key(key->scope, to_upper(key->name)), key) << key->name;
    EXPECT_EQ(find_key(key->scope, to_lower(key->name)), key) << key->name;
  }
  for (const char* name : {"", "Kill", "KillWaits", "RealMemory", "\xff"}) {
    EXPECT_EQ(find_key(Scope::slurm, name), nullptr) << name;
  }
}

TEST(KeySchema, EveryKeyHasAMeaningAndEveryNameResolves) {
  for (const Key* key : every_key()) {
    EXPECT_TRUE(key->meaning.ends_with('.')) << key->name;
    for (const std::string_view other :
         {key->alias_of, key->replacement.substr(0, key->replacement.find('='))}) {
      EXPECT_TRUE(other.empty() || find_key(key->scope, other) != nullptr) << key->name;
    }
    for (const Choice& choice : key->choices) {
      EXPECT_TRUE(choice.alias_of.empty() || find_choice(*key, choice.alias_of) != nullptr) << choice.name;
    }
  }
}

bool fits_its_type(const Key& key, std::string_view value, Release release) {
  if (key.type == ValueType::number) return parse_number(value, key.bits) >= key.min;
  if (key.type == ValueType::boolean) return parse_boolean(value).has_value();
  if (key.type == ValueType::time) return parse_seconds(value).has_value();
  if (key.choices.empty()) return true;
  for (const std::string_view word : split(value)) {
    const Choice* choice = find_choice(key, is_plugin(key) ? plugin_name(key, word, release) : word);
    if (choice == nullptr || !choice->releases.contains(release)) return false;
  }
  return true;
}

TEST(KeySchema, EveryDefaultFitsItsKeyAndHasOneSpelling) {
  for (const Key* key : every_key()) {
    for (const Release release : all_releases) {
      const std::string_view value = default_value(*key, release);
      if (value.empty() || !key->parsed.contains(release)) continue;
      EXPECT_TRUE(fits_its_type(*key, value, release)) << key->name << " " << to_string(release);
      const std::string canonical = canonical_value(*key, value, release);
      EXPECT_EQ(canonical_value(*key, canonical, release), canonical) << key->name;
    }
  }
}

TEST(KeySchema, DefaultsFollowTheRelease) {
  EXPECT_EQ(default_value(slurm_key("SelectType"), Release::v23_02), "select/linear");
  EXPECT_EQ(default_value(slurm_key("SelectType"), Release::v23_11), "select/cons_tres");
  EXPECT_EQ(default_value(slurm_key("SelectTypeParameters"), Release::v23_11), "");
  EXPECT_EQ(default_value(slurm_key("CryptoType"), newest_release), "cred/munge");
}

std::string spelling(std::string_view name, std::string_view value, Release release = newest_release) {
  return canonical_value(*find_keys(name).front(), value, release);
}

TEST(CanonicalValue, GivesEqualMeaningsOneSpelling) {
  EXPECT_EQ(spelling("UsePAM", "true"), "YES");
  EXPECT_EQ(spelling("KillWait", "0x10"), "16");
  EXPECT_EQ(spelling("KillWait", "65535"), spelling("KillWait", "infinite"));
  EXPECT_EQ(spelling("DefMemPerCPU", "2k"), "2048");
  EXPECT_EQ(spelling("AllowedRAMSpace", "100.0"), "100");
  EXPECT_EQ(spelling("MaxTime", "1440"), "1-00:00:00");
  EXPECT_EQ(spelling("MaxTime", "0:30"), "1:00");
  EXPECT_EQ(spelling("PreemptExemptTime", "0:90"), "1:30");
  EXPECT_EQ(spelling("EnforcePartLimits", "yes"), "ANY");
  EXPECT_EQ(spelling("SlurmdDebug", "3"), "info");
  EXPECT_EQ(spelling("SelectTypeParameters", "cr_lln,CR_CORE"), "CR_Core,CR_LLN");
  EXPECT_EQ(spelling("SchedulerParameters", "defer,BF_WINDOW=60,defer"), "bf_window=60,defer");
  EXPECT_EQ(spelling("TaskPlugin", "cgroup,affinity"), "task/affinity,task/cgroup");
  EXPECT_EQ(spelling("CryptoType", "crypto/munge"), "cred/munge");
  EXPECT_EQ(spelling("TopologyPlugin", "topology/flat"), spelling("TopologyPlugin", "none"));
  EXPECT_EQ(spelling("StateSaveLocation", "/var/spool/"), "/var/spool");
  EXPECT_EQ(spelling("ClusterName", "Demo"), "demo");
  EXPECT_EQ(spelling("SuspendTime", "none"), "INFINITE");
}

TEST(CanonicalValue, KeepsDifferentMeaningsApart) {
  EXPECT_EQ(spelling("JobSubmitPlugins", "throttle,lua"), "job_submit/throttle,job_submit/lua");
  EXPECT_EQ(spelling("SchedulerParameters", "bf_window=9,bf_window=1"), "bf_window=9,bf_window=1");
  EXPECT_EQ(spelling("Licenses", "a:1,a:1"), "a:1,a:1");
  EXPECT_EQ(spelling("NodeAddr", "n2,n1"), "n[2,1]");
  EXPECT_EQ(spelling("AuthType", "munge", Release::v22_05), "munge");
  EXPECT_EQ(spelling("SelectType", "select/CONS_TRES"), "select/CONS_TRES");
  EXPECT_EQ(spelling("KillWait", "30s"), "30s");
}

std::string facts_of(std::string_view name, Release release) {
  std::string text;
  for (const KeyFact& fact : describe(slurm_key(name), release)) text += fact.label + ": " + fact.text + "\n";
  return text;
}

TEST(DescribeKey, ListsWhatIsKnown) {
  EXPECT_EQ(facts_of("KillWait", newest_release),
            "Place: in slurm.conf\nReleases: 20.11 to 26.05\n"
            "Value: a whole number of seconds from 0 to 65535\nDefault: 30\n");
  EXPECT_NE(facts_of("SelectType", Release::v22_05).find("select/cons_res"), std::string::npos);
  EXPECT_EQ(facts_of("SelectType", newest_release).find("select/cons_res"), std::string::npos);
  EXPECT_NE(facts_of("SlurmctldPlugstack", newest_release).find("slurmctld/nonstop"), std::string::npos);
}

}  // namespace
}  // namespace confc
