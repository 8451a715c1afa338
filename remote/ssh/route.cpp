#include "remote/ssh/route.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <sys/socket.h>

#include "compiler/source/text.h"
#include "remote/ssh/by_address.h"
#include "remote/ssh/encoding.h"
#include "remote/ssh/keywords.h"

namespace confc::remote {
namespace {

// Nothing that OpenSSH has retired. libssh2 drops the names that it lacks. P-256 comes first, because it
// takes a fifth less of sshd's CPU for a whole login than OpenSSH's portable curve25519.
constexpr std::string_view offered_key_exchanges =
    "ecdh-sha2-nistp256,curve25519-sha256,curve25519-sha256@libssh.org,ecdh-sha2-nistp384,ecdh-sha2-nistp521,"
    "diffie-hellman-group14-sha256,diffie-hellman-group16-sha512";
constexpr std::string_view offered_host_keys =
    "ssh-ed25519,ecdsa-sha2-nistp256,ecdsa-sha2-nistp384,ecdsa-sha2-nistp521,rsa-sha2-512,rsa-sha2-256";
constexpr std::string_view offered_ciphers =
    "aes128-ctr,aes256-ctr,aes192-ctr,aes128-gcm@openssh.com,aes256-gcm@openssh.com";
constexpr std::string_view offered_macs =
    "hmac-sha2-256,hmac-sha2-512,hmac-sha2-256-etm@openssh.com,hmac-sha2-512-etm@openssh.com";

void leave_to_system(Route& route, std::string reason) {
  if (route.system_reason.empty()) route.system_reason = std::move(reason);
}

bool is_enabled(const HostSettings& settings, std::string_view keyword) {
  const std::string value = settings.first(keyword);
  return iequals(value, "yes") || iequals(value, "true");
}

// Empty when the path uses something that is left to ssh.
std::optional<std::string> expand_path(std::string_view path, const LocalUser& user, const Route& route) {
  if (path.find('$') != std::string_view::npos) return std::nullopt;
  std::string expanded;
  if (path.starts_with("~/")) {
    expanded = user.home;
    path.remove_prefix(1);
  }
  if (path.starts_with('~')) return std::nullopt;
  const std::map<char, std::string> tokens{
      {'%', "%"},
      {'d', user.home},
      {'u', user.name},
      {'h', route.address_overrides ? to_lower(route.host) : route.address},
      {'n', route.host},
      {'r', route.user},
      {'p', std::to_string(route.port)}};
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (path[at] != '%') {
      expanded += path[at];
    } else if (at + 1 < path.size() && tokens.contains(path[at + 1])) {
      expanded += tokens.at(path[++at]);
    } else {
      return std::nullopt;
    }
  }
  return expanded;
}

void choose_algorithms(const HostSettings& settings, Route& route) {
  Algorithms& chosen = route.algorithms;
  chosen.key_exchange = preferred_algorithms(offered_key_exchanges, settings.first("kexalgorithms"));
  chosen.host_key = permitted_algorithms(offered_host_keys, settings.first("hostkeyalgorithms"));
  chosen.cipher = permitted_algorithms(offered_ciphers, settings.first("ciphers"));
  chosen.mac = permitted_algorithms(offered_macs, settings.first("macs"));
  if (!libssh2_has_rsa_sha2()) chosen.host_key = permitted_algorithms(chosen.host_key, "-rsa-*");
  if (chosen.key_exchange.empty() || chosen.host_key.empty() || chosen.cipher.empty() || chosen.mac.empty()) {
    leave_to_system(route, "libssh2 has none of the algorithms that ssh_config asks for");
  }
}

// A server has several keys and shows the first that the client asks for, so ask for one that is listed.
void prefer_listed_host_key(Route& route) {
  const std::string offered = route.algorithms.host_key;
  for (const std::string_view algorithm : split(offered)) {
    if (route.known_hosts->lists(route.known_as, algorithm.starts_with("rsa-") ? "ssh-rsa" : algorithm)) {
      const std::string others = permitted_algorithms(offered, fmt::format("-{}", algorithm));
      route.algorithms.host_key = fmt::format("{}{}{}", algorithm, others.empty() ? "" : ",", others);
      return;
    }
  }
  if (route.known_hosts->has_authority(route.known_as)) {
    leave_to_system(route, "libssh2 cannot check host certificates");
  } else if (route.known_hosts->lists(route.known_as)) {
    leave_to_system(route, "libssh2 cannot check the type of host key that known_hosts lists, such as RSA");
  }
}

void offer_identity(const HostSettings& settings, Identity identity, Route& route) {
  const std::string_view type = key_type(identity.public_key);
  const std::string permitted =
      settings.first("pubkeyacceptedalgorithms", settings.first("pubkeyacceptedkeytypes"));
  std::string obstacle = unsupported_key(type);
  if (permitted_algorithms(type == "ssh-rsa" ? "rsa-sha2-512" : type, permitted).empty()) {
    obstacle = "ssh_config sets PubkeyAcceptedAlgorithms";
  }
  if (!obstacle.empty()) {
    route.other_keys = std::move(obstacle);
  } else if (std::ranges::count(route.identities, identity.public_key, &Identity::public_key) == 0) {
    route.identities.push_back(std::move(identity));
  }
}

void offer_key_file(const HostSettings& settings, const std::string& path, const KeyFile& file,
                    Route& route) {
  if (file.state == KeyFile::State::usable) {
    offer_identity(settings, file.identity, route);
  } else if (std::ranges::count(route.agent->public_keys(), file.identity.public_key) > 0) {
    offer_identity(settings, {.public_key = file.identity.public_key}, route);
  } else if (file.state == KeyFile::State::locked) {
    route.login_remedy = fmt::format("{} needs a passphrase: load it with `ssh-add`", path);
  } else if (file.state == KeyFile::State::exposed) {
    route.login_remedy =
        fmt::format("{} was not used, because other users can read it: `chmod 600` it", path);
  } else if (file.state == KeyFile::State::foreign) {
    route.other_keys = fmt::format("{} is not in OpenSSH's own key format", path);
  }
  if (file.has_certificate) route.other_keys = certificate_reason;
}

}  // namespace

