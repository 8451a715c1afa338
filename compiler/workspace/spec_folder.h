#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/spec/compile.h"

namespace confc::workspace {

// The files around a spec as they will be once it is compiled: those of plugins that it describes are there,
// and those that it once did are gone. Slurm's main files are left as they are.
class SpecFolder : public FileSystem {
 public:
  SpecFolder(const FileSystem& files, std::string folder, const spec::Compiled& compiled);

  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override { return files_.list(folder); }
  std::optional<unsigned> mode(const std::string& path) const override;
  std::string real_path(const std::string& path) const override { return files_.real_path(path); }

 private:
  bool is_of_a_plugin(const std::string& path) const;
  const std::string* generated(const std::string& path) const;

  const FileSystem& files_;
  std::string folder_;
  const spec::Compiled& compiled_;
};

}  // namespace confc::workspace
