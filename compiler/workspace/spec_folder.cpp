#include "compiler/workspace/spec_folder.h"

#include <utility>

#include "compiler/model/plugin_files.h"
#include "compiler/source/secrets.h"

namespace confc::workspace {

SpecFolder::SpecFolder(const FileSystem& files, std::string folder, const spec::Compiled& compiled)
    : files_(files), folder_(std::move(folder)), compiled_(compiled) {}

bool SpecFolder::is_of_a_plugin(const std::string& path) const {
  const std::string name = file_name_of(path);
  return is_plugin_file_name(name) && join_path(".", path) == join_path(folder_, name);
}

const std::string* SpecFolder::generated(const std::string& path) const {
  const auto file = compiled_.files.find(file_name_of(path));
  return file != compiled_.files.end() && is_of_a_plugin(path) ? &file->second : nullptr;
}

FileType SpecFolder::type(const std::string& path) const {
  if (generated(path) != nullptr) return FileType::regular;
  const bool is_stale = is_of_a_plugin(path) && files_.read(path).map(spec::is_generated).value_or(false);
  return is_stale ? FileType::missing : files_.type(path);
}

Result<std::string> SpecFolder::read(const std::string& path) const {
  const std::string* text = generated(path);
  return text != nullptr ? *text : files_.read(path);
}

std::optional<unsigned> SpecFolder::mode(const std::string& path) const {
  const std::string* text = generated(path);
  if (text == nullptr) return files_.mode(path);
  return holds_a_secret(*text) ? 0600U : 0644U;
}

}  // namespace confc::workspace