std::string describe_rejected_login(const Route& route) {
  return fmt::format("the login as {} was not accepted. {}", printable(route.user), route.login_remedy);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.front() != '-' && std::ranges::all_of(name, [](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view("._-:@+").find(c) != std::string_view::npos;
  });
}

Router::Router(SshOptions options, const LocalUser& user, std::string agent_socket)
    : options_(std::move(options)), user_(user), agent_socket_(std::move(agent_socket)), config_(user) {
  const std::string folder = user.home + "/.ssh";
  config_.add_file(options_.config_file.empty() ? folder + "/config" : options_.config_file, folder);
  if (options_.config_file.empty()) config_.add_file("/etc/ssh/ssh_config", "/etc/ssh");
}

Result<Route> Router::route(const Endpoint& endpoint) {
  for (const std::string& name :
       {endpoint.host, endpoint.address.empty() ? endpoint.host : endpoint.address}) {
    if (!is_plain_name(name) || name.find('@') != std::string::npos) {
      return fail(fmt::format("`{}` is not a host name or an address", printable(name)));
    }
  }
  const HostSettings settings = config_.settings(endpoint.host, options_.user);
  Route route{.host = endpoint.host, .user = settings.first("user", user_.name)};
  route.system_reason = needs_system_ssh(settings);
  route.overrides = session_overrides(settings);
  route.address_overrides = !endpoint.address.empty() && endpoint.address != endpoint.host &&
                            !only_ssh_can_match(settings) && !settings.words.contains("hostname");
  if (route.address_overrides) {
    const auto kept = settings_to_keep(config_, settings, endpoint, route.user);
    route.overrides.insert(route.overrides.end(), kept.begin(), kept.end());
  }
  route.address = route.address_overrides ? endpoint.address : settings.host_name(endpoint.host);
  const std::uint64_t port = parse_decimal(settings.first("port", "22")).value_or(0);
  route.port = options_.port != 0 ? options_.port : port <= 65535 ? static_cast<int>(port) : 0;
  if (route.port == 0 || (route.address + route.user).find_first_of("%$") != std::string::npos) {
    leave_to_system(route, "ssh_config has a HostName, User or Port that only ssh can read");
  }
  const std::string family = to_lower(settings.first("addressfamily"));
  route.family = family == "inet" ? AF_INET : family == "inet6" ? AF_INET6 : AF_UNSPEC;
  if (is_enabled(settings, "hostbasedauthentication")) route.other_methods += "hostbased,";
  if (is_enabled(settings, "gssapiauthentication")) route.other_methods += "gssapi-with-mic,";

  choose_algorithms(settings, route);
  choose_known_hosts(settings, route);
  choose_identities(settings, route);
  return route;
}

