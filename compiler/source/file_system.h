#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc {

inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

enum class FileType { missing, regular, folder, other };

// Takes the next piece of a file. An error ends the reading.
using PieceReader = std::function<Result<void>(std::string_view)>;

// The only way in which configurations, specs and workloads are read. The first three functions are all that
// a tree of files, such as a git revision, has to supply.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual FileType type(const std::string& path) const = 0;
  // Refuses anything but a regular file of at most max_file_bytes.
  virtual Result<std::string> read(const std::string& path) const = 0;
  // The names in a folder, sorted.
  virtual std::vector<std::string> list(const std::string& folder) const = 0;
  // The permissions of a file or folder, such as 0644; empty where they are not known.
  virtual std::optional<unsigned> mode(const std::string& /*path*/) const { return std::nullopt; }
  // The same for all spellings of one place: absolute, and with links followed. The top folder is "/".
  virtual std::string real_path(const std::string& path) const;
  // For a file of any size, or a pipe.
  virtual Result<void> read_in_pieces(const std::string& path, const PieceReader& take) const;
};

// Files held in memory, by path: compiled specs, files fetched from hosts, tests.
class MemoryFileSystem : public FileSystem {
 public:
  // Paths that `files` lacks are looked up in `below`, when there is one.
  explicit MemoryFileSystem(const std::map<std::string, std::string>& files,
                            const FileSystem* below = nullptr);

  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override;
  std::optional<unsigned> mode(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;

 private:
  std::map<std::string, std::string> files_;
  const FileSystem* below_;
};

// These work on the text of a path and never touch the disk.
std::string join_path(std::string_view folder, std::string_view name);  // normalised; an absolute name wins
std::string folder_of(std::string_view path);                           // "." for a bare name
std::string file_name_of(std::string_view path);

}  // namespace confc
