#include "cli/output_folder.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "cli/disk.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/in_place/in_place.h"

namespace confc::cli {
namespace {

// Everything is read before anything is written, so a file that is in the way stops the run at the start.
Result<std::optional<std::string>> present_bytes(const std::string& path) {
  if (disk().type(path) == FileType::missing) return std::nullopt;
  return disk().read(path);
}

Result<FolderUpdate> with_extra_files(FolderUpdate update, const Input& input, const std::string& folder) {
  std::vector<FileUpdate> files;
  for (const ManagedFile& file : input.extra_files) {
    if (file.name.starts_with('/') || file.name.starts_with("../")) continue;
    const std::string path = join_path(folder, file.name);
    const auto present = present_bytes(path);
    if (!present) return fail(present.error());
    if (*present == file.bytes && file_mode(path) == file.mode.value_or(0)) continue;
    files.push_back(
        {path, file.bytes, file.mode, *present && *present != file.bytes && is_hand_kept(folder)});
  }
  // A script is in place before the setting that names it.
  update.files.insert(update.files.begin(), files.begin(), files.end());
  return update;
}

Result<std::string> keep_original(const std::string& path) {
  const auto bytes = disk().read(path);
  if (!bytes) return fail(bytes.error());
  const auto mode = file_mode(path);
  if (!mode) return fail(mode.error());
  std::string copy = path + ".orig";
  for (int number = 2; disk().type(copy) != FileType::missing && disk().read(copy) != *bytes; ++number) {
    copy = fmt::format("{}.orig{}", path, number);
  }
  return write_file(copy, *bytes, *mode).map([&] { return copy; });
}

}  // namespace

bool is_hand_kept(const std::string& folder) {
  const auto bytes = disk().read(join_path(folder, "slurm.conf"));
  return bytes && !spec::is_generated(*bytes);
}

Result<FolderUpdate> plan_generated(const Input& input, const std::string& folder) {
  if (disk().type(folder) != FileType::missing && disk().type(folder) != FileType::folder) {
    return fail({.cause = "this is no folder", .file = folder, .remedy = "Give -o the folder to write to."});
  }
  const bool own_folder =
      disk().type(join_path(folder, "slurm.conf")) == FileType::regular && !is_hand_kept(folder);
  FolderUpdate update;
  for (const std::string_view name : spec::generated_names) {
    const std::string path = join_path(folder, name);
    const auto present = present_bytes(path);
    if (!present) return fail(present.error());
    // topology.yaml bears no mark, so it is taken to be confc's where slurm.conf is.
    const bool marked = *present && spec::is_generated(**present);
    const bool foreign = *present && !marked && !(name == "topology.yaml" && own_folder);
    const auto wanted = input.spec->files.find(std::string(name));
    if (wanted != input.spec->files.end()) {
      if (*present != wanted->second)
        update.files.insert(update.files.begin(), {path, wanted->second, {}, foreign});
    } else if (foreign) {
      update.strays.push_back(path);
    } else if (*present) {
      update.files.push_back({.path = path, .keep_original = !marked});
    }
  }
  return with_extra_files(std::move(update), input, folder);
}

Result<FolderUpdate> plan_in_place(const Input& input, const std::string& folder) {
  if (disk().type(join_path(folder, "slurm.conf")) == FileType::missing) {
    return fail({.cause = "there is no slurm.conf here to edit",
                 .file = folder,
                 .remedy = "Give -o the folder of the hand-kept files, or leave out --in-place."});
  }
  auto changes = spec::edit_in_place(disk(), folder, input.load_options, input.cluster);
  if (!changes) return fail(changes.error());
  FolderUpdate update;
  for (auto& [path, bytes] : *changes) {
    const bool whole =
        !bytes || (file_name_of(path) == "topology.yaml" && disk().type(path) != FileType::missing);
    update.files.push_back({path, std::move(bytes), {}, whole});
  }
  return with_extra_files(std::move(update), input, folder);
}

Result<std::string> carry_out(const FileUpdate& update) {
  auto kept = update.keep_original ? keep_original(update.path) : std::string();
  if (!kept) return kept;
  if (update.bytes) return write_file(update.path, *update.bytes, update.mode).map([&] { return *kept; });
  std::error_code error;
  std::filesystem::remove(update.path, error);
  if (error) return fail({.cause = "cannot remove: " + error.message(), .file = update.path});
  return kept;
}

}  // namespace confc::cli
