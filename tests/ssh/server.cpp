#include "tests/ssh/server.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/text.h"

namespace confc::test {

std::string find_sshd() { return std::string(trim(shell("PATH=$PATH:/usr/sbin; command -v sshd || :"))); }

std::string shell(const std::string& script) {
  // NOLINTNEXTLINE(bugprone-command-processor): running a script is the purpose
  FILE* pipe = popen(script.c_str(), "re");
  std::string output;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe))
    output.append(buffer.data(), count);
  if (pclose(pipe) != 0) throw std::runtime_error("failed: " + script);
  return output;
}

void await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Background::Background(std::vector<std::string> arguments) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  process_ = fork();
  if (process_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), stream);
  execvp(pointers[0], pointers.data());
  _exit(127);
}

Background::~Background() {
  if (ended()) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool Background::ended() {
  if (process_ > 0 && waitpid(process_, nullptr, WNOHANG) != 0) process_ = 0;
  return process_ <= 0;
}

ReservedPort::ReservedPort() : socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  // sshd sets the same option, and so may listen on this port.
  const int yes = 1;
  setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (bind(socket.number(), reinterpret_cast<sockaddr*>(&address), size) != 0)
    throw std::runtime_error("no port");
  getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size);
  number = ntohs(address.sin_port);
}

SshTest::SshTest() {
  if (geteuid() == 0) mkdir("/run/sshd", 0755);  // sshd insists on it when it runs as root
  make_key("host");
  make_key("user");
  folder.write("authorized", folder.read("user.pub"));
  trust("node");
  options.connect_timeout = std::chrono::minutes(2);
  options.identity_files = {folder.path("user")};
  configure_client();
}

std::string SshTest::in_folder(const std::string& script) const {
  return shell(fmt::format("set -e; cd '{}'; {}", folder.path(), script));
}

void SshTest::make_key(const std::string& name, const std::string& key_options) const {
  in_folder(fmt::format("rm -f {0} {0}.pub; ssh-keygen -q -N '' {1} -f {0}", name, key_options));
}

void SshTest::trust(const std::string& hosts, const std::string& key) const {
  folder.write("known_hosts", hosts + " " + folder.read(key + ".pub"));
}

void SshTest::start_server(const std::string& lines) {
  server.reset();
  std::filesystem::remove(folder.path("pid"));
  const std::string config = fmt::format(
      "{0}\nListenAddress 127.0.0.1:{2}\nHostKey {1}/host\nAuthorizedKeysFile {1}/authorized\nPidFile "
      "{1}/pid\n"
      "StrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
      "KexAlgorithms curve25519-sha256\n"
      "SetEnv HOME={1}\nPermitUserRC no\n",  // the user's own start-up files stay out of the output
      lines, folder.path(), port.number);
  server.emplace(std::vector<std::string>{find_sshd(), "-D", "-f", folder.write("sshd_config", config), "-E",
                                          folder.path("sshd.log")});
  await([&] { return server->ended() || std::filesystem::exists(folder.path("pid")); });
  if (server->ended()) throw std::runtime_error(folder.read("sshd.log"));
}

void SshTest::configure_client(const std::string& lines) {
  options.config_file = folder.write(
      "ssh_config",
      fmt::format("{0}\nHost *\nHostName 127.0.0.1\nPort {2}\nHostKeyAlias node\nIdentityAgent none\n"
                  "IdentityFile {1}/absent\nUserKnownHostsFile {1}/known_hosts\nGlobalKnownHostsFile none\n",
                  lines, folder.path(), port.number));
}

void SshTest::connect(std::size_t hosts) {
  outcomes.clear();
  transport = remote::make_ssh_transport(options, hosts).value();
}

remote::ConnectionId SshTest::open(const std::string& command) {
  outcomes.emplace_back();
  return transport->open({.host = fmt::format("n{}", outcomes.size())}, command);
}

void SshTest::wait_for(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    for (const remote::TransportEvent& event : transport->wait(std::chrono::milliseconds(20))) {
      Outcome& outcome = outcomes.at(event.connection);
      EXPECT_EQ(outcome.status, -1) << "an event followed the last";
      if (event.kind == Kind::started) {
        EXPECT_FALSE(std::exchange(outcome.started, true));
      } else if (event.kind == Kind::output || event.kind == Kind::error_output) {
        EXPECT_TRUE(outcome.started);
        (event.kind == Kind::output ? outcome.output : outcome.errors) += event.text;
      } else if (event.kind == Kind::notice) {
        outcome.notice += event.text;
      } else {
        std::tie(outcome.end, outcome.cause, outcome.status) = std::tie(event.kind, event.text, event.status);
      }
    }
  }
}

const Outcome& SshTest::wait_for_end(remote::ConnectionId connection) {
  wait_for([&] { return outcomes[connection].status != -1; });
  return outcomes[connection];
}

Outcome SshTest::run(const std::string& command, const std::string& input) {
  connect();
  const remote::ConnectionId connection = open(command);
  transport->send(connection, input);
  transport->finish(connection);
  return wait_for_end(connection);
}

void PrintTo(const Outcome& outcome, std::ostream* stream) {
  *stream << fmt::format("end {}, status {}, cause '{}', notice '{}', errors '{:.200}'",
                         static_cast<int>(outcome.end), outcome.status, outcome.cause, outcome.notice,
                         outcome.errors);
}

}  // namespace confc::test
