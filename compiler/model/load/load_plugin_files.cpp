#include <algorithm>
#include <set>
#include <utility>

#include "compiler/model/load/include_path.h"
#include "compiler/model/load/section.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/glob.h"
#include "compiler/source/passwords.h"

namespace confc {
namespace {

class PluginFileLoader {
 public:
  PluginFileLoader(const FileSystem& files, const LoadOptions& options, Config& config)
      : files_(files), options_(options), config_(config) {}

  PluginFiles load() && {
    for (const PluginFile& kind : all_plugin_files()) {
      if (kind.format == FileFormat::lua) continue;
      std::string name(kind.name);
      if (kind.format == FileFormat::plugin_stack) {
        const std::string named =
            within_install_folder(options_, join_path(".", config_.slurm.settings.text("PlugStackConfig")));
        if (!named.starts_with('/') && is_file(named)) name = named;
      }
      // Slurm looks for burst_buffer_lua.conf and its like only where burst_buffer.conf is missing.
      if (!is_file(name) || (kind.scope != Scope::other && loaded_.find(kind.scope) != nullptr)) continue;
      const std::size_t first = config_.files.size();
      read(kind, name);
      for (ConfigFile& file : std::span(config_.files).subspan(first)) file.part_of = &kind;
    }
    return std::move(loaded_);
  }

 private:
  bool is_file(const std::string& name) const {
    const FileType type = files_.type(join_path(config_.folder, name));
    return type != FileType::missing && type != FileType::folder;
  }

  void read(const PluginFile& kind, const std::string& name) {
    if (config_.release < kind.since || files_.read(join_path(config_.folder, name)) == file_on_host) {
      add_whole(name, FileFormat::unread);
    } else if (kind.format == FileFormat::plugin_stack) {
      read_stack(name);
    } else if (kind.format != FileFormat::pairs) {
      add_whole(name, kind.format);
    } else if (auto section = load_section(files_, options_, name, kind.scope, config_)) {
      loaded_.sections.push_back(std::move(*section));
    } else {
      loaded_.unreadable.push_back(section.error());
    }
  }

  bool add_whole(const std::string& name, FileFormat format) {
    const std::string path = join_path(config_.folder, name);
    auto bytes = files_.read(path);
    if (!bytes) {
      loaded_.unreadable.push_back(bytes.error());
      return false;
    }
    config_.files.push_back({.source = SourceFile(path, std::move(*bytes)),
                             .name = name,
                             .scope = Scope::other,
                             .format = format});
    return true;
  }

  void read_stack(const std::string& name) {
    const auto id = static_cast<FileId>(config_.files.size());
    if (!seen_.insert(name).second || !add_whole(name, FileFormat::plugin_stack)) return;
    open_.push_back(name);
    for (StackLine& line : read_plugin_stack(config_.files[id].source.bytes(), id)) {
      if (line.words.size() > 1 && line.words[0].text == "include") line.outcome = follow(line.words[1].text);
      loaded_.stack.push_back(std::move(line));
    }
    open_.pop_back();
  }

  StackLine::Outcome follow(const std::string& written) {
    using enum StackLine::Outcome;
    const std::string pattern = within_install_folder(options_, join_path(folder_of(open_.back()), written));
    // A path outside the folder means nothing on another machine than the cluster's.
    if (pattern.starts_with('/')) return not_followed;
    StackLine::Outcome outcome = no_match;
    for (const std::string& name : expand_glob(files_, config_.folder, pattern)) {
      if (!is_file(name)) continue;
      if (std::ranges::count(open_, name) > 0) return cycle;
      if (std::cmp_greater(open_.size(), max_include_depth)) return too_deep;
      read_stack(name);
      outcome = StackLine::Outcome::read;
    }
    return outcome;
  }

  const FileSystem& files_;
  const LoadOptions& options_;
  Config& config_;
  PluginFiles loaded_;
  std::vector<std::string> open_;
  std::set<std::string> seen_;
};

}  // namespace

PluginFiles load_plugin_files(const FileSystem& files, const LoadOptions& options, Config& config) {
  return PluginFileLoader(files, options, config).load();
}

}  // namespace confc
