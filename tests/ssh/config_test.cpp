// confc's reading of ssh_config, against that of `ssh -G`, which connects to nothing.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "remote/ssh/ssh_config.h"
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

}  // namespace
}  // namespace confc::test
