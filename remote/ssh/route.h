#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "remote/ssh/agent.h"
#include "remote/ssh/identity.h"
#include "remote/ssh/known_hosts.h"
#include "remote/ssh/ssh.h"
#include "remote/ssh/ssh_config.h"

namespace confc::remote {

// What to offer in the handshake, best first and separated by commas.
struct Algorithms {
  std::string key_exchange;
  std::string host_key;
  std::string cipher;
  std::string mac;
};

// How to reach one host and log in. It points into its router.
struct Route {
  std::string host;
  std::string address;
  bool address_overrides = false;  // it is the endpoint's own, which ssh would not find by itself
  int port = 22;
  int family = 0;  // AF_UNSPEC, AF_INET or AF_INET6
  std::string user;
  Algorithms algorithms;

  const KnownHosts* known_hosts = nullptr;
  std::vector<std::string> host_names;  // a key that is revoked under any of them is refused
  std::string known_as;                 // the first of them that known_hosts lists

  Agent* agent = nullptr;
  std::vector<Identity> identities;
  std::string other_keys;     // why the system's ssh might log in where `identities` fail
  std::string other_methods;  // ways to log in that ssh_config enables, such as "hostbased"
  std::string login_remedy;

  std::string system_reason;           // why libssh2 need not even try
  std::vector<std::string> overrides;  // for the system's ssh, such as RemoteCommand=none
};

// Works out routes from the options, ssh_config, known_hosts and the keys. It reads each file once.
class Router {
 public:
  Router(SshOptions options, const LocalUser& user, std::string agent_socket);

  // Blocks on files and on the agent. Any thread may call it.
  Result<Route> route(const Endpoint& endpoint);

 private:
  std::vector<std::string> paths(const HostSettings& settings, std::string_view keyword,
                                 std::vector<std::string> otherwise, Route& route) const;
  void choose_known_hosts(const HostSettings& settings, Route& route);
  void choose_identities(const HostSettings& settings, Route& route);
  Agent& agent(const HostSettings& settings, Route& route);

  SshOptions options_;
  LocalUser user_;
  std::string agent_socket_;
  SshConfig config_;

  std::mutex mutex_;
  std::map<std::vector<std::string>, KnownHosts> known_hosts_;
  std::map<std::string, KeyFile> key_files_;
  std::map<std::string, Agent> agents_;
};

std::string describe_rejected_login(const Route& route);

// Whether a host or user name is safe on ssh's command line, and in the ProxyCommand that it may reach.
bool is_plain_name(std::string_view name);

}  // namespace confc::remote
