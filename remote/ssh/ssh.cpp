#include "remote/ssh/ssh.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <unordered_map>

#include <fmt/format.h>
#include <libssh2.h>
#include <pwd.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "compiler/source/text.h"
#include "remote/ssh/connection.h"

namespace confc::remote {
namespace {

constexpr std::size_t max_unread_bytes = 32 << 20;

// Keeps one copy of a file that goes to thousands of hosts.
class SharedBytes {
 public:
  std::shared_ptr<const std::string> share(std::string bytes) {
    if (bytes.size() < 1024) return std::make_shared<const std::string>(std::move(bytes));
    for (const auto& candidate : recent_) {
      if (auto held = candidate.lock(); held && *held == bytes) return held;
    }
    auto shared = std::make_shared<const std::string>(std::move(bytes));
    recent_.emplace_front(shared);
    if (recent_.size() > 64) recent_.pop_back();
    return shared;
  }

 private:
  std::deque<std::weak_ptr<const std::string>> recent_;
};

class SshTransport final : public Transport {
 public:
  SshTransport(const SshOptions& options, const LocalUser& user, std::string agent_socket, std::size_t loops)
      : services_{.options = options, .router = Router(options, user, std::move(agent_socket))},
        free_turns_(options.fanout) {
    for (std::size_t index = 0; index < loops; ++index) {
      lanes_.emplace_back([this](ConnectionId id) { advance(id); });
    }
  }

  // The threads call into each other, so all stop before anything is destroyed.
  ~SshTransport() override {
    mailbox_.close();
    for (Lane& each : lanes_) each.loop.stop();
    services_.lookups.stop();
    services_.logins.signer.stop();
  }

  ConnectionId open(const Endpoint& endpoint, const std::string& command) override {
    const ConnectionId id = closed_.size();
    closed_.push_back(false);
    lane(id).loop.post([this, id, endpoint, text = shared_.share(command)] {
      RemoteCommand remote{.id = id, .text = text, .loop = lane(id).loop, .mailbox = mailbox_};
      lane(id).connections.try_emplace(id, endpoint, std::move(remote), services_);
    });
    const std::lock_guard lock(mutex_);
    waiting_.push_back(id);
    grant_turns();
    return id;
  }

  void send(ConnectionId id, std::string bytes) override {
    lane(id).loop.post([this, id, shared = shared_.share(std::move(bytes))] {
      if (SshConnection* connection = find(id)) connection->input().push(shared);
      advance(id);
    });
  }

  void finish(ConnectionId id) override {
    lane(id).loop.post([this, id] {
      if (SshConnection* connection = find(id)) connection->input().finish();
      advance(id);
    });
  }

  void close(ConnectionId id) override {
    closed_.at(id) = true;
    lane(id).loop.post([this, id] {
      const SshConnection* connection = find(id);
      if (connection != nullptr && connection->is_connecting()) return_turn();
      lane(id).connections.erase(id);
    });
  }

  std::vector<TransportEvent> wait(std::chrono::milliseconds limit) override {
    const SteadyTime end =
        std::chrono::steady_clock::now() + std::min<std::chrono::milliseconds>(limit, std::chrono::days(1));
    while (true) {
      auto events =
          mailbox_.take(std::chrono::ceil<std::chrono::milliseconds>(end - std::chrono::steady_clock::now()));
      const auto dropped =
          std::erase_if(events, [this](const auto& event) { return closed_[event.connection]; });
      if (!events.empty() || dropped == 0) return events;
    }
  }

 private:
  // A loop, and the connections that only its thread touches.
  struct Lane {
    explicit Lane(std::function<void(ConnectionId)> on_ready) : loop(std::move(on_ready)) {}
    EventLoop loop;
    std::unordered_map<ConnectionId, SshConnection> connections;
  };

  Lane& lane(ConnectionId id) { return lanes_[id % lanes_.size()]; }

  SshConnection* find(ConnectionId id) {
    const auto found = lane(id).connections.find(id);
    return found == lane(id).connections.end() ? nullptr : &found->second;
  }

