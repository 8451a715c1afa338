// What holds for libssh2 and the system's ssh alike.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <random>

#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include "tests/ssh/server.h"

namespace confc::test {
namespace {

using Client = remote::SshOptions::Client;

class EitherClient : public SshTest, public testing::WithParamInterface<Client> {
 protected:
  EitherClient() { options.client = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Ssh, EitherClient, testing::Values(Client::libssh2, Client::system),
                         [](const auto& each) {
                           return each.param == Client::system ? "system" : "libssh2";
                         });

std::string noise(std::size_t size) {
  std::minstd_rand random;
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

std::size_t open_descriptors() {
  return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

TEST_P(EitherClient, KeepsStreamsStatusAndBannerApart) {
  start_server("Banner " + folder.write("banner", "Authorised users only\n"));
  const Outcome outcome = run("cat; echo oops >&2; exit 7", "in\n~.\n");
  EXPECT_EQ(std::tie(outcome.end, outcome.status), std::tuple(Kind::exited, 7));
  EXPECT_EQ(outcome.output, "in\n~.\n");
  EXPECT_EQ(outcome.errors, "oops\n");
}

TEST_P(EitherClient, RunsTheCommandWhateverSessionSshConfigAsksFor) {
  start_server();
  configure_client("SessionType none\nStdinNull yes\nForkAfterAuthentication yes");
  EXPECT_EQ(run("cat", "in").output, "in");
}

TEST_P(EitherClient, TakesTheSettingsOfTheNameToSlurmsAddress) {
  start_server();
  const ReservedPort closed;
  in_folder("mv user n1.key; mv known_hosts n1.known");
  options.identity_files.clear();
  options.config_file = folder.write(
      "ssh_config", fmt::format("Match host n1\nPort {0}\nHostKeyAlias node\nIdentityFile {1}/%h.key\n"
                                "Match !host n*\nUser nobody-here\nProxyCommand false\nHost *\nPort {2}\n"
                                "IdentityAgent none\nUserKnownHostsFile {1}/%h.known\n",
                                port.number, folder.path(), closed.number));
  connect();
  outcomes.emplace_back();
  EXPECT_THAT(wait_for_end(transport->open({"n1", "127.0.0.1"}, "true")), Succeeded(""));
}

TEST_P(EitherClient, HoldsAConversation) {
  start_server();
  connect();
  const auto connection = open("exec sh -s");
  for (const std::string word : {"one\n", "two\n"}) {
    transport->send(connection, "echo " + word);
    wait_for([&] { return outcomes[connection].output.ends_with(word); });
  }
  transport->finish(connection);
  EXPECT_THAT(wait_for_end(connection), Succeeded(""));
}

TEST_P(EitherClient, CarriesMoreThanAnyWindowBothWaysAcrossNewSessionKeys) {
  const std::string bytes = noise(6 << 20);
  for (const char* lines : {"", "RekeyLimit 200K"}) {
    start_server(lines);
    const Outcome outcome = run("cat; head -c 3000000 /dev/zero >&2", bytes);
    EXPECT_THAT(outcome, Succeeded("")) << lines;
    EXPECT_TRUE(outcome.output == bytes) << lines;
    EXPECT_EQ(outcome.errors.size(), 3000000U) << lines;
  }
}

TEST_P(EitherClient, AnswersTheServersKeepalivesAndRekeysWhileIdle) {
  start_server("ClientAliveInterval 1\nClientAliveCountMax 120\nRekeyLimit default 2\nLogLevel DEBUG1");
  connect();
  const auto connection = open("cat");
  wait_for([&] {
    const std::string log = folder.read("sshd.log");
    const std::size_t answer = log.find("for keepalive");
    return answer != std::string::npos && log.find("NEWKEYS received", answer) != std::string::npos;
  });
  transport->send(connection, "still here");
  transport->finish(connection);
  EXPECT_THAT(wait_for_end(connection), Succeeded(""));
  EXPECT_EQ(outcomes[connection].output, "still here");
}

TEST_P(EitherClient, ReportsTheStatusOfACommandThatIgnoresItsInputAndClosesItsOutput) {
  start_server();
  EXPECT_EQ(run("exec >&- 2>&-; sleep 0.1; exit 3", noise(4 << 20)).status, 3);
}

TEST_P(EitherClient, NeverTakesASignalForSuccess) {
  start_server();
  const Outcome outcome = run("kill -s KILL $$");
  EXPECT_EQ(outcome.end, GetParam() == Client::system ? Kind::lost : Kind::exited);
  EXPECT_EQ(outcome.status, GetParam() == Client::system ? 0 : 137);
}

TEST_P(EitherClient, ReportsALostConnectionAfterTheOutputThatCame) {
  start_server();
  connect();
  const auto connection = open("echo last; read line; kill -s KILL $PPID");
  wait_for([&] { return outcomes[connection].output == "last\n"; });
  transport->send(connection, "\n");
  EXPECT_EQ(wait_for_end(connection).end, Kind::lost);
}

TEST_P(EitherClient, ClosingEndsTheCommandsInputAndFreesEverything) {
  start_server();
  const std::size_t before = open_descriptors();
  options.fanout = 1;
  connect(4);
  const auto running = open(fmt::format("echo; cat; touch {}", folder.path("ended")));
  wait_for([&] { return !outcomes[running].output.empty(); });
  const auto connecting = open("true");
  const auto waiting = open("true");
  for (const auto connection : {waiting, connecting, running}) transport->close(connection);
  EXPECT_THAT(wait_for_end(open("true")), Succeeded(""));
  wait_for([&] { return std::filesystem::exists(folder.path("ended")); });
  EXPECT_EQ(outcomes[running].status, -1);
  EXPECT_FALSE(outcomes[waiting].started);
  open("cat");
  transport.reset();
  EXPECT_EQ(open_descriptors(), before);
}

TEST_P(EitherClient, RefusesAHostKeyThatIsUnknownChangedOrRevoked) {
  start_server();
  configure_client("StrictHostKeyChecking no");
  trust("other");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "not in known_hosts"));
  trust("node", "user");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "has changed"));
  folder.write("known_hosts", "node " + folder.read("host.pub") + "@revoked * " + folder.read("host.pub"));
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "revoked"));
  trust("n*,!node");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "not in known_hosts"));
  EXPECT_THAT(folder.read("sshd.log"), testing::Not(testing::HasSubstr("publickey")));
}

