#include "compiler/workspace/file_set.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/model/load.h"
#include "compiler/source/glob.h"
#include "compiler/source/secrets.h"
#include "compiler/spec/compile.h"

namespace confc::workspace {
namespace {

// What an editor or an earlier rollout left behind is no part of the configuration.
bool is_leftover(const std::string& name) { return name.ends_with('~') || is_backup_name(name); }

class FileSetReader {
 public:
  FileSetReader(const FileSystem& files, const std::string& source, const Config& config,
                const std::string& config_dir)
      : files_(files), source_(source), config_(config), config_dir_(config_dir) {}

  Result<FileSet> read(std::span<const spec::ExtraFile> listed) {
    set_.uses = find_uses(config_, files_, config_dir_);
    set_.main = managed_files(config_);
    for (ManagedFile& file : set_.main) describe_main(file);
    for (const spec::ExtraFile& item : listed) {
      if (const auto added = add_listed(item); !added) return fail(added.error());
    }
    for (const auto& [name, use] : set_.uses.files) {
      name.starts_with('/') ? note_namesake(name, use) : add_used(name);
    }
    for (const auto& [pattern, use] : set_.uses.patterns) {
      if (!pattern.starts_with('/')) add_matches(pattern);
    }
    return std::move(set_);
  }

 private:
  std::string path_of(const std::string& name) const { return join_path(config_.folder, name); }

  void describe_main(ManagedFile& file) const {
    const std::string& path = std::ranges::find(config_.files, file.name, &ConfigFile::name)->source.path();
    // A spec's files exist only in memory, whatever lies beside it.
    if (is_of_spec_) return;
    const bool in_place = path == path_of(file.name) && !file.name.starts_with('/');
    describe(file, in_place ? config_.folder : folder_of(path), in_place ? file.name : file_name_of(path));
  }

  void describe(ManagedFile& file, const std::string& folder, const std::string& name) const {
    file.copy = local_copy(files_, folder, name, source_);
    const FileUse use = set_.uses.of(file.name).value_or(FileUse{});
    if (use.kind == FileUse::Kind::key || is_key(file)) {
      file.copy = {.mode = file.copy.is_private() ? file.copy.mode & 0750U : 0600U};
      return;
    }
    // The umask is no reason to hide what every user must read, or what is known to hold no password.
    const bool harmless = use.reader == FileUse::Reader::everybody || use.kind == FileUse::Kind::settings;
    if (file.copy.private_by_umask && harmless &&
        (file.name == "slurm.conf" || !holds_a_secret(file.bytes))) {
      file.copy = {.mode = is_executable(file.copy.mode) ? 0755U : 0644U, .private_by_umask = true};
    }
  }

  Result<void> add_listed(const spec::ExtraFile& item) {
    const std::string path = path_of(item.path);
    if (file_name_of(path) == "slurmdbd.conf") {
      return fail({.cause = "it holds a password, so it cannot be an extra file", .file = path});
    }
    if (is_accounting_file_name(join_path(".", item.path))) {
      return fail({.cause = "confc applies it through Slurm's commands, so it cannot be an extra file",
                   .file = path});
    }
    const std::string name =
        item.path.starts_with('/') ? installed_name(item.path, config_dir_) : join_path(".", item.path);
    auto known = std::ranges::find(set_.extra, name, &ManagedFile::name);
    const auto main = std::ranges::find(set_.main, name, &ManagedFile::name);
    if (known == set_.extra.end() && main != set_.main.end()) {
      known = set_.extra.insert(known, *main);
    } else if (known == set_.extra.end() && item.text) {
      known = set_.extra.insert(known, {name, *item.text});
    } else if (known == set_.extra.end()) {
      auto bytes = files_.read(path);
      if (!bytes) return fail(bytes.error());
      known = set_.extra.insert(known, {name, std::move(*bytes)});
      describe(*known, config_.folder, item.path);
    }
    known->listed = true;
    if (item.mode) known->mode = item.mode;
    if (main != set_.main.end()) *main = *known;
    return {};
  }

  void add_used(const std::string& name) {
    const bool is_read = std::ranges::count(config_.files, name, &ConfigFile::name) != 0;
    if (is_read || is_slurm_file_name(name) || file_name_of(name) == "slurmdbd.conf") return;
    if (is_accounting_file_name(name)) return;
    if (find_file(set_.extra, name) != nullptr || !tried_.insert(name).second) return;
    const FileType type = files_.type(path_of(name));
    if (type == FileType::missing || type == FileType::folder) return;
    auto bytes = files_.read(path_of(name));
    if (!bytes) return set_.unreadable.push_back(bytes.error());
    describe(set_.extra.emplace_back(ManagedFile{name, std::move(*bytes)}), config_.folder, name);
  }

  void add_matches(const std::string& pattern) {
    bool own = folder_of(pattern) != "." && files_.type(path_of(folder_of(pattern))) == FileType::folder;
    for (const std::string& name : expand_glob(files_, config_.folder, pattern)) {
      if (is_leftover(name) || files_.type(path_of(name)) == FileType::missing) continue;
      own = true;
      add_used(name);
    }
    if (own) set_.own_patterns.push_back(pattern);
  }

  // Writing outside the install folder on a guess could replace a program that a package owns.
  void note_namesake(const std::string& path, const FileUse& use) {
    const std::string name = file_name_of(path);
    if (use.kind != FileUse::Kind::program || set_.uses.of(name) || find_file(set_.extra, name) != nullptr ||
        files_.type(path_of(name)) != FileType::regular) {
      return;
    }
    set_.namesakes.push_back(
        {.cause = fmt::format("it is left out, since {} names {}, which is outside {}", use.named_by, path,
                              config_dir_),
         .file = path_of(name),
         .remedy = fmt::format("To take it in, name it as {}.", join_path(config_dir_, name))});
  }

  const FileSystem& files_;
  const std::string& source_;
  const Config& config_;
  const std::string& config_dir_;
  bool is_of_spec_ = spec::is_spec(files_, source_);
  FileSet set_;
  std::set<std::string> tried_;
};

}  // namespace

std::vector<ManagedFile> FileSet::all() const {
  std::vector<ManagedFile> files = main;
  for (const ManagedFile& file : extra) {
    if (find_file(main, file.name) == nullptr) files.push_back(file);
  }
  return files;
}

Result<FileSet> read_file_set(const FileSystem& files, const std::string& source, const Config& config,
                              const std::string& config_dir, std::span<const spec::ExtraFile> listed) {
  return FileSetReader(files, source, config, config_dir).read(listed);
}

FileCopy local_copy(const FileSystem& files, const std::string& folder, const std::string& name,
                    const std::string& source) {
  FileCopy copy{.mode = files.mode(join_path(folder, name)).value_or(0644)};
  const bool source_is_open = others_can_read(files.mode(source).value_or(0644));
  for (std::string above = folder_of(join_path(".", name)); above != "." && above != "/" && above != "..";
       above = folder_of(above)) {
    if ((files.mode(join_path(folder, above)).value_or(0755) & 01U) == 0) copy.in_private_folder = true;
  }
  // An open slurm.conf shows that the umask would have left this file open too.
  copy.private_by_umask = copy.is_private() && !source_is_open;
  return copy;
}

}  // namespace confc::workspace
