#include "compiler/source/glob.h"

#include <utility>

#include <fnmatch.h>

#include "compiler/source/text.h"

namespace confc {

bool is_glob(std::string_view path) { return path.find_first_of("*?[") != std::string_view::npos; }

bool glob_matches(const std::string& pattern, const std::string& path) {
  return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

std::vector<std::string> expand_glob(const FileSystem& files, const std::string& folder,
                                     const std::string& pattern) {
  std::vector<std::string> found{pattern.starts_with('/') ? "/" : "."};
  for (const std::string_view part : split(pattern, "/")) {
    std::vector<std::string> deeper;
    for (const std::string& above : found) {
      if (!is_glob(part)) {
        deeper.push_back(join_path(above, part));
        continue;
      }
      for (const std::string& name : files.list(join_path(folder, above))) {
        if (glob_matches(std::string(part), name)) deeper.push_back(join_path(above, name));
      }
    }
    found = std::move(deeper);
  }
  return found;
}

}  // namespace confc
