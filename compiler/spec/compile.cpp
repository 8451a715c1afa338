#include "compiler/spec/compile.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compiler/model/plugin_files.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/spec/accounting.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/files_from.h"
#include "compiler/spec/google/google.h"
#include "compiler/spec/origins.h"
#include "compiler/spec/read/read.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

// Checks that a file beside the spec can be shipped, and returns its name there.
Result<std::string> name_to_ship(const FileSystem& files, const std::string& folder, const Word& word) {
  std::string name = join_path(".", word.text);
  const std::string shown = printable(word.text);
  if (name.starts_with('/') || name == ".." || name.starts_with("../")) {
    return fail_at(word.place, fmt::format("{} is outside the spec's folder", shown),
                   "Move it beside the spec, and name it by a relative path.");
  }
  if (file_name_of(name) == "slurmdbd.conf") {
    return fail_at(word.place, "slurmdbd.conf holds a password and is never shipped",
                   "Remove it from the list.");
  }
  if (std::ranges::find(generated_names, name) != generated_names.end()) {
    return fail_at(word.place, fmt::format("{} is made from the spec, so it cannot be an extra file", shown),
                   "Move its contents into the spec: `confc import` shows how.");
  }
  if (files.type(join_path(folder, name)) != FileType::regular) {
    const std::vector<std::string> near = files.list(folder_of(join_path(folder, name)));
    return fail_at(
        word.place, fmt::format("there is no file `{}` beside the spec", shown),
        suggestion(file_name_of(name), {near.begin(), near.end()},
                   "Add the file. A program that is already on the hosts needs its absolute path."));
  }
  return name;
}

// Outside a project, a spec that `import` wrote inside one may find no such folder, and still loads.
std::string other_folder(const FileSystem& files, const std::string& folder, const Word& name,
                         const CompileOptions& options, Mistakes& mistakes) {
  if (name.text.empty()) return {};
  const bool in_project = !options.project_folder.empty();
  std::string path = join_path(in_project ? options.project_folder : folder, name.text);
  if (in_project && files.type(path) != FileType::folder) {
    mistakes.add(name.place, fmt::format("there is no folder `{}` beside .confc.yaml", printable(name.text)),
                 "Remove files_from if the files are beside the spec.");
  }
  return path;
}

// Lists the extra files, and points the programs beside the spec at the install folder.
void ship_files(const FileSystem& files, const std::string& folder, const std::string& config_dir, Spec& spec,
                Compiled& compiled, Mistakes& mistakes) {
  for (ExtraFile file : spec.extra_files) {
    // A generated file may be listed for the sake of its mode.
    const bool is_generated_name = std::ranges::count(generated_names, join_path(".", file.path)) != 0;
    const bool has_section = std::ranges::count(spec.plugin_sections, file.path, &PluginSection::file) > 0;
    if (!has_section && (file.text ? is_generated_name : !file.mode || !is_generated_name)) {
      const auto name = name_to_ship(files, folder, {file.path, {file.line, file.column}});
      if (!mistakes.pass(name)) continue;
      file.path = *name;
    }
    compiled.extra_files.push_back(std::move(file));
  }
  std::vector<Pairs*> groups{&spec.scripts, &spec.health_check};
  if (spec.power_saving) groups.push_back(&spec.power_saving->settings);
  for (Pairs* pairs : groups) {
    for (SpecPair& pair : *pairs) {
      if ((pairs != &spec.scripts && !pair.key.ends_with("Program")) || pair.value.starts_with('/')) continue;
      const bool has_text = std::ranges::any_of(
          spec.extra_files, [&](const ExtraFile& file) { return file.text && file.path == pair.value; });
      const auto name = has_text ? pair.value : name_to_ship(files, folder, {pair.value, pair.place});
      if (!mistakes.pass(name)) continue;
      pair.value = join_path(config_dir, *name);
    }
  }
}

