#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"

namespace confc {

inline bool others_can_read(unsigned mode) { return (mode & 04U) != 0; }
inline bool is_executable(unsigned mode) { return (mode & 0111U) != 0; }
// Lets whoever can read a file run it, or nobody. A mode that is already right stays as it is.
inline unsigned with_execute_bit(unsigned mode, bool executable) {
  if (is_executable(mode) == executable) return mode;
  return executable ? mode | ((mode & 0444U) >> 2U) : mode & ~0111U;
}

// The permissions of the copy from which a file was read: in the administrator's folder, or on a host.
struct FileCopy {
  unsigned mode = 0644;
  std::string owner;  // "user:group" of a host's copy; empty for any other
  // slurm.conf beside it is as private, so its mode shows the umask of the clone and nobody's wish.
  bool private_by_umask = false;
  bool in_private_folder = false;

  bool is_private() const { return in_private_folder || !others_can_read(mode); }
};

// A file that confc compares and ships.
struct ManagedFile {
  std::string name;  // relative to the install folder, or absolute
  std::string bytes;
  std::optional<unsigned> mode;  // stated outright, so every host gets exactly this
  FileCopy copy;
  bool listed = false;  // in `extra_files`
};

// slurm.conf, gres.conf, the topology, cgroup.conf and their includes, each once. Never slurmdbd.conf.
std::vector<ManagedFile> managed_files(const Config& config);

const ManagedFile* find_file(std::span<const ManagedFile> files, std::string_view name);

// A key that signs or decrypts, by its name or by its text.
bool is_key(const ManagedFile& file);

// The one judge of whether any of a file's content may be printed, by any command and in any format.
// What it allows still has its passwords hidden.
bool may_show(const ManagedFile& file);

// Sets ConfigFile::is_private for each of Slurm's files of which `copies` holds one that may not be shown.
void mark_private_files(Config& config, std::span<const ManagedFile> copies);

}  // namespace confc
