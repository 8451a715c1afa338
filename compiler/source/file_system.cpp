#include "compiler/source/file_system.h"

#include <algorithm>
#include <set>

#include "compiler/source/text.h"

namespace confc {
namespace {

// The first name of `path` below `folder`; empty when it is not below.
std::string_view name_below(std::string_view path, const std::string& folder) {
  const std::string prefix = folder == "." ? "" : folder == "/" ? folder : folder + "/";
  if (!path.starts_with(prefix)) return {};
  path.remove_prefix(prefix.size());
  return path.substr(0, path.find('/'));
}

}  // namespace

std::string FileSystem::real_path(const std::string& path) const { return join_path("/", path); }

Result<void> FileSystem::read_in_pieces(const std::string& path, const PieceReader& take) const {
  return read(path).and_then(take);
}

MemoryFileSystem::MemoryFileSystem(const std::map<std::string, std::string>& files, const FileSystem* below)
    : below_(below) {
  for (const auto& [path, bytes] : files) files_[join_path(".", path)] = bytes;
}

FileType MemoryFileSystem::type(const std::string& path) const {
  const std::string normal = join_path(".", path);
  if (files_.contains(normal)) return FileType::regular;
  for (const auto& file : files_) {
    if (!name_below(file.first, normal).empty()) return FileType::folder;
  }
  return below_ != nullptr ? below_->type(path) : FileType::missing;
}

Result<std::string> MemoryFileSystem::read(const std::string& path) const {
  if (const auto found = files_.find(join_path(".", path)); found != files_.end()) return found->second;
  if (below_ != nullptr) return below_->read(path);
  return fail({.cause = "no such file", .file = path});
}

std::vector<std::string> MemoryFileSystem::list(const std::string& folder) const {
  std::set<std::string> names;
  if (below_ != nullptr) {
    for (const std::string& name : below_->list(folder)) names.insert(name);
  }
  const std::string normal = join_path(".", folder);
  for (const auto& file : files_) names.emplace(name_below(file.first, normal));
  names.erase("");
  return {names.begin(), names.end()};
}

std::optional<unsigned> MemoryFileSystem::mode(const std::string& path) const {
  return below_ != nullptr ? below_->mode(path) : std::nullopt;
}

std::string MemoryFileSystem::real_path(const std::string& path) const {
  return below_ != nullptr ? below_->real_path(path) : FileSystem::real_path(path);
}

std::string join_path(std::string_view folder, std::string_view name) {
  const std::string whole = name.starts_with('/') || folder.empty()
                                ? std::string(name)
                                : std::string(folder) + "/" + std::string(name);
  const bool absolute = whole.starts_with('/');
  std::vector<std::string> parts;
  for (const std::string_view part : split(whole, "/")) {
    // The folder above main:etc is not the current one, but only git can say which it is.
    if (part == ".." && !parts.empty() && parts.back() != ".." &&
        (absolute || parts.back().find(':') == std::string::npos)) {
      parts.pop_back();
    } else if (part != "." && (part != ".." || !absolute)) {
      parts.emplace_back(part);
    }
  }
  if (absolute) return "/" + join(parts, "/");
  return parts.empty() ? "." : join(parts, "/");
}

std::string folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<std::size_t>(slash, 1)));
}

std::string file_name_of(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

}  // namespace confc