std::vector<std::string> Router::paths(const HostSettings& settings, std::string_view keyword,
                                       std::vector<std::string> otherwise, Route& route) const {
  if (const auto found = settings.words.find(keyword); found != settings.words.end())
    otherwise = found->second;
  std::vector<std::string> expanded;
  for (const std::string& written : otherwise) {
    if (iequals(written, "none")) continue;
    if (auto path = expand_path(written, user_, route)) {
      expanded.push_back(std::move(*path));
    } else {
      leave_to_system(route, fmt::format("only ssh can expand `{}` in ssh_config", printable(written)));
    }
  }
  return expanded;
}

void Router::choose_known_hosts(const HostSettings& settings, Route& route) {
  auto files = paths(settings, "globalknownhostsfile",
                     {"/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2"}, route);
  if (options_.known_hosts_file.empty()) {
    const auto own =
        paths(settings, "userknownhostsfile", {"~/.ssh/known_hosts", "~/.ssh/known_hosts2"}, route);
    files.insert(files.end(), own.begin(), own.end());
  } else {
    files.push_back(options_.known_hosts_file);
  }
  {
    const std::lock_guard lock(mutex_);
    const auto [known, added] = known_hosts_.try_emplace(files);
    if (added) {
      for (const std::string& file : files) known->second.add(read_regular_file(file).value_or(""));
    }
    route.known_hosts = &known->second;
  }

  // Each is a name under which ssh may have met this host. Like ssh, fall back on the name without its port.
  std::vector<std::string> names{known_hosts_name(settings.host_name(route.host), route.port)};
  if (route.address_overrides) names.push_back(known_hosts_name(route.address, route.port));
  if (route.port != 22) names.push_back(settings.host_name(route.host));
  if (settings.words.contains("hostkeyalias")) names = {to_lower(settings.first("hostkeyalias"))};
  const auto listed = std::ranges::find_if(names, [&](const std::string& name) {
    return route.known_hosts->lists(name) || route.known_hosts->has_authority(name);
  });
  route.known_as = listed == names.end() ? names.front() : *listed;
  if (listed != names.end()) prefer_listed_host_key(route);
  route.host_names = std::move(names);
}

Agent& Router::agent(const HostSettings& settings, Route& route) {
  const std::string written = settings.first("identityagent", "SSH_AUTH_SOCK");
  std::string path = agent_socket_;
  if (written != "SSH_AUTH_SOCK" && written != "$SSH_AUTH_SOCK") {
    const auto expanded = paths(settings, "identityagent", {}, route);
    path = expanded.empty() ? "" : expanded.front();
  }
  return agents_.try_emplace(path, path, options_.connect_timeout).first->second;
}

void Router::choose_identities(const HostSettings& settings, Route& route) {
  std::vector<std::string> usual;
  if (options_.identity_files.empty()) {
    usual = {"~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ecdsa_sk", "~/.ssh/id_ed25519",
             "~/.ssh/id_ed25519_sk"};
  }
  std::vector<std::string> files = paths(settings, "identityfile", usual, route);
  files.insert(files.begin(), options_.identity_files.begin(), options_.identity_files.end());
  route.login_remedy = "Check the user, and load its key with `ssh-add` or name the key file";

  const std::lock_guard lock(mutex_);
  route.agent = &agent(settings, route);
  for (const std::string& path : files) {
    const auto [file, added] = key_files_.try_emplace(path);
    if (added) file->second = read_key_file(path);
    offer_key_file(settings, path, file->second, route);
  }
  if (!is_enabled(settings, "identitiesonly")) {
    for (const std::string& key : route.agent->public_keys())
      offer_identity(settings, {.public_key = key}, route);
  }
  if (settings.words.contains("certificatefile")) route.other_keys = certificate_reason;
  if (route.identities.empty() && !route.other_keys.empty()) leave_to_system(route, route.other_keys);
}

}  // namespace confc::remote
