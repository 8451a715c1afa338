// What libssh2 cannot do goes to the system's ssh, with a notice that says why.

#include <fmt/format.h>

#include "remote/ssh/identity.h"
#include "tests/ssh/server.h"

namespace confc::test {
namespace {

using testing::HasSubstr;
using Fallback = SshTest;

// libssh2 1.11 can do more by itself.
testing::Matcher<std::string> notice_before_1_11(const std::string& text) {
  if (remote::libssh2_has_rsa_sha2()) return testing::Eq("");
  return HasSubstr(text);
}

TEST_F(Fallback, ProxyJump) {
  start_server();
  configure_client("IdentityFile " + folder.path("user") + "\nHost n*\nProxyJump gate");
  EXPECT_THAT(run(), Succeeded(HasSubstr("ssh_config sets ProxyJump")));
  options.client = remote::SshOptions::Client::libssh2;
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "is needed, because ssh_config sets ProxyJump"));
}

TEST_F(Fallback, ProxyJumpUnderMatchHostReachesSlurmsAddress) {
  start_server("LogLevel DEBUG1");
  options.config_file = folder.write(
      "ssh_config",
      fmt::format("Match host n1\nProxyJump gate\nHost gate\nHostName 127.0.0.1\nHost *\nPort {0}\n"
                  "HostKeyAlias node\nIdentityAgent none\nIdentityFile {1}/user\nUserKnownHostsFile "
                  "{1}/known_hosts\n",
                  port.number, folder.path()));
  connect();
  outcomes.emplace_back();
  EXPECT_THAT(wait_for_end(transport->open({"n1", "127.0.0.1"}, "true")), Succeeded(HasSubstr("ProxyJump")));
  EXPECT_THAT(folder.read("sshd.log"), HasSubstr("target 127.0.0.1 port"));
}

TEST_F(Fallback, AUserCertificateAfterThePlainKeyFails) {
  make_key("authority");
  in_folder("ssh-keygen -q -s authority -I test -n \"$(id -un)\" user.pub; : >authorized");
  start_server("TrustedUserCAKeys " + folder.path("authority.pub"));
  const Outcome outcome = run("cat", "kept for the second attempt");
  EXPECT_THAT(outcome, Succeeded(HasSubstr("certificate")));
  EXPECT_EQ(outcome.output, "kept for the second attempt");
}

TEST_F(Fallback, AHostCertificateIsStillChecked) {
  make_key("authority");
  in_folder("ssh-keygen -q -s authority -I test -h -n node host.pub");
  start_server("HostCertificate " + folder.path("host-cert.pub"));
  trust("@cert-authority *", "authority");
  EXPECT_THAT(run(), Succeeded(HasSubstr("host certificates")));
  trust("@cert-authority *", "user");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "host key"));
}

TEST_F(Fallback, RsaKeys) {
  make_key("rsa", "-t rsa -b 1024");
  start_server("HostKey " + folder.path("rsa"));
  trust("node", "rsa");
  EXPECT_THAT(run(), Succeeded(notice_before_1_11("RSA")));

  trust("node");
  options.identity_files.insert(options.identity_files.begin(), folder.path("rsa"));
  EXPECT_THAT(run(), Succeeded("")) << "a spare RSA key is no reason to leave libssh2";
  folder.write("authorized", folder.read("rsa.pub"));
  EXPECT_THAT(run(), Succeeded(notice_before_1_11("RSA key")));

  const Background agent({"ssh-agent", "-D", "-a", folder.path("agent")});
  await([&] { return in_folder("SSH_AUTH_SOCK=agent ssh-add -q rsa 2>&1 || :").empty(); });
  options.identity_files.clear();
  configure_client("IdentityAgent " + folder.path("agent"));
  EXPECT_THAT(run(), Succeeded(notice_before_1_11("RSA key")));
}

TEST_F(Fallback, ServersWithFewAlgorithms) {
  for (const char* line :
       {"Ciphers chacha20-poly1305@openssh.com", "KexAlgorithms sntrup761x25519-sha512@openssh.com",
        "MACs umac-128-etm@openssh.com"}) {
    start_server(line);
    EXPECT_THAT(run(), Succeeded(HasSubstr("shares no algorithm"))) << line;
  }
}

TEST_F(Fallback, HardenedServersAcrossNewSessionKeys) {
  const std::string bytes(1 << 20, 'x');
  for (const std::string line : {"Ciphers aes256-gcm@openssh.com", "MACs hmac-sha2-512-etm@openssh.com"}) {
    start_server(line + "\nRekeyLimit 200K");
    const Outcome outcome = run("cat", bytes);
    EXPECT_THAT(outcome, Succeeded(notice_before_1_11("shares no algorithm"))) << line;
    EXPECT_TRUE(outcome.output == bytes) << line;
  }
}

TEST_F(Fallback, AHostKeyOfAnotherTypeIsAChangedKey) {
  make_key("host", "-t ecdsa");
  start_server();
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "has changed"));
}

TEST_F(Fallback, SettingsForInteractiveUseDoNoHarm) {
  start_server();
  configure_client(
      fmt::format("Match exec true\nRequestTTY force\nRemoteCommand top\nControlMaster auto\n"
                  "ControlPersist 60\nControlPath {}\nLocalCommand echo hello\nLogLevel DEBUG",
                  folder.path("master")));
  const Outcome outcome = run("cat", "a\nb");
  EXPECT_THAT(outcome, Succeeded(HasSubstr("`Match exec`")));
  EXPECT_EQ(outcome.output + outcome.errors, "a\nb");
}

}  // namespace
}  // namespace confc::test
