#include "compiler/workspace/input.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/lint/lint.h"
#include "compiler/source/text.h"
#include "compiler/spec/files_from.h"
#include "compiler/workspace/extras.h"
#include "compiler/workspace/git_ignore.h"
#include "compiler/workspace/settings.h"
#include "compiler/workspace/spec_folder.h"

namespace confc::workspace {
namespace {

using LoadedConfig = tl::expected<Config, LoadFailure>;

// A folder without slurm.conf stands for its spec.
Result<std::string> config_path(const FileSystem& files, const std::string& operand) {
  const FileType type = files.type(operand);
  if (type == FileType::missing && operand == "-") {
    return fail(
        {.cause = "a configuration cannot come from standard input, since the files beside it count too",
         .remedy = "Save it as a file first."});
  }
  if (type == FileType::missing) {
    const std::vector<std::string> beside = files.list(folder_of(operand));
    return fail({.cause = "no such file or folder",
                 .file = operand,
                 .remedy = suggestion(file_name_of(operand), {beside.begin(), beside.end()})});
  }
  const std::string spec = join_path(operand, "cluster.yaml");
  const bool only_spec = type == FileType::folder &&
                         files.type(join_path(operand, "slurm.conf")) == FileType::missing &&
                         files.type(spec) == FileType::regular;
  return only_spec ? spec : operand;
}

// Compiles a spec, lays what it says over the project's settings, and reads the result back.
LoadedConfig load_spec(const FileSystem& files, const std::string& path, const Overrides& overrides,
                       Input& input) {
  Project& project = input.project;
  auto compiled = spec::compile(files, path,
                                {.release = overrides.release,
                                 .fallback_release = input.load_options.release,
                                 .fleet = project.fleet,
                                 .config_dir = overrides.config_dir,
                                 .variables = overrides.variables,
                                 .project_folder = project.folder});
  if (!compiled) return fail(compiled.error());
  if (!compiled->mistakes.empty()) return tl::unexpected(LoadFailure(std::move(compiled->mistakes)));
  if (compiled->release_named) project.release = compiled->release;
  project.fleet = compiled->fleet;
  if (!overrides.config_dir.empty()) project.fleet.config_dir = overrides.config_dir;
  project.extra_files.insert(project.extra_files.end(), compiled->extra_files.begin(),
                             compiled->extra_files.end());
  project.lint.release_assumed = !project.release;
  input.load_options = load_options_of(project);
  input.origin = compiled->origin;

  std::map<std::string, std::string> generated;
  for (const auto& [name, text] : compiled->files) generated[join_path(folder_of(path), name)] = text;
  input.spec = std::move(*compiled);
  const std::string first =
      input.spec->files.contains("slurm.conf") ? "slurm.conf" : input.spec->files.begin()->first;
  return load_config(MemoryFileSystem(generated), join_path(folder_of(path), first), input.load_options);
}

}  // namespace

LoadedInput load_input(const FileSystem& files, const std::string& path, const Overrides& overrides) {
  const auto found = config_path(files, path);
  if (!found) return fail(found.error());
  const std::string folder = files.type(path) == FileType::folder ? path : folder_of(path);
  auto project = project_for(files, folder, overrides);
  if (!project) return fail(project.error());

  Input input{.project = std::move(*project)};
  input.load_options = load_options_of(input.project);
  input.load_options.skips_repeated_gres = overrides.skips_repeated_gres;
  auto config = spec::is_spec(files, *found) ? load_spec(files, *found, overrides, input)
                                             : LoadedConfig(load_config(files, path, input.load_options));
  if (!config) return tl::unexpected(std::move(config.error()));
  const std::string source =
      input.spec || !config->slurm.root ? *found : config->files[*config->slurm.root].source.path();
  const spec::WithFilesFrom beside(files, folder_of(source), input.spec ? input.spec->files_from : "");
  std::optional<SpecFolder> compiled;
  if (input.spec) compiled.emplace(beside, config->folder, *input.spec);
  const FileSystem& around = compiled ? static_cast<const FileSystem&>(*compiled) : beside;
  auto file_set =
      read_file_set(around, source, *config, input.load_options.config_dir, input.project.extra_files);
  if (!file_set) return fail(file_set.error());
  input.files = std::move(*file_set);
  mark_private_files(*config, input.files.main);
  add_extra_files(around, input.load_options, input.files, *config);
  if (std::ranges::none_of(config->slurmdbd.settings.find_all("StoragePass"), [&](const Setting* password) {
        return git_would_add(files, config->files[password->key_span.file].source.path());
      })) {
    input.project.lint.levels["committed-password"] = std::nullopt;
  }
  input.cluster = resolve(std::move(*config));
  return input;
}

Result<void> require_readable(const Input& input, Stops daemons) {
  const Config& config = *input.cluster.config;
  if (!config.slurm.root) return fail({.cause = "this folder holds no slurm.conf", .file = config.folder});

  for (const Diagnostic& error : lint::reading_errors(input.cluster, input.origin)) {
    if ((error.stops.slurmctld && daemons.slurmctld) || (error.stops.slurmd && daemons.slurmd))
      return fail(error_of(error));
  }
  return require_readable_accounting(config);
}

Result<void> require_readable_accounting(const Config& config) {
  if (const auto& file = config.accounts_file; file && !file->mistakes.empty())
    return accounting::require_no_mistakes(file->source, file->mistakes);
  if (const auto& file = config.reservations_file; file && !file->mistakes.empty())
    return accounting::require_no_mistakes(file->source, file->mistakes);
  return {};
}

Result<Input> load_whole_input(const FileSystem& files, const std::string& path, const Overrides& overrides) {
  auto input = load_input(files, path, overrides);
  if (!input) return fail(input.error());
  // gres.conf and cgroup.conf count too: a line that is not read would be dropped without a word.
  if (const auto read = require_readable(*input, {.slurmctld = true, .slurmd = true}); !read)
    return fail(read.error());
  return std::move(*input);
}

std::vector<Diagnostic> lint_input(const Input& input) {
  return lint::check(input.cluster, input.project.lint, input.origin);
}

}  // namespace confc::workspace