TEST_P(EitherClient, AcceptsHashedAndWildcardEntriesOfAnyKeyType) {
  make_key("ecdsa", "-t ecdsa");
  start_server("HostKey " + folder.path("ecdsa"));
  trust("node", "ecdsa");
  in_folder("ssh-keygen -H -f known_hosts 2>&1");
  EXPECT_THAT(run(), Succeeded(""));
  options.known_hosts_file = folder.write("100% \"known\"", "a broken line\nn?d* " + folder.read("host.pub"));
  trust("other");
  EXPECT_THAT(run(), Succeeded(""));
}

TEST_P(EitherClient, TriesEachKeyAndSaysWhenNoneIsAccepted) {
  start_server();
  make_key("wrong");
  make_key("ecdsa", "-t ecdsa");
  options.identity_files = {folder.path("wrong"), folder.path("ecdsa")};
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "was not accepted"));
  folder.write("authorized", folder.read("ecdsa.pub"));
  EXPECT_THAT(run(), Succeeded(""));
  start_server("MaxAuthTries 1");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "was not accepted"));
}

TEST_P(EitherClient, UsesTheAgentForAKeyWithAPassphrase) {
  start_server();
  const Background agent({"ssh-agent", "-D", "-a", folder.path("agent")});
  make_key("wrong");
  await([&] { return in_folder("SSH_AUTH_SOCK=agent ssh-add -q wrong user 2>&1 || :").empty(); });
  in_folder("ssh-keygen -q -p -a 1 -P '' -N secret -f user");
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "needs a passphrase"));
  configure_client("IdentitiesOnly yes\nIdentityAgent " + folder.path("agent"));
  EXPECT_THAT(run(), Succeeded(""));
  options.identity_files.clear();
  EXPECT_THAT(run(), NeverStarted(Kind::refused, "was not accepted"));
  configure_client("IdentityAgent " + folder.path("agent"));
  EXPECT_THAT(run(), Succeeded(""));
}

TEST_P(EitherClient, WaitsForAnSshdThatIsStarting) {
  options.connect_timeout = std::chrono::minutes(20);
  connect();
  const auto connection = open("true");
  EXPECT_TRUE(transport->wait(std::chrono::milliseconds(200)).empty());
  start_server();
  EXPECT_THAT(wait_for_end(connection), Succeeded(""));
}

TEST_P(EitherClient, GivesUpOnAClosedPortAndOnASilentOne) {
  options.connect_timeout = std::chrono::seconds(8);
  EXPECT_THAT(run(), NeverStarted(Kind::unreachable, "onnection refused"));
  options.connect_timeout = std::chrono::seconds(1);
  listen(port.socket.number(), 1);
  EXPECT_THAT(run(), NeverStarted(Kind::unreachable, "within 1 second"));
}

TEST_P(EitherClient, GetsEveryHostPastMaxStartups) {
  start_server("MaxStartups 3");
  // These never log in, so sshd turns the hosts away however slowly they come.
  std::vector<remote::Descriptor> idle;
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port.number)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  while (idle.size() < 3) {
    idle.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    ASSERT_EQ(::connect(idle.back().number(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
  }
  connect(10);
  for (int host = 0; host < 10; ++host) open(fmt::format("echo {}", host));
  wait_for([&] { return folder.read("sshd.log").find("MaxStartups") != std::string::npos; });
  idle.clear();
  for (int host = 0; host < 10; ++host) EXPECT_EQ(wait_for_end(host).output, fmt::format("{}\n", host));
}

TEST_P(EitherClient, FanoutLimitsHandshakesButNotConnections) {
  options.fanout = 2;
  listen(port.socket.number(), 8);
  connect(5);
  for (int host = 0; host < 5; ++host) open("cat");
  std::vector<remote::Descriptor> accepted;
  pollfd listener{.fd = port.socket.number(), .events = POLLIN};
  while (poll(&listener, 1, accepted.size() < 2 ? 120'000 : 300) == 1) {
    accepted.emplace_back(accept4(listener.fd, nullptr, nullptr, SOCK_CLOEXEC));
  }
  EXPECT_EQ(accepted.size(), 2U);

  port = ReservedPort();
  configure_client();
  start_server();
  connect(5);
  for (int host = 0; host < 5; ++host) open("cat");
  wait_for([&] { return std::ranges::all_of(outcomes, &Outcome::started); });
}

}  // namespace
}  // namespace confc::test
