#include "compiler/workspace/importing.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <vector>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/spec/plugin_sections.h"

namespace confc::workspace {
namespace {

// The files that a spec needs beside it. A listed include is among them, since the spec has no such file.
std::vector<std::string> files_to_keep(const Input& input) {
  std::vector<std::string> names;
  for (const ManagedFile& file : input.files.extra) {
    const bool has_text = std::ranges::any_of(input.project.extra_files, [&](const spec::ExtraFile& listed) {
      return listed.text && listed.path == file.name;
    });
    const bool has_section = !spec::plugin_section_text(*input.cluster.config, file.name).empty();
    if (!has_text && !has_section && std::ranges::count(spec::generated_names, file.name) == 0)
      names.push_back(file.name);
  }
  return names;
}

}  // namespace

spec::Imported import_input(const FileSystem& files, const Input& input, const std::string& config_dir) {
  const Cluster& cluster = input.cluster;
  spec::ImportOptions options{input.project.release, config_dir};
  if (!cluster.config->slurm.root)
    return spec::import_accounting(cluster.accounting.get(), cluster.reservations.get(), options,
                                   cluster.config.get());
  std::vector<std::string> notes;
  if (const auto& compiled = input.spec) {
    options.config_dir = input.project.fleet.config_dir;
    options.extra_hosts = compiled->fleet.extra_hosts;
    options.machine_types = compiled->machine_types;
    notes = compiled->notes;
    for (const spec::ExtraFile& file : compiled->extra_files) {
      if (!file.text) continue;
      options.extra_files.push_back(file);
      if (holds_a_secret(*file.text)) notes.push_back(file.path + " is in the spec, and may hold a password");
    }
  }
  // Where the spec will be written is not known, so the way to its files starts at .confc.yaml.
  if (const std::vector<std::string> names = files_to_keep(input); !names.empty()) {
    const std::string& top = input.project.folder;
    if (!top.empty()) {
      options.files_from = std::filesystem::path(files.real_path(cluster.config->folder))
                               .lexically_relative(files.real_path(top));
    }
    notes.push_back(
        "to compare and ship " + join(names, ", ") + " too, keep " +
        (top.empty() ? "them beside the spec" : "the spec in or below the folder of .confc.yaml"));
  }
  spec::Imported imported = spec::import_cluster(cluster, options);
  std::ranges::move(notes, std::back_inserter(imported.notes));
  return imported;
}

}  // namespace confc::workspace
