#include "compiler/workspace/project.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/yaml.h"
#include "compiler/workspace/names.h"

namespace confc::workspace {
namespace {

Result<void> read_rule_levels(const Yaml& rules, lint::Options& options) {
  if (rules.kind == Yaml::Kind::scalar || rules.kind == Yaml::Kind::list) {
    return fail_at(rules, "`rules` must be a map of `rule: level`");
  }
  Result<void> all;
  for (const Yaml& item : rules.items) {
    if (const auto rule = rule_named(item.key); !rule)
      add_error(all, fail_at(item, rule.error().cause, rule.error().remedy).value());
    std::optional<Severity>& level = options.levels[item.key];
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
      if (item.text == to_string(severity)) level = severity;
    }
    if (!level && item.text != "off") {
      add_error(all, fail_at(item, fmt::format("`{}` is not a level", item.text),
                             "Use off, note, warning or error.")
                         .value());
    }
  }
  return all;
}

Result<void> read_project_field(const Yaml& field, const std::string& folder, Project& project) {
  if (field.key == "version") {
    if (field.text == "1") return {};
    return fail_at(field, fmt::format("format version `{}` is not known", field.text),
                   "This confc reads version 1.");
  }
  if (field.key == "slurm_version") {
    const auto release = release_named(field.text);
    if (!release) return fail_at(field, release.error().cause, release.error().remedy);
    project.release = *release;
    return {};
  }
  if (field.key == "rules") return read_rule_levels(field, project.lint);
  if (field.key == "fleet") {
    return spec::read_fleet(field).map([&](spec::Fleet fleet) { project.fleet = std::move(fleet); });
  }
  if (field.key == "extra_files") {
    return spec::read_extra_files(field).map(
        [&](std::vector<spec::ExtraFile> files) { project.extra_files = std::move(files); });
  }
  if (field.key == "typical_jobs") {
    return as_text(field).map(
        [&](const std::string& path) { project.typical_jobs = join_path(folder, path); });
  }
  if (field.key == "test_user")
    return as_text(field).map([&](std::string name) { project.test_user = std::move(name); });
  return as_texts(field).map([&](std::vector<std::string> texts) {
    if (field.key == "include_paths") {
      for (const std::string& path : texts) project.include_paths.push_back(join_path(folder, path));
    } else {
      project.lint.site_plugins = std::move(texts);
    }
  });
}

Result<Project> read_project(const FileSystem& files, const std::string& path) {
  static constexpr std::array<std::string_view, 9> fields{"version",       "slurm_version", "rules",
                                                          "include_paths", "plugins",       "extra_files",
                                                          "fleet",         "typical_jobs",  "test_user"};
  const auto yaml =
      files.read(path).and_then([&](const std::string& text) { return parse_yaml(text, path); });
  if (!yaml) return fail(yaml.error());
  Project project{.folder = folder_of(path)};
  Result<void> done = check_keys(*yaml, fields);
  for (const Yaml& field : yaml->items) {
    if (std::ranges::count(fields, field.key) == 0) continue;
    if (const auto read = read_project_field(field, folder_of(path), project); !read)
      add_error(done, read.error());
  }
  if (done) return project;
  return fail(in_file(done.error(), path));
}

}  // namespace

std::vector<std::string> folders_above(const FileSystem& files, const std::string& folder) {
  std::vector<std::string> folders{join_path(".", folder)};
  while (files.type(join_path(folders.back(), ".git")) == FileType::missing &&
         files.real_path(folders.back()) != "/") {
    folders.push_back(join_path(folders.back(), ".."));
  }
  return folders;
}

Result<Project> find_project(const FileSystem& files, const std::string& folder) {
  for (const std::string& at : folders_above(files, folder)) {
    const std::string path = join_path(at, ".confc.yaml");
    if (files.type(path) == FileType::regular) return read_project(files, path);
  }
  return Project{};
}

}  // namespace confc::workspace
