#include "compiler/workspace/output_folder.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/diff/plugin_file.h"
#include "compiler/source/glob.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/in_place/in_place.h"
#include "compiler/spec/plugin_sections.h"

namespace confc::workspace {
namespace {

// Everything is read before anything is written, so a file that is in the way stops the run at the start.
Result<std::optional<std::string>> present_bytes(const FileSystem& tree, const std::string& path) {
  if (tree.type(path) == FileType::missing) return std::nullopt;
  return tree.read(path);
}

// Scripts that are no longer beside the spec, but that a pattern would still have Slurm run.
std::vector<std::string> retired_scripts(const FileSystem& tree, const FileSet& files,
                                         const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string& pattern : files.own_patterns) {
    for (const std::string& name : expand_glob(tree, folder, pattern)) {
      const std::string path = join_path(folder, name);
      const bool belongs = find_file(files.extra, name) != nullptr || find_file(files.main, name) != nullptr;
      if (!belongs && tree.type(path) == FileType::regular) paths.push_back(path);
    }
  }
  return paths;
}

// Whether a hand-kept file of a plugin already says what its section of the spec does.
bool is_kept_by_hand_alike(const Input& input, const ManagedFile& file, const std::string& present,
                           bool in_place) {
  const PluginFile* kind = find_plugin_file(file.name);
  return in_place && kind != nullptr && input.spec->files.contains(file.name) &&
         diff::compare_plugin_file(*kind, {file.name, present}, file, input.cluster.release()).is_same;
}

Result<FolderUpdate> with_extra_files(const FileSystem& tree, FolderUpdate update, const Input& input,
                                      const std::string& folder, bool in_place) {
  std::vector<FileUpdate> files;
  for (const ManagedFile& file : input.files.extra) {
    if (file.name.starts_with('/') || file.name.starts_with("../")) continue;
    const std::string path = join_path(folder, file.name);
    const bool generated = find_file(input.files.main, file.name) != nullptr;
    if (const auto written = std::ranges::find(update.files, path, &FileUpdate::path);
        written != update.files.end()) {
      written->mode = file.mode;
      continue;
    }
    const auto present = present_bytes(tree, path);
    if (!present) return fail(present.error());
    if (generated && !*present) continue;
    const std::optional<unsigned> old_mode = tree.mode(path);
    const unsigned mode =
        file.mode.value_or(old_mode ? with_execute_bit(*old_mode, is_executable(file.copy.mode))
                                    : file.copy.mode & (file.copy.is_private() ? 0750U : 0777U));
    const bool same = generated || *present == file.bytes;
    if (*present && is_kept_by_hand_alike(input, file, **present, in_place)) continue;
    if (same && old_mode == mode) continue;
    files.push_back({.path = path,
                     .bytes = generated ? **present : file.bytes,
                     .mode = mode,
                     .keep_original =
                         *present && !same &&
                         (input.spec->files.contains(file.name) && !generated ? !spec::is_generated(**present)
                                                                              : is_hand_kept(tree, folder)),
                     .hide_original = input.files.uses.pattern_of(file.name + ".orig") != nullptr,
                     .only_permissions = same && is_executable(old_mode.value_or(0)) == is_executable(mode)});
  }
  // A script is in place before the setting that names it.
  update.files.insert(update.files.begin(), files.begin(), files.end());
  for (std::string& path : retired_scripts(tree, input.files, folder))
    update.strays.push_back(std::move(path));
  return update;
}

}  // namespace

bool is_hand_kept(const FileSystem& tree, const std::string& folder) {
  const auto bytes = tree.read(join_path(folder, "slurm.conf"));
  return bytes && !spec::is_generated(*bytes);
}

Result<FolderUpdate> plan_generated(const FileSystem& tree, const Input& input, const std::string& folder) {
  if (tree.type(folder) != FileType::missing && tree.type(folder) != FileType::folder) {
    return fail({.cause = "this is no folder", .file = folder, .remedy = "Give -o the folder to write to."});
  }
  const bool own_folder =
      tree.type(join_path(folder, "slurm.conf")) == FileType::regular && !is_hand_kept(tree, folder);
  FolderUpdate update;
  for (const std::string_view name : spec::generated_names) {
    const std::string path = join_path(folder, name);
    const auto present = present_bytes(tree, path);
    if (!present) return fail(present.error());
    // topology.yaml bears no mark, so it is taken to be confc's where slurm.conf is.
    const bool marked = *present && spec::is_generated(**present);
    const bool foreign = *present && !marked && !(name == "topology.yaml" && own_folder);
    const auto wanted = input.spec->files.find(std::string(name));
    // A spec of accounts alone says nothing of Slurm's files.
    if (!input.spec->files.contains("slurm.conf") && !is_accounting_file_name(name)) continue;
    if (wanted != input.spec->files.end()) {
      if (*present != wanted->second)
        update.files.insert(update.files.begin(), {path, wanted->second, {}, foreign});
    } else if (foreign) {
      if (!is_accounting_file_name(name)) update.strays.push_back(path);
    } else if (*present) {
      update.files.push_back({.path = path, .keep_original = !marked});
    }
  }
  for (const auto& [field, name] : spec::plugin_section_names) {
    const std::string path = join_path(folder, name);
    if (input.spec->files.contains("slurm.conf") && find_file(input.files.extra, name) == nullptr &&
        tree.read(path).map(spec::is_generated).value_or(false))
      update.files.push_back({.path = path});
  }
  return with_extra_files(tree, std::move(update), input, folder, false);
}

Result<FolderUpdate> plan_in_place(const FileSystem& tree, const Input& input, const std::string& folder) {
  if (tree.type(join_path(folder, "slurm.conf")) == FileType::missing) {
    return fail({.cause = "there is no slurm.conf here to edit",
                 .file = folder,
                 .remedy = "Give -o the folder of the hand-kept files, or leave out --in-place."});
  }
  auto changes = spec::edit_in_place(tree, folder, input.load_options, input.cluster);
  if (!changes) return fail(changes.error());
  FolderUpdate update;
  for (auto& [path, bytes] : *changes) {
    const bool whole =
        !bytes || (file_name_of(path) == "topology.yaml" && tree.type(path) != FileType::missing);
    update.files.push_back({path, std::move(bytes), {}, whole});
  }
  return with_extra_files(tree, std::move(update), input, folder, true);
}

std::string path_for_original(const FileSystem& tree, const FileUpdate& update, const std::string& bytes) {
  const std::string stem =
      update.hide_original ? join_path(folder_of(update.path), "." + file_name_of(update.path)) : update.path;
  std::string copy = stem + ".orig";
  for (int number = 2; tree.type(copy) != FileType::missing && tree.read(copy) != bytes; ++number) {
    copy = fmt::format("{}.orig{}", stem, number);
  }
  return copy;
}

}  // namespace confc::workspace
