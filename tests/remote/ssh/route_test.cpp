#include "remote/ssh/route.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "remote/ssh/ssh_program.h"
#include "tests/remote/ssh/keys.h"
#include "tests/support/folder.h"

namespace confc::remote {

using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

class RouteTest : public testing::Test {
 protected:
  RouteTest() { mkdir(home.path(".ssh").c_str(), 0700); }

  // The route points into the router, so both are kept.
  const Route& route(const std::string& config, const Endpoint& endpoint = {"n1"}) {
    options.config_file = home.write(".ssh/config", config + "\nHost *\nGlobalKnownHostsFile none\n");
    router.emplace(options, LocalUser{"me", home.path()}, "");
    return last = router->route(endpoint).value();
  }

  void add_key(const std::string& name, const std::string& text, mode_t mode = 0600) {
    chmod(home.write(".ssh/" + name, text).c_str(), mode);
  }

  test::Folder home;
  SshOptions options;
  std::optional<Router> router;
  Route last;
};

TEST_F(RouteTest, FollowsSshConfigUnlessAnOptionSaysOtherwise) {
  const std::string config = "Host n*\n HostName %h.Lab\n User admin\n Port 2222\n";
  route(config, {"n1", "10.0.0.1"});
  EXPECT_EQ(std::tie(last.address, last.user, last.port), std::tuple("n1.lab", "admin", 2222));
  EXPECT_EQ(last.known_as, "[n1.lab]:2222");
  EXPECT_EQ(last.system_reason, "");
  options.user = "root";
  options.port = 22;
  route(config);
  EXPECT_EQ(std::tie(last.known_as, last.user, last.port), std::tuple("n1.lab", "root", 22));
}

TEST_F(RouteTest, ConnectsToSlurmsAddressUnderTheNameThatIsListed) {
  route("", {"n1", "10.0.0.1"});
  EXPECT_EQ(std::tie(last.address, last.known_as, last.user), std::tuple("10.0.0.1", "n1", "me"));
  home.write(".ssh/known_hosts", "10.0.0.1 " + key_words(fake_key('a')));
  EXPECT_EQ(route("Match final all\nUser x", {"n1", "10.0.0.1"}).known_as, "10.0.0.1");
  EXPECT_THAT(ssh_arguments(last, options, "true"), Contains("-oHostName=10.0.0.1"));
  EXPECT_EQ(route("HostKeyAlias nodes", {"n1", "10.0.0.1"}).known_as, "nodes");
}

TEST_F(RouteTest, LeavesTheAddressToSshWhereOnlySshKnowsTheSettings) {
  for (const char* config : {"Match exec true\nUser x", "CanonicalizeHostname yes"}) {
    EXPECT_FALSE(route(config, {"n1", "10.0.0.1"}).address_overrides) << config;
  }
}

TEST_F(RouteTest, KeepsVariablesOffTheCommandLineWhereItCan) {
  route("SetEnv TOKEN=secret", {"n1", "10.0.0.1"});
  EXPECT_THAT(ssh_arguments(last, options, "true"), testing::Each(testing::Not(HasSubstr("secret"))));
}

TEST_F(RouteTest, AsksFirstForTheHostKeyThatIsListed) {
  home.write(".ssh/known_hosts", "n1 " + key_words(fake_key('a', "ecdsa-sha2-nistp384")));
  EXPECT_THAT(route("").algorithms.host_key, StartsWith("ecdsa-sha2-nistp384,ssh-ed25519,"));
}

TEST_F(RouteTest, KeepsWithinTheAlgorithmsOfSshConfig) {
  route("Ciphers aes256-ctr,3des-cbc\nMACs -*-256*\nKexAlgorithms +diffie-hellman-group1-sha1");
  EXPECT_EQ(last.algorithms.cipher, "aes256-ctr");
  EXPECT_EQ(last.algorithms.mac, "hmac-sha2-512,hmac-sha2-512-etm@openssh.com");
  EXPECT_THAT(last.algorithms.key_exchange, testing::Not(HasSubstr("sha1")));
}

TEST_F(RouteTest, OffersKeyExchangesInTheUsersOrder) {
  const auto offered = [&](const std::string& value) {
    return route("KexAlgorithms " + value).algorithms.key_exchange;
  };
  EXPECT_THAT(route("").algorithms.key_exchange, StartsWith("ecdh-sha2-nistp256,curve25519-sha256,"));
  EXPECT_EQ(offered("sntrup*,curve25519*,ecdh-sha2-nistp256"),
            "curve25519-sha256,curve25519-sha256@libssh.org,ecdh-sha2-nistp256");
  EXPECT_THAT(offered("^curve25519-sha256"), StartsWith("curve25519-sha256,ecdh-sha2-nistp256,"));
  EXPECT_THAT(offered("+curve25519-sha256"), StartsWith("ecdh-sha2-nistp256,"));
  EXPECT_THAT(offered("-ecdh*"), StartsWith("curve25519-sha256,"));
}

TEST_F(RouteTest, GivesAnOldSshNoKeywordThatItLacks) {
  const auto arguments = [&](const std::string& config) {
    return ssh_arguments(route(config), options, "true");
  };
  EXPECT_THAT(arguments("ProxyJump gate"), testing::Not(Contains(HasSubstr("RemoteCommand"))));
  for (const char* config :
       {"RemoteCommand top", "Match exec true\nRemoteCommand top", "CanonicalizeHostname yes"}) {
    EXPECT_THAT(arguments(config), Contains("-oRemoteCommand=none")) << config;
  }
}

TEST_F(RouteTest, LeavesToSshWhatItCannotFollow) {
  const std::map<std::string, std::string> reasons{
      {"ProxyJump gate", "ProxyJump"},
      {"proxycommand=nc %h %p", "ProxyCommand"},
      {"CanonicalizeHostname yes", "CanonicalizeHostname"},
      {"RevokedHostKeys ~/revoked", "RevokedHostKeys"},
      {"PreferredAuthentications hostbased", "PreferredAuthentications"},
      {"FutureKeyword yes", "`futurekeyword`"},
      {"\nMatch exec \"test -e x\"\nUser x", "config:2 has `Match exec`"},
      {"User \"open", "config:1 is malformed"},
      {"Port ssh", "Port"},
      {"Port 65536", "Port"},
      {"IdentityFile ~/.ssh/%C", "%C"},
      {"UserKnownHostsFile ${HOME}/x", "${HOME}"},
      {"Include config", "without end"},
      {"KexAlgorithms sntrup761x25519-sha512@openssh.com", "algorithms"},
      {"CertificateFile ~/cert", "certificate"},
  };
  for (const auto& [config, reason] : reasons)
    EXPECT_THAT(route(config).system_reason, HasSubstr(reason)) << config;
}

TEST_F(RouteTest, StaysWithLibssh2WhenNothingPreventsIt) {
  for (const char* config :
       {"Host other\nProxyJump gate\nUser \"open", "Host n1\nProxyJump none\nHost *\nProxyJump gate",
        "Match host other exec true\nUser x", "ControlMaster auto\nForwardX11 yes\nSendEnv LANG LC_*",
        "Match final all\nGSSAPIKexAlgorithms gss-x\nRequiredRSASize 2048", "\xEF\xBB\xBFPort\t22\r\n"}) {
    EXPECT_EQ(route(config).system_reason, "") << config;
  }
}

TEST_F(RouteTest, DistrustsAConfigThatOthersCanWrite) {
  chmod(home.write(".ssh/more", "HostName elsewhere").c_str(), 0666);
  EXPECT_THAT(route("Include more").system_reason, HasSubstr("another user can write"));
}

TEST_F(RouteTest, FindsKeysByTheirUsualNamesOrByTokens) {
  add_key("id_ed25519", fake_key_file(fake_key('a')));
  add_key("admin-n1", fake_key_file(fake_key('b')));
  ASSERT_EQ(route("").identities.size(), 1U);
  EXPECT_EQ(last.identities[0].public_key, fake_key('a'));
  ASSERT_EQ(route("User admin\nIdentityFile missing\nIdentityFile %d/.ssh/%r-%n").identities.size(), 1U);
  EXPECT_EQ(last.identities[0].public_key, fake_key('b'));
}

TEST_F(RouteTest, SaysWhyAKeyWasNotUsed) {
  add_key("locked", fake_key_file(fake_key('a'), "aes256-ctr"));
  add_key("open", fake_key_file(fake_key('a')), 0644);
  add_key("cut", fake_key_file(fake_key('a')).substr(0, 62));
  add_key("token", fake_key_file(fake_key('a', "sk-ssh-ed25519@openssh.com")));
  EXPECT_THAT(route("IdentityFile ~/.ssh/locked").login_remedy, HasSubstr("needs a passphrase"));
  EXPECT_THAT(route("IdentityFile ~/.ssh/open").login_remedy, HasSubstr("chmod 600"));
  EXPECT_TRUE(last.identities.empty());
  EXPECT_THAT(route("IdentityFile ~/.ssh/cut").system_reason, HasSubstr("key format"));
  EXPECT_THAT(route("IdentityFile ~/.ssh/token").system_reason, HasSubstr("sk-ssh-ed25519"));
}

TEST_F(RouteTest, RefusesNamesThatCouldBecomeOptionsOrShellSyntax) {
  route("");
  for (const char* name : {"", "-oProxyCommand=x", "a b", "a;b", "$(a)", "a`b`", "root@a", "a%h", "a\n"}) {
    EXPECT_FALSE(router->route({name})) << name;
    EXPECT_EQ(router->route({"n1", name}).has_value(), *name == '\0') << name;
  }
  EXPECT_TRUE(router->route({"gpu_01.lab", "fd00::1"}));
}

TEST(SshFailure, FoldsAcrossHostsAndIsRetriedOnlyWhenThatMayHelp) {
  const Route route{.host = "n1", .address = "n1"};
  const LinkEnd unknown =
      read_ssh_failure("ssh: Could not resolve hostname n1: Name or service not known\r\n", route);
  EXPECT_EQ(unknown.kind, LinkEnd::Kind::unreachable);
  EXPECT_EQ(unknown.text, "ssh: Could not resolve hostname HOST: Name or service not known");
  const std::string closed = "kex_exchange_identification: Connection closed by remote host\r\n";
  EXPECT_EQ(read_ssh_failure(closed, route).kind, LinkEnd::Kind::turned_away);
  EXPECT_EQ(
      read_ssh_failure("channel 0: open failed: connect failed: No route to host\n" + closed, route).kind,
      LinkEnd::Kind::unreachable);
}

}  // namespace confc::remote
