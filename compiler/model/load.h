#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"

namespace confc {

inline constexpr int max_include_depth = 32;

struct LoadOptions {
  Release release = newest_release;
  std::string config_dir = "/etc/slurm";   // the install folder on the cluster
  std::vector<std::string> include_paths;  // further folders that may hold included files
  // A line of gres.conf gets no Record when it differs from one above only in its host. Such a Config is only
  // for lint::reading_errors and for_each_gres_record.
  bool skips_repeated_gres = false;
};

// slurm.conf, gres.conf and the other names that Slurm looks for.
bool is_slurm_file_name(std::string_view name);
// accounts.cfg and reservations.cfg, which only confc reads.
bool is_accounting_file_name(std::string_view name);

// Reads `path` as slurm.conf, with its includes and the files beside it. Given a folder, gres.conf or
// another of Slurm's files, it reads the slurm.conf there; without one, Config::slurm has no root.
// It fails only for input that cannot be read at all. Mistakes in the text are left for lint to report.
Result<Config> load_config(const FileSystem& files, const std::string& path, const LoadOptions& options);

}  // namespace confc
