#pragma once

#include <string>

#include "compiler/model/load.h"

namespace confc {

// Where an included file is, here and on the cluster.
struct IncludePath {
  std::string local;
  std::string installed;  // relative to the install folder, or absolute
  bool is_copy = false;   // `local` is a guess: a file of the same name in another place
};

// `folder` holds slurm.conf, and `including` is the installed name of the file with the Include line.
IncludePath find_include(const FileSystem& files, const LoadOptions& options, const std::string& folder,
                         const std::string& including, const std::string& written);

// a.conf for /etc/slurm/a.conf. Any other path stays as it is.
std::string within_install_folder(const LoadOptions& options, std::string path);

}  // namespace confc
