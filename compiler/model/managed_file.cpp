#include "compiler/model/managed_file.h"

#include <algorithm>
#include <array>
#include <set>

namespace confc {

std::vector<ManagedFile> managed_files(const Config& config) {
  std::vector<ManagedFile> managed;
  std::set<std::string> names{"slurmdbd.conf"};
  for (const ConfigFile& file : config.files) {
    if (file.scope != Scope::slurmdbd && !file.is_extra() && names.insert(file.name).second) {
      managed.push_back({file.name, file.source.bytes()});
    }
  }
  return managed;
}

const ManagedFile* find_file(std::span<const ManagedFile> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &ManagedFile::name);
  return found == files.end() ? nullptr : &*found;
}

bool is_key(const ManagedFile& file) {
  static constexpr std::array endings{".key", ".jwks", "key.pem", ".keytab"};
  return std::ranges::any_of(endings, [&](std::string_view ending) { return file.name.ends_with(ending); }) ||
         file.bytes.find("PRIVATE KEY-----") != std::string::npos;
}

bool may_show(const ManagedFile& file) {
  const bool is_private = file.mode ? !others_can_read(*file.mode) : file.copy.is_private();
  return !is_private && !is_key(file);
}

void mark_private_files(Config& config, std::span<const ManagedFile> copies) {
  for (const ManagedFile& copy : copies) {
    for (ConfigFile& file : config.files) {
      if (file.name == copy.name && !may_show(copy)) file.is_private = true;
    }
  }
}

}  // namespace confc
