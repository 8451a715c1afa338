#pragma once

#include <string>
#include <string_view>

namespace confc::test {

// A temporary folder, removed with its contents.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string path(std::string_view name = {}) const;
  std::string write(std::string_view name, std::string_view bytes) const;  // returns the path
  std::string read(std::string_view name) const;

 private:
  std::string root_;
};

// The path of a file of this repository, such as "examples/two-queues/slurm.conf".
std::string repository_path(std::string_view name);
std::string read_file(const std::string& path);

// Checks that a generated file of this repository is current. With CONFC_UPDATE=1 it rewrites the file.
void expect_generated(std::string_view name, std::string_view text);

}  // namespace confc::test
