#include "cli/lint/targets.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/input.h"
#include "compiler/spec/compile.h"

namespace confc::cli {
namespace {

// Equal for all spellings of one place.
std::string identity_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real.string();
}

bool holds_file(const std::string& folder, std::string_view name) {
  return disk().type(join_path(folder, name)) != FileType::missing;
}

void find_clusters(const std::string& folder, std::vector<std::string>& found) {
  const std::vector<std::string> names = disk().list(folder);
  if (std::ranges::count(names, "slurm.conf") > 0) {
    found.push_back(folder);
  } else if (std::ranges::count(names, "cluster.yaml") > 0) {
    found.push_back(join_path(folder, "cluster.yaml"));
  }
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    std::error_code error;
    if (!name.starts_with('.') &&
        std::filesystem::is_directory(std::filesystem::symlink_status(path, error))) {
      find_clusters(path, found);
    }
  }
}

class Includers {
 public:
  explicit Includers(const Arguments& arguments) : arguments_(arguments) {}

  // Looks in the folders above the fragment, and in a git repository at all its clusters.
  std::vector<std::string> of(const std::string& fragment) {
    const std::vector<std::string> above = folders_above(disk(), folder_of(fragment));
    std::vector<std::string> candidates;
    if (holds_file(above.back(), ".git")) {
      const auto [known, fresh] = clusters_.try_emplace(above.back());
      if (fresh) find_clusters(above.back(), known->second);
      candidates = known->second;
    } else {
      std::ranges::copy_if(above, std::back_inserter(candidates),
                           [](const auto& at) { return holds_file(at, "slurm.conf"); });
    }
    const std::string wanted = identity_of(fragment);
    std::erase_if(candidates,
                  [&](const std::string& cluster) { return !files_of(cluster).contains(wanted); });
    return candidates;
  }

 private:
  const std::set<std::string>& files_of(const std::string& cluster) {
    const auto [known, fresh] = files_.try_emplace(cluster);
    if (!fresh || spec::is_spec_path(cluster)) return known->second;
    if (const auto input = read_input(cluster, arguments_)) {
      for (const ConfigFile& file : input->cluster.config->files)
        known->second.insert(identity_of(file.source.path()));
    }
    return known->second;
  }

  const Arguments& arguments_;
  std::map<std::string, std::vector<std::string>> clusters_;  // by repository
  std::map<std::string, std::set<std::string>> files_;        // by cluster
};

std::vector<std::string> targets_of(const std::string& path, Includers& includers, bool skip_others) {
  const std::string name = file_name_of(path);
  const FileType type = disk().type(path);
  std::vector<std::string> found;
  if (type == FileType::folder || (type == FileType::regular && name == ".confc.yaml")) {
    const std::string folder = type == FileType::folder ? path : folder_of(path);
    if (type == FileType::folder && holds_file(folder, "slurm.conf")) return {folder};
    find_clusters(folder, found);
    if (found.empty() && !skip_others) found.push_back(folder);
    return found;
  }
  if (type != FileType::regular || spec::is_spec_path(path)) return {path};
  if (is_slurm_file_name(name))
    return {name == "slurmdbd.conf" && !disk().read(path) ? path : folder_of(path)};
  found = includers.of(path);
  if (found.empty() && !skip_others) found.push_back(path);
  return found;
}

}  // namespace

std::vector<std::string> lint_targets(const std::vector<std::string>& paths, const Arguments& arguments,
                                      bool skip_others) {
  Includers includers(arguments);
  std::set<std::string> seen;
  std::vector<std::string> targets;
  for (const std::string& path : paths) {
    for (const std::string& target : targets_of(path, includers, skip_others)) {
      if (seen.insert(identity_of(target)).second) targets.push_back(target);
    }
  }
  return targets;
}

}  // namespace confc::cli
