#include "remote/ssh/ssh.h"

#include <gmock/gmock.h>

#include "tests/support/folder.h"

namespace confc::remote {

TEST(SshTransport, RefusesOptionsThatItCannotUse) {
  const test::Folder folder;
  const std::vector<std::pair<SshOptions, std::string>> cases{
      {{.user = "-oProxyCommand=x"}, "not a user name"},
      {{.port = 65536}, "not a port"},
      {{.identity_files = {folder.path("key")}}, "key: cannot be read: no such file"},
      {{.config_file = folder.path()}, "not a regular file"},
      {{.fanout = 0}, "at least 1"},
      {{.connect_timeout = {}}, "from 1 to"},
  };
  for (const auto& [options, message] : cases) {
    const auto transport = make_ssh_transport(options, 1);
    ASSERT_FALSE(transport) << message;
    EXPECT_THAT(to_string(transport.error()), testing::HasSubstr(message));
  }
}

TEST(SshTransport, SaysHowManyOpenFilesAFleetNeeds) {
  const auto transport = make_ssh_transport({}, 3'000'000'000);
  ASSERT_FALSE(transport);
  EXPECT_THAT(to_string(transport.error()), testing::HasSubstr("`ulimit -n 3000000"));
}

}  // namespace confc::remote
