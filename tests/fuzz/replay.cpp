#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "tests/fuzz/targets.h"

// Runs each target on the files in its folder: its seeds, and the inputs that once broke it.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const confc::fuzz::Target& target : confc::fuzz::targets()) {
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(argv[1]) / target.name)) {
      std::cerr << file.path().string() << '\n';
      std::ostringstream bytes;
      bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
      target.run(bytes.str());
    }
  }
}
