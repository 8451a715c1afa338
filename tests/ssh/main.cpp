#include <cstdlib>
#include <iostream>
#include <string_view>

#include <gtest/gtest.h>

#include "tests/ssh/server.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (confc::test::find_sshd().empty()) {
    std::cerr << "These tests need sshd, from the package openssh-server.\n";
    const char* ci = std::getenv("CI");
    return ci != nullptr && std::string_view(ci) == "true" ? 1 : 77;
  }
  return RUN_ALL_TESTS();
}
