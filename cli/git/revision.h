#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/file_system.h"

namespace confc::cli {

// The REV of `REV:PATH`; empty when the word does not have that form.
std::string_view revision_in(std::string_view word);

// The files of one revision of the current folder's repository, as they would be if it were checked out.
// Paths are spelt as git spells them: REV:PATH from the top, and REV:./PATH or REV:../PATH from the current
// folder.
class Revision : public FileSystem {
 public:
  // `around` has the working tree, and whatever lies outside the repository.
  static Result<std::unique_ptr<Revision>> open(std::string_view name, const FileSystem& around);
  explicit Revision(const FileSystem& around) : around_(around) {}

  // The same place, spelt so that folder_of and file_name_of can take it apart: main:./slurm.conf.
  std::string spell(const std::string& path) const;
  // Empty for a tree that is named by itself.
  std::string commit() const;

  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override;
  std::optional<unsigned> mode(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;

 private:
  struct Entry {
    unsigned mode = 0;  // git's, with the kind of file
    std::string object;
  };
  // Where a path leads, with links followed.
  struct Place {
    std::string absolute;
    bool is_inside = false;        // the repository
    const Entry* entry = nullptr;  // null outside it, and for what the revision lacks
  };

  Place find(const std::string& path) const;
  Result<std::string> bytes_of(const std::string& absolute, const Entry& entry) const;

  const FileSystem& around_;
  std::string name_;
  std::string object_;                    // what the name stood for when it was opened
  std::string top_;                       // absolute
  std::string way_to_top_;                // from the current folder: . or ../..
  std::map<std::string, Entry> entries_;  // by absolute path
  mutable std::mutex mutex_;
  mutable std::map<std::string, Result<std::string>> read_;
};

}  // namespace confc::cli
