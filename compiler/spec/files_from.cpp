#include "compiler/spec/files_from.h"

#include <filesystem>
#include <set>
#include <utility>

namespace confc::spec {

WithFilesFrom::WithFilesFrom(const FileSystem& files, const std::string& folder, std::string other)
    : files_(files), folder_(join_path(".", folder)), other_(std::move(other)) {}

std::optional<std::string> WithFilesFrom::in_other(const std::string& path) const {
  if (other_.empty()) return {};
  const auto name = std::filesystem::path(join_path(".", path)).lexically_relative(folder_);
  return name.empty() ? std::nullopt : std::optional(join_path(other_, name.string()));
}

std::string WithFilesFrom::found(const std::string& path) const {
  const auto other = in_other(path);
  const bool is_there =
      other && files_.type(path) == FileType::missing && files_.type(*other) != FileType::missing;
  return is_there ? *other : path;
}

FileType WithFilesFrom::type(const std::string& path) const { return files_.type(found(path)); }

Result<std::string> WithFilesFrom::read(const std::string& path) const { return files_.read(found(path)); }

std::vector<std::string> WithFilesFrom::list(const std::string& folder) const {
  std::set<std::string> names;
  for (const std::string& each : {folder, in_other(folder).value_or(folder)}) {
    for (std::string& name : files_.list(each)) names.insert(std::move(name));
  }
  return {names.begin(), names.end()};
}

std::optional<unsigned> WithFilesFrom::mode(const std::string& path) const {
  return files_.mode(found(path));
}

std::string WithFilesFrom::real_path(const std::string& path) const { return files_.real_path(found(path)); }

}  // namespace confc::spec
