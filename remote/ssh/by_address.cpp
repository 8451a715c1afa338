#include "remote/ssh/by_address.h"

#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::remote {
namespace {

// What ssh does without a line, for the keywords that choose the way, the keys and the known hosts.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> ssh_defaults{{
    {"addressfamily", "any"},
    {"globalknownhostsfile", "/etc/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts2"},
    {"identitiesonly", "no"},
    {"identityagent", "SSH_AUTH_SOCK"},
    {"identityfile", "~/.ssh/id_rsa"},
    {"identityfile", "~/.ssh/id_ecdsa"},
    {"identityfile", "~/.ssh/id_ed25519"},
    {"port", "22"},
    {"proxycommand", "none"},
    {"proxyjump", "none"},
    {"remotecommand", "none"},
    {"userknownhostsfile", "~/.ssh/known_hosts ~/.ssh/known_hosts2"},
}};

std::string with_host_name(std::string_view text, std::string_view name) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = text.substr(at, text[at] == '%' ? 2 : 1);
    result += token == "%h" ? name : token;
    at += token.size();
  }
  return result;
}

}  // namespace

std::vector<std::string> settings_to_keep(const SshConfig& config, const HostSettings& by_name,
                                          const Endpoint& endpoint, const std::string& user) {
  const HostSettings by_address = config.settings(endpoint.host, user, endpoint.address);
  const bool is_known = by_address.doubt.empty();
  // Of several options for one keyword, ssh takes the first.
  std::vector<std::string> options{fmt::format("user=\"{}\"", user)};
  for (const auto& [keyword, text] : by_name.lines) {
    const auto other = by_address.words.find(keyword);
    const bool is_same =
        is_known && other != by_address.words.end() && other->second == by_name.words.at(keyword);
    const std::string value =
        keyword == "proxycommand" ? text : with_host_name(text, to_lower(endpoint.host));
    // Others can read a command line, so a SetEnv that applies anyway stays off it.
    if (keyword != "setenv" || !is_same) options.push_back(fmt::format("{}={}", keyword, value));
  }
  for (const auto& [keyword, value] : ssh_defaults) {
    if (!by_name.words.contains(keyword) && (!is_known || by_address.words.contains(keyword)))
      options.push_back(fmt::format("{}={}", keyword, value));
  }
  return options;
}

}  // namespace confc::remote
