#include "remote/ssh/known_hosts.h"

#include <gtest/gtest.h>

#include "tests/remote/ssh/keys.h"

namespace confc::remote {

class KnownHostsTest : public testing::Test {
 protected:
  using Verdict = KnownHosts::Verdict;

  void list(const std::string& hosts, const std::string& listed) {
    known.add(hosts + " " + key_words(listed) + "\n");
  }

  KnownHosts known;
  const std::string key = fake_key('a');
  const std::string other = fake_key('b');
};

TEST_F(KnownHostsTest, TellsAChangedKeyFromAnUnknownHost) {
  list("N1,10.0.0.1", key);
  EXPECT_EQ(known.check("n1", key), Verdict::trusted);
  EXPECT_EQ(known.check("10.0.0.1", key), Verdict::trusted);
  EXPECT_EQ(known.check("n1", other), Verdict::changed);
  EXPECT_EQ(known.check("n1", fake_key('a', "ssh-rsa")), Verdict::other_type);
  EXPECT_EQ(known.check("n10", key), Verdict::unknown);
}

TEST_F(KnownHostsTest, AnyOfSeveralKeysWillDo) {
  list("n1", other);
  list("n*", key);
  EXPECT_EQ(known.check("n1", key), Verdict::trusted);
  EXPECT_EQ(known.check("n1", other), Verdict::trusted);
}

TEST_F(KnownHostsTest, ReadsNamesHashedBySshKeygenInAnyOrder) {
  list("|1|YBmy11qQvpDQjE0n0Vqp4pbYAbo=|KDksMbIx/Hu9XEWuCmh6FucZS+0=", key);
  list("|1|VlX0IemvQW7BEmiOWfM3QJQg2O0=|rsT5vmJlHbSD2PCh58oCAAnL/t0=", key);
  list("|1|g25O7GjdaCRkQ2nQzegq6QytuyY=|jOpM4qf0BCDRHugYDEKNhOCur0Y=", key);
  for (const char* name : {"n3", "n1", "[n2]:2222", "n1", "n3", "[n2]:2222", "n3"}) {
    EXPECT_EQ(known.check(name, key), Verdict::trusted) << name;
  }
  EXPECT_EQ(known.check("n2", key), Verdict::unknown);
  EXPECT_EQ(known.check("n1", other), Verdict::changed);
}

TEST_F(KnownHostsTest, ANegatedHostIsNotCovered) {
  list("n*,!n2", key);
  EXPECT_EQ(known.check("n1", key), Verdict::trusted);
  EXPECT_EQ(known.check("n2", key), Verdict::unknown);
}

TEST_F(KnownHostsTest, RevocationWinsWhereverItStands) {
  list("n1", key);
  list("@revoked *", key);
  list("@revoked n*", other);
  list("n2,ctl", other);
  EXPECT_EQ(known.check("n1", key), Verdict::revoked);
  EXPECT_EQ(known.check("n2", other), Verdict::revoked);
  EXPECT_EQ(known.check("ctl", other), Verdict::trusted);
}

TEST_F(KnownHostsTest, AnAuthorityIsNoHostKey) {
  list("@cert-authority *.lab", key);
  EXPECT_EQ(known.check("n1.lab", key), Verdict::unknown);
  EXPECT_TRUE(known.has_authority("n1.lab"));
  EXPECT_FALSE(known.has_authority("n1"));
}

TEST_F(KnownHostsTest, MalformedLinesTrustNothingAndHideNothing) {
  known.add("n1\nn1 ssh-ed25519\nn1 ssh-ed25519 !!!!\n@revoked\nn1 ssh-rsa " + to_base64(key) + "\n");
  for (const char* hosts : {"@trusted n1", "# n1", "|1|AAAA|", "|2|AAAA|AAAA", "|1|!|!"}) list(hosts, key);
  EXPECT_FALSE(known.lists("n1"));
  known.add(std::string("\0\xff\n", 3) + "  n2\t" + key_words(key) + " a comment");
  known.add("\xEF\xBB\xBFn3 " + key_words(key) + "\r\n");
  EXPECT_EQ(known.check("n2", key), Verdict::trusted);
  EXPECT_EQ(known.check("n3", key), Verdict::trusted);
}

TEST(KnownHostsName, HasThePortUnlessItIsTheUsualOne) {
  EXPECT_EQ(known_hosts_name("N1", 22), "n1");
  EXPECT_EQ(known_hosts_name("n1", 2222), "[n1]:2222");
}

}  // namespace confc::remote