// False for a spec that has only a name beside its accounts and reservations, and so stands for no
// slurm.conf.
bool describes_cluster(const Spec& spec) {
  return !spec.controllers.empty() || !spec.slurm.settings.empty() || !spec.slurm.lines.empty() ||
         !spec.node_sets.empty() || !spec.partitions.empty() || spec.gres || spec.topology || spec.cgroups ||
         spec.power_saving || !spec.scripts.empty() || !spec.health_check.empty() ||
         !spec.plugin_sections.empty();
}

// A hand-kept accounts.cfg or reservations.cfg beside the spec stands in for a section that the spec lacks.
Result<Compiled> with_hand_kept_accounting(Compiled compiled, const FileSystem& files,
                                           const std::string& folder) {
  for (const std::string_view name : {accounting::accounts_file_name, accounting::reservations_file_name}) {
    const std::string path = join_path(folder, name);
    if (!compiled.mistakes.empty() || compiled.files.contains(std::string(name)) ||
        files.type(path) == FileType::missing)
      continue;
    auto bytes = files.read(path);
    if (!bytes) return fail(bytes.error());
    if (!is_generated(*bytes)) compiled.files[std::string(name)] = std::move(*bytes);
  }
  return compiled;
}

Compiled compile_text(const FileSystem& files, const std::string& path, std::string_view text,
                      const CompileOptions& options) {
  if (const auto document = google::parse_document(text))
    return google::compile_document(files, path, text, *document, options);
  const auto lines = std::make_shared<const SpecText>(path, text);
  Mistakes mistakes;
  auto spec = read_spec(text, options.fleet, mistakes);
  if (!spec) return {.mistakes = mistakes.diagnostics(*lines)};
  const std::string folder = folder_of(path);
  Compiled compiled{.release = options.release.value_or(spec->release.value_or(options.fallback_release)),
                    .release_named = options.release || spec->release,
                    .fleet = spec->fleet,
                    .output = spec->output.empty() ? folder : join_path(folder, spec->output)};
  std::string config_dir = options.config_dir.empty() ? spec->fleet.config_dir : options.config_dir;
  if (config_dir.empty()) config_dir = "/etc/slurm";
  compiled.files_from = other_folder(files, folder, spec->files_from, options, mistakes);
  ship_files(WithFilesFrom(files, folder, compiled.files_from), folder, config_dir, *spec, compiled,
             mistakes);
  const Draft draft = emit(*spec, compiled.release, mistakes);
  const IgnoredRules ignored = [&](Place place) { return lines->ignored_rules(place); };
  const auto generated = std::make_shared<std::map<std::string, GeneratedFile>>();
  emit_accounting(*spec, ignored, mistakes, *generated);
  if (mistakes.size() > 0) return {.mistakes = mistakes.diagnostics(*lines)};

  if (generated->empty() || describes_cluster(*spec)) generated->merge(lay_out(draft, ignored));
  for (auto& [name, file] : *generated) compiled.files[name] = std::move(file.text);
  compiled.origin = [generated, lines](const Location& place) {
    return origin_of(place, *generated, *lines);
  };
  return compiled;
}

}  // namespace

bool is_spec_path(std::string_view path) {
  const std::string name = to_lower(file_name_of(path));
  return (name.ends_with(".yaml") || name.ends_with(".yml")) && name != "topology.yaml" &&
         !is_plugin_file_name(name);
}

bool is_spec(const FileSystem& files, const std::string& path) {
  if (files.type(path) == FileType::folder) return false;
  if (!to_lower(path).ends_with(".json")) return is_spec_path(path);
  const auto text = read_text(files, path);
  return text && text->find("\"orchestrator\"") != std::string::npos;
}

Result<Compiled> compile(const FileSystem& files, const std::string& path, const CompileOptions& options) {
  return read_text(files, path).and_then([&](const std::string& text) {
    return with_hand_kept_accounting(compile_text(files, path, text, options), files, folder_of(path));
  });
}

bool is_generated(std::string_view bytes) { return bytes.starts_with(generated_mark); }

}  // namespace confc::spec
