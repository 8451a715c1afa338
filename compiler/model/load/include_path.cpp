#include "compiler/model/load/include_path.h"

#include <algorithm>
#include <span>
#include <vector>

#include "compiler/source/text.h"

namespace confc {

std::string within_install_folder(const LoadOptions& options, std::string path) {
  const std::string install_folder = join_path(".", options.config_dir) + "/";
  if (path.starts_with(install_folder)) path.erase(0, install_folder.size());
  return path;
}

IncludePath find_include(const FileSystem& files, const LoadOptions& options, const std::string& folder,
                         const std::string& including, const std::string& written) {
  // Until 22.05 a relative path starts from the including file, and later from slurm.conf.
  const std::string installed = within_install_folder(
      options, join_path(options.release <= Release::v22_05 ? folder_of(including) : ".", written));

  const auto exists = [&](const std::string& path) { return files.type(path) != FileType::missing; };
  const std::string direct = join_path(folder, installed);
  const std::string name = file_name_of(installed);
  const bool elsewhere = installed.starts_with('/');
  if (!elsewhere && exists(direct)) return {direct, installed};
  for (const std::string& extra : options.include_paths) {
    for (const std::string& path : {join_path(extra, "./" + installed), join_path(extra, name)}) {
      if (exists(path)) return {path, installed};
    }
  }
  if (!written.starts_with('/') && !installed.starts_with("..")) return {direct, installed};
  // The folder may be a copy of another install folder: /opt/etc/queues/a.conf is then its queues/a.conf.
  const std::vector<std::string_view> parts = split(installed, "/");
  for (const std::string_view part :
       std::span(parts).last(std::min<std::size_t>(parts.size(), max_include_depth))) {
    const std::string tail = installed.substr(static_cast<std::size_t>(part.data() - installed.data()));
    const std::string beside = join_path(folder, tail);
    if (!tail.starts_with("..") && exists(beside) && beside != join_path(folder, including))
      return {beside, installed, beside != direct};
  }
  return {direct, installed};
}

}  // namespace confc
