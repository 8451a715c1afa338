#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/file_system.h"

// Which files are templates, and what they stand for.
namespace confc::workspace {

// slurm.conf for roles/slurm/templates/slurm.conf.j2.
std::string printed_name(const std::string& path);
// gres.conf for gres.conf.el9 and gpu-gres.conf; empty when the name holds none of Slurm's.
std::string known_name_in(const std::string& name);
// Whether it is a Kubernetes manifest with some of Slurm's files in it.
bool is_manifest(const FileSystem& files, const std::string& path);

// By its suffix, or by its tags where Slurm would not read it as it is: below a `templates` folder, in a Helm
// chart, or under a name such as slurm.conf.el9.
bool is_template(const FileSystem& files, const std::string& path);

// The templates that stand for the configurations of a folder whose names are given.
std::vector<std::string> templates_in(const FileSystem& files, const std::string& folder,
                                      const std::vector<std::string>& names);

// What to lint for a file, as lint_targets does. Empty when it is no template, nor a part of one.
std::optional<std::vector<std::string>> template_targets(const FileSystem& files, const std::string& path,
                                                         bool skip_others);

}  // namespace confc::workspace
