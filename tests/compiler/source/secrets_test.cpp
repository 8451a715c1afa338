#include "compiler/source/secrets.h"

#include <gtest/gtest.h>

namespace confc {
namespace {

TEST(Secrets, AnAssignedSecretIsHiddenToTheEndOfItsLine) {
  for (const auto hide : {without_secrets, hide_passwords}) {
    EXPECT_EQ(hide("StoragePass=a b,c\nStorageUser=d\n"), "StoragePass=(hidden)\nStorageUser=d\n");
    EXPECT_EQ(hide("StoragePas += x"), "StoragePas += (hidden)");
    EXPECT_EQ(hide("export API_KEY=x"), "export API_KEY=(hidden)");
    EXPECT_EQ(hide("{\"token\": \"x\"}"), "{\"token\": (hidden)");
    EXPECT_EQ(hide("JobCompLoc=https://me:p@ss@log:9200/a"), "JobCompLoc=https://me:(hidden)@log:9200/a");
  }
}

TEST(Secrets, PasswordsOfCommandsAndTokensAreHidden) {
  for (const char* text :
       {"MYSQL_PWD=hunter2 mysql", "mysql -u slurm -phunter2 db", "/usr/bin/mysqldump -u a \\\n  -p'hunter2'",
        "mysql --password hunter2", "mysql --password=hunter2", "curl -H 'Authorization: Bearer hunter2' x",
        "h=\"Bearer hunter2\"", "curl -H 'X-Token: hunter2' -u me:hunter2", "sshpass -p hunter2 ssh a",
        "ipmitool -U a -P hunter2", "t=eyJhbGciOiJIUzI1NiJ9.hunter2",
        "https://hooks.slack.com/services/hunter2"}) {
    EXPECT_EQ(without_secrets(text).find("hunter2"), std::string::npos) << text;
    EXPECT_TRUE(holds_a_secret(text)) << text;
  }
  EXPECT_EQ(without_secrets("mysql db\nmkdir -p a\ncd $PWD\n"), "mysql db\nmkdir -p a\ncd $PWD\n");
}

TEST(Secrets, SayingWhereASecretIsDoesNotHoldOne) {
  for (const char* text : {"TOKEN=$(cat /root/t)", "AccountingStoragePass=/run/munge/socket",
                           "mysql -p\"$PW\"", "local token = next_word()", "# first pass: count the nodes",
                           "curl -H \"Authorization: Bearer $T\""}) {
    EXPECT_FALSE(holds_a_secret(text)) << text;
  }
}

TEST(Secrets, OtherTextStays) {
  for (const char* text : {"", "StoragePort=3306", "StorageParameters=a", "StoragePass=\r\nx", "token",
                           "http://log:9200/a@b", "://"}) {
    EXPECT_EQ(without_secrets(text), text);
    EXPECT_EQ(hide_passwords(text), text);
  }
}

TEST(Secrets, OnlyInSlurmsFilesIsANameEnoughWithoutASign) {
  EXPECT_EQ(hide_passwords("StoragePass hunter2"), "StoragePass (hidden)");
  EXPECT_EQ(without_secrets("# pass it on; rm -r x"), "# pass it on; rm -r x");
}

}  // namespace
}  // namespace confc
