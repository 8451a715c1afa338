#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/disk.h"
#include "cli/project.h"
#include "compiler/model/cluster.h"
#include "compiler/model/load.h"
#include "compiler/source/diagnostic.h"
#include "compiler/spec/compile.h"
#include "compiler/workspace/file_set.h"

namespace confc::cli {

// A CONFIG operand, read: a slurm.conf, a folder that holds one, or a spec.
struct Input {
  Cluster cluster;
  Project project;  // with what the spec and the command line set laid over it
  LoadOptions load_options;
  workspace::FileSet files;
  std::optional<spec::Compiled> spec;
  Origin origin;  // empty unless there is a spec
};

// `own` followed by the options of every command that reads a CONFIG: --slurm-version and --config-dir.
std::vector<Option> with_input_options(std::vector<Option> own);

// `release`, such as the one found on a fleet, outranks every other.
Result<Input> read_input(const std::string& path, const Arguments& arguments,
                         std::optional<Release> release = std::nullopt, const FileSystem& files = disk());

// Fails on the first mistake, such as a syntax error, that leaves part of those daemons' files unread.
Result<void> require_readable(const Input& input, Stops daemons);

// Reads, and requires that slurmctld and slurmd could.
Result<Input> read_whole_input(const std::string& path, const Arguments& arguments,
                               const FileSystem& files = disk());

// Lints with the project's settings.
std::vector<Diagnostic> lint_input(const Input& input);

}  // namespace confc::cli
