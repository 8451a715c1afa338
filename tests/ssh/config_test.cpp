// confc's reading of ssh_config, against that of `ssh -G`, which connects to nothing.

#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "remote/ssh/ssh_config.h"
#include "remote/ssh/ssh_program.h"
#include "tests/ssh/server.h"

namespace confc::test {
namespace {

TEST(SshConfigFile, MeansWhatItMeansToSsh) {
  const Folder folder;
  folder.write("10.conf", "User ten\nHost n2\nPort 10\n");
  folder.write("20.conf", "Port 20\nHost ctl\nHostName twenty\n");
  const std::string include = "Include " + folder.path("*.conf") + "\n";
  const std::vector<std::string> configs{
      "Host n1\nPort 1\nHost n*\nPort 2\nUser a\nHost *\nUser b\nHostName %h.Lab",
      "Host n* !n2\nPort 1\nHost !n1\nPort 2\nHost n1,n2\nUser comma\nHost N1\nUser capital",
      "  pOrT = 5\r\n\tuser=\"a\" # why\r\nHOSTNAME\t'b'\n#Port 6",
      ("IdentityFile a\nHost n?\nIdentityFile \"b c\"\nIdentityFile d\\ e\nHost *\nIdentityFile "
       "a\nIdentityFile f#g"),
      include + "HostName after",
      "Host n*\n" + include + "HostName after\nHost *\nPort 30",
      ("Host n1\nHostName real\nMatch host real\nPort 1\nMatch originalhost N2,ctl !host ctl\nPort 2\nMatch "
       "all\nPort 3"),
      "Host ctl\nUser admin\nMatch user admin\nPort 1\nMatch localuser *\nPort 2",
      "Match final host real\nPort 1\nHost real\nUser second\nHost n1\nHostName real",
      "Match final all\nHostName late\nPort 4\nHost n1\nPort 5\nMatch canonical\nUser c",
      "Match canonical\nPort 4\nHost real\nUser never\nHost n1\nHostName real",
  };
  const std::string user(trim(shell("id -un")));
  for (const std::string& text : configs) {
    const std::string path = folder.write("config", text + "\nHost *\nIdentityFile last\n");
    remote::SshConfig config({.name = user});
    config.add_file(path, folder.path());
    for (const char* host : {"n1", "n2", "N1", "ctl"}) {
      const remote::HostSettings settings = config.settings(host, "");
      const std::string ours =
          fmt::format("user {}\nhostname {}\nport {}\nidentityfile {}\n{}", settings.first("user", user),
                      settings.host_name(host), settings.first("port", "22"),
                      fmt::join(settings.words.at("identityfile"), "\nidentityfile "), settings.doubt);
      EXPECT_EQ(ours, shell(fmt::format("ssh -TGF {} {} | grep -E '^(user|hostname|port|identityfile) '",
                                        path, host)))
          << host << " in\n"
          << text;
    }
  }
}

// The options of `ssh -G ARGUMENTS` that say how it logs in, and where.
std::string settings_of_ssh(std::vector<std::string> arguments) {
  for (std::string& argument : arguments) argument = fmt::format("'{}'", argument);
  return shell(fmt::format("ssh -G {} | grep -E '^(user|port|proxy|identit|ciphers|setenv|connecttimeout)'",
                           fmt::join(arguments, " ")));
}

TEST(SshConfigFile, SlurmsAddressChangesNoOtherSetting) {
  const Folder folder;
  const std::vector<std::string> configs{
      "Match host n*\nUser deploy\nProxyJump me@gate:2200 # why\nPort 2\nIdentityFile \"a b\"\nSetEnv A=1",
      "Match host n1\nProxyCommand nc -x \"a b\" %h %p\nHost *\nProxyJump x",
      "Match host n1\nCiphers aes256-ctr\nConnectTimeout 7",
      "Host n1\nProxyJump first\nMatch host n1\nProxyCommand second",
      "Match !host n*\nUser guest\nProxyJump gate\nPort 2\nIdentitiesOnly yes\nUserKnownHostsFile other",
      "Match host 192.0.2.*\nProxyCommand gate\nUser wrong\nHost *\nUser right",
      "Match host 192.0.2.* exec true\nProxyJump gate\nPort 2\nHost *\nIdentityAgent none\nIdentityFile k",
      "Match user deploy\nPort 2\nMatch host n1\nUser deploy\nMatch user deploy\nProxyJump gate",
      "Match final host n1\nUser late\nProxyJump gate\nHost 192.*\nPort 2",
      "IgnoreUnknown UseKeychain\nMatch host n1\nUseKeychain yes\nUserKnownHostsFile /keys/%h /100%%h",
  };
  const std::string user(trim(shell("id -un")));
  for (const std::string& text : configs) {
    const remote::SshOptions options{.config_file = folder.write("config", text + "\n")};
    remote::Router router(options, {.name = user, .home = folder.path()}, "");
    const remote::Route route = router.route({"n1", "192.0.2.1"}).value();
    std::vector<std::string> arguments = remote::ssh_arguments(route, options, "true");
    arguments.erase(arguments.begin());
    EXPECT_EQ(settings_of_ssh(arguments), settings_of_ssh({"-TF", options.config_file, "n1"})) << text;
    EXPECT_EQ(route.address, "192.0.2.1") << text;
  }
}

}  // namespace
}  // namespace confc::test
