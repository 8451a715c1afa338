#include "compiler/workspace/extras.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/model/plugin_files.h"
#include "compiler/schema/key.h"
#include "compiler/source/encoding.h"
#include "compiler/source/passwords.h"
#include "compiler/source/text.h"
#include "compiler/spec/compile.h"

namespace confc::workspace {
namespace {

// Null for a Lua script that no plugin of Slurm's own loads.
const PluginFile* lua_plugin_of(const std::string& name, const FileUse& use) {
  const PluginFile* kind = find_plugin_file(use.named_by == "CliFilterParameters" ? "cli_filter.lua" : name);
  return kind != nullptr && kind->format == FileFormat::lua ? kind : nullptr;
}

void add_script(const FileSystem& files, const ManagedFile& file, const FileUse& use, Config& config) {
  const PluginFile* plugin = lua_plugin_of(file.name, use);
  const bool is_run = use.kind == FileUse::Kind::program;
  const bool is_lua = plugin != nullptr || (!is_run && file.name.ends_with(".lua"));
  if (!is_run && !is_lua && !file.bytes.starts_with("#!")) return;
  FileFormat format = is_lua ? FileFormat::lua : FileFormat::program;
  if (file.bytes == file_on_host || (plugin != nullptr && config.release < plugin->since))
    format = FileFormat::unread;
  const std::string path = join_path(config.folder, file.name);
  ConfigFile& script = config.files.emplace_back(ConfigFile{
      .source = SourceFile(path, file.bytes), .name = file.name, .scope = Scope::other, .format = format});
  script.part_of = plugin;
  if (is_run) script.run_by = use.named_by;
  script.mode = file.mode ? file.mode : files.mode(path);
}

struct KeyCensus {
  std::size_t lines = 0;  // that are neither blank nor a comment
  std::size_t of_slurm_conf = 0;
  bool names_cluster = false;
};

KeyCensus census_of(std::string_view text) {
  KeyCensus census;
  for (const std::string_view line : split(text, "\r\n")) {
    const std::string_view start = trim(line);
    if (start.empty() || start.starts_with('#')) continue;
    const std::string_view word = start.substr(0, start.find_first_of(" \t=:"));
    const Key* key = find_key(Scope::slurm, word);
    ++census.lines;
    if (key != nullptr || iequals(word, "Include") || find_key(Scope::node, word) != nullptr ||
        find_key(Scope::partition, word) != nullptr)
      ++census.of_slurm_conf;
    if (key != nullptr &&
        (key->name == "ClusterName" || key->name == "SlurmctldHost" || key->name == "ControlMachine"))
      census.names_cluster = true;
  }
  return census;
}

}  // namespace

void add_extra_files(const FileSystem& files, const LoadOptions& options, const FileSet& set,
                     Config& config) {
  // `extra_files` may give the text of one.
  std::map<std::string, std::string> shipped;
  for (const ManagedFile& file : set.extra) {
    if (is_plugin_file_name(file.name)) shipped[join_path(config.folder, file.name)] = file.bytes;
  }
  PluginFiles loaded = load_plugin_files(MemoryFileSystem(shipped, &files), options, config);
  for (const ManagedFile& file : set.extra)
    add_script(files, file, set.uses.of(file.name).value_or(FileUse{}), config);
  for (const Error& error : set.unreadable) {
    const bool is_key_file = is_key({.name = error.file});
    if (!is_key_file && std::ranges::count(loaded.unreadable, error.file, &Error::file) == 0)
      loaded.unreadable.push_back(error);
  }
  config.plugin_files = std::make_shared<const PluginFiles>(std::move(loaded));
  mark_private_files(config, set.extra);
}

std::string why_unchecked(const FileSystem& files, const std::string& path) {
  const std::string name = file_name_of(path);
  if (files.type(path) != FileType::regular || is_slurm_file_name(name) || is_plugin_file_name(name) ||
      is_accounting_file_name(name))
    return {};
  for (const std::string_view other :
       {"ext_sensors.conf", "knl_cray.conf", "knl_generic.conf", "nonstop.conf",
        "cgroup_allowed_devices_file.conf", "rpc_queue.yaml"}) {
    if (name == other) return "confc does not know its format";
  }
  if (spec::is_spec(files, path) || name.starts_with("slurm.conf")) return {};
  const bool stands_alone = files.type(join_path(folder_of(path), "slurm.conf")) == FileType::missing;
  const auto text = read_text(files, path);
  // What has no text to tell it by may be a damaged slurm.conf, which must not pass in silence.
  const bool may_be_damaged = stands_alone && name.ends_with(".conf");
  if (!text) return may_be_damaged ? "" : text.error().cause;
  const KeyCensus census = census_of(*text);
  if (census.names_cluster || (census.lines == 0 && may_be_damaged)) return {};
  if (name.ends_with(".cfg") && accounting::looks_like_accounts(*text)) return {};
  const std::string stem = name.substr(0, name.find(".conf")) + ".conf";
  if (is_slurm_file_name(stem) || is_plugin_file_name(stem)) return "Slurm reads it only as " + stem;
  if (census.of_slurm_conf * 2 <= census.lines) return "it is not one of Slurm's files";
  return stands_alone ? "" : "no slurm.conf includes it";
}

}  // namespace confc::workspace
