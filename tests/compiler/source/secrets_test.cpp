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
