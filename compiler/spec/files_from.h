#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/file_system.h"

namespace confc::spec {

// A spec's folder as its `files_from` has it: what the folder lacks is looked for in the other one.
class WithFilesFrom : public FileSystem {
 public:
  // `other` is empty where the spec names none.
  WithFilesFrom(const FileSystem& files, const std::string& folder, std::string other);

  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override;
  std::optional<unsigned> mode(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;

 private:
  std::optional<std::string> in_other(const std::string& path) const;
  std::string found(const std::string& path) const;

  const FileSystem& files_;
  std::string folder_;
  std::string other_;
};

}  // namespace confc::spec
