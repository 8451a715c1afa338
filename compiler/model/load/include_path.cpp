#include "compiler/model/load/include_path.h"

namespace confc {

IncludePath find_include(const FileSystem& files, const LoadOptions& options, const std::string& folder,
                         const std::string& including, const std::string& written) {
  // Until 22.05 a relative path starts from the including file, and later from slurm.conf.
  std::string installed = join_path(options.release <= Release::v22_05 ? folder_of(including) : ".", written);
  const std::string install_folder = join_path(".", options.config_dir) + "/";
  if (installed.starts_with(install_folder)) installed.erase(0, install_folder.size());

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
  const std::string beside = join_path(folder, name);
  const bool leaves_folder = written.starts_with('/') || installed.starts_with("..");
  if (leaves_folder && exists(beside) && beside != join_path(folder, including)) {
    return {beside, installed, beside != direct};
  }
  return {direct, installed};
}

}  // namespace confc
