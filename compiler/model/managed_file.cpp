#include "compiler/model/managed_file.h"

#include <set>

namespace confc {

std::vector<ManagedFile> managed_files(const Config& config) {
  std::vector<ManagedFile> managed;
  std::set<std::string> names{"slurmdbd.conf"};
  for (const ConfigFile& file : config.files) {
    if (file.scope != Scope::slurmdbd && names.insert(file.name).second) {
      managed.push_back({file.name, file.source.bytes()});
    }
  }
  return managed;
}

}  // namespace confc
