#include "remote/ssh/ssh_program.h"

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::remote {
namespace {

// ssh splits an option's value into words, and expands % in paths.
std::string quoted_ssh_path(std::string_view path) {
  std::string quoted = "\"";
  for (const char c : path) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (c == '%') quoted += '%';
    quoted += c;
  }
  return quoted + '"';
}

// The first line that says something, without the host's name, so that equal failures fold.
std::string gist_of(std::string_view messages, const Route& route) {
  for (const std::string_view line : split(messages, "\r\n")) {
    std::vector<std::string> words;
    for (const std::string_view word : split(line, " ")) {
      const std::string_view name = word.substr(0, word.find_last_not_of(":.") + 1);
      const bool is_host = iequals(name, route.host) || iequals(name, route.address);
      words.push_back(is_host ? fmt::format("HOST{}", word.substr(name.size())) : printable(word));
    }
    if (!words.empty() && !line.starts_with("Warning:")) return join(words, " ");
  }
  return "ssh ended without a message";
}

}  // namespace

std::vector<std::string> ssh_arguments(const Route& route, const SshOptions& options,
                                       const std::string& command) {
  std::vector<std::string> arguments{"ssh", "-T", "-a", "-x", "-S", "none"};
  const auto set = [&](std::string_view keyword, const auto& value) {
    arguments.push_back(fmt::format("-o{}={}", keyword, value));
  };
  set("BatchMode", "yes");
  set("StrictHostKeyChecking", "yes");
  set("NoHostAuthenticationForLocalhost", "no");
  set("UpdateHostKeys", "no");
  set("ClearAllForwardings", "yes");
  set("LogLevel", "ERROR");
  set("ServerAliveInterval", options.connect_timeout.count());
  set("ServerAliveCountMax", 3);
  set("PermitLocalCommand", "yes");
  set("LocalCommand", fmt::format("echo {}", logged_in_mark));
  if (!options.config_file.empty()) arguments.insert(arguments.end(), {"-F", options.config_file});
  if (!options.user.empty()) set("User", options.user);
  if (options.port != 0) set("Port", options.port);
  if (!options.known_hosts_file.empty()) set("UserKnownHostsFile", quoted_ssh_path(options.known_hosts_file));
  for (const std::string& file : options.identity_files) set("IdentityFile", quoted_ssh_path(file));
  if (route.address_overrides) {
    set("HostName", route.address);
    set("HostKeyAlias", route.known_as);
  }
  for (const std::string& setting : route.overrides) arguments.push_back("-o" + setting);
  arguments.insert(arguments.end(), {"--", route.host, command});
  return arguments;
}

LinkEnd read_ssh_failure(std::string_view messages, const Route& route) {
  using Kind = LinkEnd::Kind;
  using Verdict = KnownHosts::Verdict;
  const auto says = [&](std::string_view words) { return icontains(messages, words); };
  if (says("REVOKED HOST KEY") || says("revoked by file")) return {Kind::refused, describe(Verdict::revoked)};
  if (says("IDENTIFICATION HAS CHANGED")) return {Kind::refused, describe(Verdict::changed)};
  if (says("Host key verification failed")) return {Kind::refused, describe(Verdict::unknown)};
  if (says("Permission denied (") || says("Too many authentication failures")) {
    return {Kind::refused, describe_rejected_login(route)};
  }
  const std::string gist = gist_of(messages, route);
  if (says("Unable to negotiate")) return {Kind::refused, gist};
  if (says("Connection refused")) return {Kind::port_closed, gist};
  // Behind a proxy every failure ends with a closed connection, so only the first message counts.
  const bool hung_up = icontains(gist, "Connection closed") || icontains(gist, "Connection reset");
  return {hung_up ? Kind::turned_away : Kind::unreachable, gist};
}

}  // namespace confc::remote
