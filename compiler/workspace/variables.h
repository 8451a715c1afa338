#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/source/yaml.h"

// What --set gives to a blueprint or to a cluster of Cluster Director.
namespace confc::workspace {

// Empty for any other CONFIG.
std::set<std::string> variables_of(const FileSystem& files, const std::string& config);

// Makes a map of NAME=VALUE, and of the `vars` in each @FILE. NAME must be a variable of one of the configs.
Result<Yaml> read_variables(const FileSystem& files, const std::vector<std::string>& settings,
                            const std::vector<std::string>& configs);

}  // namespace confc::workspace
