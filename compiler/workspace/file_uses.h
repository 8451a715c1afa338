#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/model/config.h"
#include "compiler/source/file_system.h"

// The files that a configuration has Slurm read or run, whether or not they exist.
namespace confc::workspace {

struct FileUse {
  enum class Kind { other, settings, program, key };
  // The least privileged account that must be able to read it.
  enum class Reader { unknown, root, slurm_user, everybody };
  enum class Where { controllers, nodes, everywhere };

  Kind kind = Kind::other;
  Reader reader = Reader::unknown;
  Where where = Where::everywhere;
  bool served = false;   // a configless host gets it from the controller
  std::string named_by;  // a key such as Prolog, or a file; empty where Slurm looks for it by itself
  std::string part_of;   // the plugin's file that includes it, or whose place it takes
};

// Names are relative to the install folder, or absolute outside it.
struct FileUses {
  std::map<std::string, FileUse> files;
  std::map<std::string, FileUse> patterns;  // such as prolog.d/*
  // The plugins that plugstack.conf requires, as it spells them, each with the file that does.
  std::map<std::string, std::string> spank_plugins;

  std::optional<FileUse> of(const std::string& name) const;
  // The pattern that matches a name; null when none does.
  const std::string* pattern_of(const std::string& name) const;
};

// Reads plugstack.conf and the other files that name further ones from the configuration's folder.
FileUses find_uses(const Config& config, const FileSystem& files, const std::string& config_dir);

// prolog.sh for /etc/slurm/prolog.sh. A path outside the install folder stays absolute.
std::string installed_name(const std::string& path, const std::string& config_dir);

// NAME.bak20260301120005, as a rollout names them.
bool is_backup_name(std::string_view name);

}  // namespace confc::workspace
