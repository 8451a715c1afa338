#include "cli/disk.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/git/operands.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

tl::unexpected<Error> fail_with_errno(const std::string& path, std::string_view doing = {}) {
  std::string cause = std::generic_category().message(errno);
  cause.replace(0, 1, to_lower(cause.substr(0, 1)));
  return fail({.cause = std::string(doing) + cause, .file = path});
}

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

class Disk : public FileSystem {
 public:
  FileType type(const std::string& path) const override {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0)
      return errno == ENOENT || errno == ENOTDIR ? FileType::missing : FileType::other;
    return S_ISREG(status.st_mode)   ? FileType::regular
           : S_ISDIR(status.st_mode) ? FileType::folder
                                     : FileType::other;
  }

  Result<std::string> read(const std::string& path) const override {
    const Error too_large{.cause = "the file is larger than 64 MiB", .file = path};
    // Asked before opening, because opening a device can block or act on it.
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return fail_with_errno(path);
    if (S_ISDIR(status.st_mode)) return fail({.cause = "a folder, not a file", .file = path});
    if (!S_ISREG(status.st_mode))
      return fail({.cause = "a device or pipe, not a regular file",
                   .file = path,
                   .remedy = "Save it as a file first."});
    if (static_cast<std::size_t>(status.st_size) > max_file_bytes) return fail(too_large);
    const OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (file.get() < 0) return fail_with_errno(path);
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(status.st_size));
    std::array<char, 65536> block;
    while (bytes.size() <= max_file_bytes) {
      const ssize_t count = ::read(file.get(), block.data(), block.size());
      if (count == 0) return bytes;
      if (count < 0 && errno != EINTR) return fail_with_errno(path);
      if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    }
    return fail(too_large);
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end;
         at.increment(error)) {
      names.push_back(at->path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  std::string real_path(const std::string& path) const override {
    std::error_code error;
    const std::filesystem::path real =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return join_path("/", error ? path : real.string());
  }

  Result<void> read_in_pieces(const std::string& path, const PieceReader& take) const override {
    if (type(path) == FileType::folder) return fail({.cause = "it is a folder, not a file", .file = path});
    std::ifstream file(path, std::ios::binary);
    if (!file)
      return fail({.cause = "cannot be read: " + std::generic_category().message(errno), .file = path});
    return read_stream(file, path, take);
  }

  std::optional<unsigned> mode(const std::string& path) const override {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return status.st_mode & 07777U;
  }
};

class DiskAndRevisions : public FileSystem {
 public:
  FileType type(const std::string& path) const override { return holder(path).type(path); }
  Result<std::string> read(const std::string& path) const override { return holder(path).read(path); }
  std::vector<std::string> list(const std::string& path) const override { return holder(path).list(path); }
  std::optional<unsigned> mode(const std::string& path) const override { return holder(path).mode(path); }
  std::string real_path(const std::string& path) const override { return holder(path).real_path(path); }
  Result<void> read_in_pieces(const std::string& path, const PieceReader& take) const override {
    return holder(path).read_in_pieces(path, take);
  }

 private:
  static const FileSystem& holder(const std::string& path) {
    const Revision* revision = revision_of(path);
    return revision != nullptr ? *revision : disk_alone();
  }
};

tl::unexpected<Error> fail_in_revision(const std::string& path) {
  return fail({.cause = "a git revision cannot be changed",
               .file = path,
               .remedy = "Check it out first, or write to a folder of the working tree."});
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

mode_t mode_of_new_files() {
  const mode_t mask = umask(077);
  umask(mask);
  return 0666U & ~mask;
}

}  // namespace

const FileSystem& disk_alone() {
  static const Disk instance;
  return instance;
}

const FileSystem& disk() {
  static const DiskAndRevisions instance;
  return instance;
}

Result<void> read_stream(std::istream& in, const std::string& name, const PieceReader& take) {
  std::string piece(std::size_t{1} << 20, '\0');
  while (in) {
    in.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    if (in.bad()) return fail({.cause = "cannot be read to its end", .file = name});
    if (auto taken = take({piece.data(), static_cast<std::size_t>(in.gcount())}); !taken) return taken;
  }
  return {};
}

Result<void> remove_file(const std::string& path) {
  if (revision_of(path) != nullptr) return fail_in_revision(path);
  std::error_code error;
  std::filesystem::remove(path, error);
  if (error) return fail({.cause = "cannot remove: " + error.message(), .file = path});
  return {};
}

Result<void> write_file(const std::string& path, std::string_view bytes, std::optional<unsigned> mode) {
  if (revision_of(path) != nullptr) return fail_in_revision(path);
  constexpr std::string_view doing = "cannot write: ";
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A rename would replace /dev/null or a pipe, not write to it.
  if (exists && !S_ISREG(old.st_mode)) {
    const OpenFile file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return file.get() >= 0 && write_all(file.get(), bytes) ? Result<void>{} : fail_with_errno(path, doing);
  }
  std::error_code error;
  const std::string target = exists ? std::filesystem::canonical(path, error).string() : path;
  if (!error) std::filesystem::create_directories(folder_of(target), error);
  if (error) return fail({.cause = std::string(doing) + error.message(), .file = path});

  std::string temporary = fmt::format("{}/.{}.XXXXXX", folder_of(target), file_name_of(target));
  const OpenFile file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.get() < 0) return fail_with_errno(path, doing);
  // Only root may give a file away; anyone else's copy stays theirs, as with an editor.
  const bool owned =
      !exists || fchown(file.get(), old.st_uid, old.st_gid) == 0 || errno == EPERM || errno == EINVAL;
  if (owned &&
      fchmod(file.get(), mode     ? *mode
                         : exists ? old.st_mode & 07777U
                                  : mode_of_new_files()) == 0 &&
      write_all(file.get(), bytes) && fsync(file.get()) == 0 &&
      rename(temporary.c_str(), target.c_str()) == 0) {
    return {};
  }
  auto failure = fail_with_errno(path, doing);
  unlink(temporary.c_str());
  return failure;
}

}  // namespace confc::cli
