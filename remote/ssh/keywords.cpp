#include "remote/ssh/keywords.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "remote/ssh/pattern.h"

namespace confc::remote {
namespace {

// The router acts on these.
constexpr std::string_view honoured_keywords =
    "addressfamily,certificatefile,ciphers,globalknownhostsfile,gssapiauthentication,hostbasedauthentication,"
    "hostkeyalgorithms,hostkeyalias,hostname,identitiesonly,identityagent,identityfile,kexalgorithms,macs,"
    "port,"
    "pubkeyacceptedalgorithms,pubkeyacceptedkeytypes,user,userknownhostsfile";

// These concern terminals, forwarding, prompts and other ways to log in, or are set by confc itself. None
// changes which machine is reached, or as whom.
constexpr std::string_view idle_keywords =
    "addkeystoagent,batchmode,canonicaldomains,canonicalizefallbacklocal,canonicalizemaxdots,"
    "canonicalizepermittedcnames,casignaturealgorithms,challengeresponseauthentication,channeltimeout,"
    "checkhostip,clearallforwardings,compression*,connectionattempts,connecttimeout,control*,dynamicforward,"
    "enableescapecommandline,enablesshkeysign,escapechar,exitonforwardfailure,fingerprinthash,"
    "forkafterauthentication,forward*,gatewayports,gssapi*,hashknownhosts,hostbased*,ignoreunknown,ipqos,"
    "kbdinteractive*,localcommand,localforward,loglevel,logverbose,nohostauthenticationforlocalhost,"
    "numberofpasswordprompts,obscurekeystroketiming,passwordauthentication,permitlocalcommand,"
    "permitremoteopen,protocol,proxyusefdpass,rekeylimit,remotecommand,remoteforward,requesttty,"
    "requiredrsasize,securitykeyprovider,sendenv,serveralive*,sessiontype,stdinnull,streamlocal*,"
    "stricthostkeychecking,syslogfacility,tcpkeepalive,tunnel*,updatehostkeys,usekeychain,useroaming,"
    "visualhostkey,xauthlocation";

// Keywords that libssh2 can follow only at some values.
struct LimitedKeyword {
  std::string_view name;
  std::string_view values;
};

constexpr std::array<LimitedKeyword, 12> limited_keywords{{
    {"BindAddress", ""},
    {"BindInterface", ""},
    {"CanonicalizeHostname", "no,false"},
    {"KnownHostsCommand", "none"},
    {"PKCS11Provider", "none"},
    {"PreferredAuthentications", "*publickey*"},
    {"ProxyCommand", "none"},
    {"ProxyJump", "none"},
    {"PubkeyAuthentication", "yes,true,unbound"},
    {"RevokedHostKeys", "none"},
    {"SetEnv", ""},
    {"VerifyHostKeyDNS", "no,false"},
}};

}  // namespace

std::string needs_system_ssh(const HostSettings& settings) {
  if (!settings.doubt.empty()) return settings.doubt;
  for (const auto& setting : settings.words) {
    const std::string& keyword = setting.first;
    if (matches_pattern_list(honoured_keywords, keyword) || matches_pattern_list(idle_keywords, keyword))
      continue;
    const auto* const limited = std::ranges::find_if(
        limited_keywords, [&](const auto& known) { return iequals(known.name, keyword); });
    if (limited == limited_keywords.end()) return fmt::format("ssh_config sets `{}`", printable(keyword));
    if (!matches_pattern_list(limited->values, to_lower(setting.second.front()))) {
      return fmt::format("ssh_config sets {}", limited->name);
    }
  }
  return {};
}

bool only_ssh_can_match(const HostSettings& settings) {
  return !settings.doubt.empty() ||
         !matches_pattern_list("no,false", to_lower(settings.first("canonicalizehostname", "no")));
}

std::vector<std::string> session_overrides(const HostSettings& settings) {
  std::vector<std::string> overrides;
  if (only_ssh_can_match(settings) || settings.words.contains("remotecommand"))
    overrides.emplace_back("RemoteCommand=none");
  if (settings.words.contains("sessiontype")) overrides.emplace_back("SessionType=default");
  if (settings.words.contains("stdinnull")) overrides.emplace_back("StdinNull=no");
  if (settings.words.contains("forkafterauthentication"))
    overrides.emplace_back("ForkAfterAuthentication=no");
  return overrides;
}

std::string permitted_algorithms(std::string_view ours, std::string_view value) {
  // What `+` and `^` add is old or unknown to libssh2; a server that needs it is left to the system's ssh.
  if (value.empty() || value.starts_with('+') || value.starts_with('^')) return std::string(ours);
  const bool removes = value.starts_with('-');
  std::vector<std::string> permitted;
  for (const std::string_view name : split(ours)) {
    if (matches_pattern_list(value.substr(removes ? 1 : 0), name) != removes) permitted.emplace_back(name);
  }
  return join(permitted);
}

std::string preferred_algorithms(std::string_view ours, std::string_view value) {
  std::string permitted = permitted_algorithms(ours, value);
  if (value.starts_with('+') || value.starts_with('-')) return permitted;
  const std::vector<std::string_view> wishes = split(value.substr(value.starts_with('^') ? 1 : 0));
  std::vector<std::string_view> names = split(permitted);
  std::ranges::stable_sort(names, {}, [&](std::string_view name) {
    return std::ranges::find_if(wishes,
                                [&](std::string_view wish) { return matches_pattern_list(wish, name); });
  });
  return join(std::vector<std::string>(names.begin(), names.end()));
}

}  // namespace confc::remote
