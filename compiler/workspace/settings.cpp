#include "compiler/workspace/settings.h"

namespace confc::workspace {

Result<Project> project_for(const FileSystem& files, const std::string& folder, const Overrides& overrides) {
  return find_project(files, folder).map([&](Project project) {
    if (overrides.release) project.release = overrides.release;
    project.lint.release_assumed = !project.release;
    if (!overrides.config_dir.empty()) project.fleet.config_dir = overrides.config_dir;
    return project;
  });
}

LoadOptions load_options_of(const Project& project) {
  LoadOptions options{.release = project.release.value_or(newest_release),
                      .include_paths = project.include_paths};
  if (!project.fleet.config_dir.empty()) options.config_dir = project.fleet.config_dir;
  return options;
}

}  // namespace confc::workspace
