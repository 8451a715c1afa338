#include "cli/input.h"

#include <utility>

#include "cli/disk.h"
#include "cli/names.h"

namespace confc::cli {
namespace {

Result<std::vector<ManagedFile>> read_extra_files(const std::string& folder,
                                                  const std::vector<std::string>& names) {
  std::vector<ManagedFile> files;
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    if (file_name_of(path) == "slurmdbd.conf") {
      return fail({.cause = "it holds a password, so it cannot be an extra file", .file = path});
    }
    auto bytes = disk().read(path);
    if (!bytes) return fail(bytes.error());
    const auto mode = file_mode(path);
    if (!mode) return fail(mode.error());
    files.push_back({join_path(".", name), std::move(*bytes), *mode});
  }
  return files;
}

}  // namespace

std::vector<Option> with_input_options(std::vector<Option> own) {
  own.push_back(
      {"--slurm-version", "RELEASE",
       "The Slurm release, such as 24.11. Default: the spec's, else that of .confc.yaml, else the newest"});
  own.push_back({"--config-dir", "DIR", "The folder of slurm.conf on the cluster. Default: /etc/slurm"});
  return own;
}

Result<Input> read_input(const std::string& path, const Arguments& arguments, std::optional<Release> release,
                         const FileSystem& files) {
  const std::string folder = files.type(path) == FileType::folder ? path : folder_of(path);
  auto project = find_project(files, folder);
  if (!project) return fail(project.error());
  if (!release && arguments.has("--slurm-version")) {
    const auto named = release_named(arguments.value("--slurm-version"));
    if (!named) return fail(named.error());
    release = *named;
  }
  if (release) project->release = release;
  project->lint.release_assumed = !project->release;
  project->fleet.config_dir = arguments.value("--config-dir", project->fleet.config_dir);

  Input input{.project = std::move(*project)};
  input.load_options = {.release = input.project.release.value_or(newest_release),
                        .include_paths = input.project.include_paths};
  if (!input.project.fleet.config_dir.empty()) input.load_options.config_dir = input.project.fleet.config_dir;
  auto config = load_config(files, path, input.load_options);
  if (!config) return fail(config.error());
  input.cluster = resolve(std::move(*config));
  auto extra_files = read_extra_files(folder, input.project.extra_files);
  if (!extra_files) return fail(extra_files.error());
  input.extra_files = std::move(*extra_files);
  return input;
}

Result<Input> read_whole_input(const std::string& path, const Arguments& arguments, const FileSystem& files) {
  auto input = read_input(path, arguments, std::nullopt, files);
  if (!input) return input;
  const Config& config = *input->cluster.config;
  if (!config.slurm.root) return fail({.cause = "this folder holds no slurm.conf", .file = config.folder});
  // gres.conf and cgroup.conf count too: a line that is not read would be dropped without a word.
  for (const Diagnostic& error : lint::reading_errors(input->cluster)) {
    if (error.stops.slurmdbd) continue;
    const Location at = input->origin ? input->origin(error.location) : error.location;
    return fail({error.message, at.file, at.line, at.column, error.remedy});
  }
  return input;
}

std::vector<Diagnostic> lint_input(const Input& input) {
  std::vector<Diagnostic> diagnostics = lint::check(input.cluster, input.project.lint);
  if (!input.origin) return diagnostics;
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic.location = input.origin(diagnostic.location);
    diagnostic.fix.reset();
  }
  return diagnostics;
}

}  // namespace confc::cli
