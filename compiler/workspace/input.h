#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/model/load.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/spec/compile.h"
#include "compiler/workspace/file_set.h"
#include "compiler/workspace/project.h"
#include "compiler/workspace/variables.h"

// Loading a CONFIG: a slurm.conf, a folder that holds one, or a spec. Everything comes from the FileSystem
// that is given, .confc.yaml and the scripts too.
namespace confc::workspace {

// What outranks a spec and .confc.yaml: the command line, or what was found on the hosts.
struct Overrides {
  std::optional<Release> release;
  std::string config_dir;            // empty to leave it to them
  Yaml variables;                    // a map, for a blueprint
  bool skips_repeated_gres = false;  // as in LoadOptions
};

struct Input {
  Cluster cluster;
  Project project;  // with the spec's settings and the overrides laid over it
  LoadOptions load_options;
  FileSet files;
  std::optional<spec::Compiled> spec;
  Origin origin;  // empty unless there is a spec
};

// A spec that does not compile gives its mistakes both ways: as the error, for a command that needs a
// cluster, and as diagnostics, for one that reports findings.
struct LoadFailure : Error {
  LoadFailure(Error error) : Error(std::move(error)) {}
  explicit LoadFailure(std::vector<Diagnostic> found) : Error(error_of(found)), mistakes(std::move(found)) {}

  std::vector<Diagnostic> mistakes;
};

using LoadedInput = tl::expected<Input, LoadFailure>;

LoadedInput load_input(const FileSystem& files, const std::string& path, const Overrides& overrides = {});

// Fails on the first mistake, such as a syntax error, that leaves part of those daemons' files unread.
Result<void> require_readable(const Input& input, Stops daemons);

// The same for accounts.cfg and reservations.cfg, which require_readable includes. No daemon reads them, but
// a limit that could not be read would be taken for one that was removed.
Result<void> require_readable_accounting(const Config& config);

// Loads, and requires that slurmctld and slurmd could read every line.
Result<Input> load_whole_input(const FileSystem& files, const std::string& path,
                               const Overrides& overrides = {});

// Lints with the project's settings.
std::vector<Diagnostic> lint_input(const Input& input);

}  // namespace confc::workspace
