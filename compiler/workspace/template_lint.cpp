#include "compiler/workspace/template_lint.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/fix.h"
#include "compiler/source/secrets.h"
#include "compiler/templates/check.h"
#include "compiler/templates/rendering.h"
#include "compiler/workspace/extras.h"
#include "compiler/workspace/git_ignore.h"
#include "compiler/workspace/settings.h"
#include "compiler/workspace/template_targets.h"

namespace confc::workspace {
namespace {

// By the keys in it, as for any file of another name. A template that cannot be read is left for lint to say
// so.
std::string why_not_slurm_conf(const FileSystem& files, const std::string& path) {
  const std::string name = printed_name(path);
  if (spec::is_spec_path(name) || is_accounting_file_name(name) || name.ends_with(".lua"))
    return "confc does not check a template of this kind of file";
  const SourceFile source(path, files.read(path).value_or(""));
  const auto language = templates::language_of(file_name_of(path), source.bytes());
  if (!language) return {};
  const auto read = templates::read_template(source, *language, name);
  if (!read) return name.find(".conf") == std::string::npos ? "it is not one of Slurm's files" : "";
  const std::string text = templates::Rendering(*read, 0, templates::RenderExtent::possible).text();
  return why_unchecked(MemoryFileSystem(std::map<std::string, std::string>{{name, text}}), name);
}

Result<Config> load_rendered(const FileSystem& files, const std::string& path, const LoadOptions& options) {
  return load_config(files, path, options).map([&](Config config) {
    // Scripts are left out: a role's tasks say where they go and with which mode.
    add_extra_files(files, options, {}, config);
    for (ConfigFile& file : config.files) {
      const std::string& own = file.source.path();
      const FileCopy copy = local_copy(files, folder_of(own), file_name_of(own), path);
      if (copy.is_private() && (!copy.private_by_umask || holds_a_secret(file.source.bytes())))
        file.is_private = true;
    }
    return config;
  });
}

Result<templates::Checked> check_template(const FileSystem& files, const templates::TemplateTarget& target,
                                          Project project, const LintRequest& request) {
  for (const std::string& rule : request.ignored_rules) project.lint.levels[rule] = std::nullopt;
  if (!git_would_add(files, target.path)) project.lint.levels["committed-password"] = std::nullopt;
  const LoadOptions options = load_options_of(project);
  const auto load = [&](const FileSystem& rendered, const std::string& path) {
    return load_rendered(rendered, path, options);
  };
  return templates::check(files, target, load, project.lint);
}

LintOutcome outcome_of(templates::Checked checked, const std::string& path, const LintRequest& request) {
  LintOutcome outcome{.diagnostics = std::move(checked.diagnostics), .checked = 1};
  outcome.assumes_release = std::ranges::any_of(outcome.diagnostics, &Diagnostic::assumes_release);
  if (checked.config && !checked.config->slurm.root) outcome.lone_folders.push_back(checked.config->folder);
  if (checked.branches_alone > 0) {
    outcome.unchecked.push_back(
        {.cause =
             fmt::format("for {} of its branches, only what depends on other lines, since it is so large",
                         checked.branches_alone),
         .file = path});
  }
  for (const ConfigFile& file : checked.sources.files) {
    if (file.is_private) outcome.private_files.insert(file.source.path());
  }
  if (request.fix) outcome.fixed_files = lint::apply_safe_fixes(checked.sources, outcome.diagnostics);
  return outcome;
}

}  // namespace

Result<LintOutcome> lint_template(const FileSystem& files, const std::string& path,
                                  const LintRequest& request) {
  templates::TemplateTarget target{.path = path};
  if (!is_manifest(files, path)) {
    target.name = known_name_in(printed_name(path));
    target.is_fragment = target.name != printed_name(path);
    if (target.is_fragment && (target.name.empty() || target.name == "slurm.conf")) {
      if (std::string why = why_not_slurm_conf(files, path); !why.empty())
        return LintOutcome{.unchecked = {{.cause = std::move(why), .file = path}}};
      target.name = "slurm.conf";
    }
  }
  const auto project = project_for(files, folder_of(path), request.overrides);
  if (!project) return fail(project.error());
  Project wanted = *project;
  if (request.upgrade_to) {
    wanted.release = request.upgrade_to;
    wanted.lint.release_assumed = false;
    wanted.lint.upgrade = lint::Upgrade{.from = project->release};
  }
  auto checked = check_template(files, target, std::move(wanted), request);
  if (!checked) return fail(checked.error());
  std::vector<lint::ChangedDefault> changed_defaults;
  if (request.upgrade_to && project->release && checked->config) {
    const auto current = check_template(files, target, *project, request);
    if (!current) return fail(current.error());
    checked->diagnostics = lint::new_findings(current->diagnostics, std::move(checked->diagnostics));
    if (checked->config->slurm.root)
      changed_defaults = lint::changed_defaults(*checked->config, *project->release);
  }
  LintOutcome outcome = outcome_of(std::move(*checked), path, request);
  outcome.changed_defaults = std::move(changed_defaults);
  return outcome;
}

}  // namespace confc::workspace
