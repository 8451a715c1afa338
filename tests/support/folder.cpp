#include "tests/support/folder.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <gtest/gtest.h>

namespace confc::test {

Folder::Folder() : root_(std::filesystem::temp_directory_path() / "confc-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Folder::path(std::string_view name) const {
  return name.empty() ? root_ : root_ + "/" + std::string(name);
}

std::string Folder::write(std::string_view name, std::string_view bytes) const {
  const std::filesystem::path file = path(name);
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string Folder::read(std::string_view name) const { return read_file(path(name)); }

std::string repository_path(std::string_view name) { return CONFC_SOURCE_DIR "/" + std::string(name); }

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void expect_generated(std::string_view name, std::string_view text) {
  const std::string path = repository_path(name);
  if (std::getenv("CONFC_UPDATE") != nullptr) std::ofstream(path, std::ios::binary) << text;
  EXPECT_TRUE(read_file(path) == text) << name << " is stale. Run the tests with CONFC_UPDATE=1.";
}

}  // namespace confc::test