  void advance(ConnectionId id) {
    SshConnection* connection = find(id);
    if (connection == nullptr) return;
    const bool had_turn = connection->is_connecting();
    const bool alive = connection->advance();
    if (had_turn && !(alive && connection->is_connecting())) return_turn();
    if (!alive) lane(id).connections.erase(id);
  }

  // The fanout is a number of turns to connect, shared by all loops. The caller holds the mutex.
  void grant_turns() {
    for (; free_turns_ > 0 && !waiting_.empty(); --free_turns_, waiting_.pop_front()) {
      lane(waiting_.front()).loop.post([this, id = waiting_.front()] {
        SshConnection* connection = find(id);
        connection == nullptr ? return_turn() : connection->begin();
      });
    }
  }

  void return_turn() {
    const std::lock_guard lock(mutex_);
    ++free_turns_;
    grant_turns();
  }

  SshServices services_;
  EventMailbox mailbox_{max_unread_bytes};
  SharedBytes shared_;
  std::vector<bool> closed_;
  std::mutex mutex_;
  std::size_t free_turns_;
  std::deque<ConnectionId> waiting_;
  std::deque<Lane> lanes_;
};

Result<void> check_ssh_options(const SshOptions& options) {
  if (options.fanout == 0) return fail("the fanout must be at least 1");
  if (options.connect_timeout < std::chrono::seconds(1) || options.connect_timeout > std::chrono::hours(1)) {
    return fail("the connect timeout must be from 1 to 3600 seconds");
  }
  if (options.port < 0 || options.port > 65535) return fail(fmt::format("{} is not a port", options.port));
  if (!options.user.empty() && !is_plain_name(options.user)) {
    return fail(fmt::format("`{}` is not a user name", printable(options.user)));
  }
  std::vector<std::string> files = options.identity_files;
  files.insert(files.end(), {options.config_file, options.known_hosts_file});
  for (const std::string& file : files) {
    if (file.empty() || file == "/dev/null" || read_regular_file(file)) continue;
    const bool readable = access(file.c_str(), R_OK) == 0;
    return fail({.cause = readable ? "not a regular file" : "cannot be read: " + describe_errno(errno),
                 .file = file});
  }
  return {};
}

// A host takes one descriptor through libssh2 and two through the system's ssh.
Result<void> reserve_descriptors(const SshOptions& options, std::size_t hosts, std::size_t loops) {
  const rlim_t spare = 64 + 4 * loops;
  const rlim_t needed = spare + hosts * (options.client == SshOptions::Client::system ? 2 : 1);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, spare + 2 * hosts));
  setrlimit(RLIMIT_NOFILE, &limit);
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_cur >= needed) return {};
  return fail({.cause = fmt::format("reaching {} takes {} open files, but the limit is {}",
                                    counted(hosts, "host"), needed, limit.rlim_cur),
               .remedy = fmt::format(
                   "Raise it with `ulimit -n {}`, or as nofile in /etc/security/limits.conf", needed)});
}

std::size_t usable_cores() {
  cpu_set_t cores;
  const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  return known ? static_cast<std::size_t>(CPU_COUNT(&cores))
               : std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

Result<std::unique_ptr<Transport>> make_ssh_transport(const SshOptions& options, std::size_t hosts) {
  if (auto checked = check_ssh_options(options); !checked) return fail(checked.error());
  const std::size_t loops = std::clamp<std::size_t>(hosts, 1, usable_cores());
  if (auto reserved = reserve_descriptors(options, hosts, loops); !reserved) return fail(reserved.error());
  static const int initialised = libssh2_init(0);
  if (initialised != 0) return fail("libssh2 could not be initialised");
  // Like ssh, which may take over any host, this goes by the account and not by $HOME.
  const passwd* account = getpwuid(getuid());
  if (account == nullptr) return fail(fmt::format("user id {} has no account on this machine", getuid()));
  const char* agent_socket = std::getenv("SSH_AUTH_SOCK");
  return std::make_unique<SshTransport>(options, LocalUser{account->pw_name, account->pw_dir},
                                        agent_socket == nullptr ? "" : agent_socket, loops);
}

}  // namespace confc::remote
