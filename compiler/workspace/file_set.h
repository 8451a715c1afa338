#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/model/managed_file.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/spec/extra_files.h"
#include "compiler/workspace/file_uses.h"

namespace confc::workspace {

// All that belongs to a configuration: whatever it uses and its folder holds, and what `extra_files` lists.
struct FileSet {
  std::vector<ManagedFile> main;   // slurm.conf and the others that confc reads for their meaning
  std::vector<ManagedFile> extra;  // compared as they are; also those of `main` that are listed
  FileUses uses;
  // Those for which the folder has a subfolder or a match, so that it says which files should match.
  std::vector<std::string> own_patterns;
  // Files that belong but cannot be read. Lint can do without them; nothing that ships them can.
  std::vector<Error> unreadable;
  // Files that have the name of a program elsewhere on the hosts, and are not taken for it.
  std::vector<Error> namesakes;

  // Each file once.
  std::vector<ManagedFile> all() const;
};

// `source` is the slurm.conf or the spec from which `config` was read. Fails for a listed file that is
// missing.
Result<FileSet> read_file_set(const FileSystem& files, const std::string& source, const Config& config,
                              const std::string& config_dir, std::span<const spec::ExtraFile> listed);

// The permissions of the file `name` in `folder`, whose slurm.conf or spec is `source`.
FileCopy local_copy(const FileSystem& files, const std::string& folder, const std::string& name,
                    const std::string& source);

}  // namespace confc::workspace
