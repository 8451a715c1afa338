#include "compiler/workspace/targets.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "compiler/model/plugin_files.h"
#include "compiler/spec/compile.h"
#include "compiler/workspace/template_targets.h"

namespace confc::workspace {
namespace {

bool holds_file(const FileSystem& files, const std::string& folder, std::string_view name) {
  return files.type(join_path(folder, name)) != FileType::missing;
}

void add_clusters_of(const FileSystem& files, const std::string& folder,
                     const std::vector<std::string>& names, std::vector<std::string>& found) {
  const std::vector<std::string> templates = templates_in(files, folder, names);
  if (std::ranges::count(names, "slurm.conf") > 0) {
    // Beside gres.conf.j2 it is checked with that template, and beside slurm.conf.j2 it is a rendering.
    if (templates.empty() || file_name_of(templates.front()).starts_with("slurm.conf.") ||
        is_manifest(files, templates.front()))
      found.push_back(folder);
  } else if (std::ranges::count(names, "cluster.yaml") > 0) {
    found.push_back(join_path(folder, "cluster.yaml"));
  }
  found.insert(found.end(), templates.begin(), templates.end());
}

// Links to folders are not followed, since they may form a loop.
void find_clusters(const FileSystem& files, const std::string& folder, std::vector<std::string>& found) {
  const std::vector<std::string> names = files.list(folder);
  add_clusters_of(files, folder, names, found);
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    if (!name.starts_with('.') && files.type(path) == FileType::folder &&
        files.real_path(path) == join_path(files.real_path(folder), name)) {
      find_clusters(files, path, found);
    }
  }
}

class Includers {
 public:
  Includers(const FileSystem& files, const Overrides& overrides) : files_(files), overrides_(overrides) {}

  // Looks in the folders above the fragment, and in a git repository at all its clusters.
  std::vector<std::string> of(const std::string& fragment) {
    const std::vector<std::string> above = folders_above(files_, folder_of(fragment));
    std::vector<std::string> candidates;
    if (holds_file(files_, above.back(), ".git")) {
      const auto [known, fresh] = clusters_.try_emplace(above.back());
      if (fresh) find_clusters(files_, above.back(), known->second);
      candidates = known->second;
    } else {
      std::ranges::copy_if(above, std::back_inserter(candidates),
                           [&](const auto& at) { return holds_file(files_, at, "slurm.conf"); });
    }
    const std::string wanted = files_.real_path(fragment);
    std::erase_if(candidates,
                  [&](const std::string& cluster) { return !files_of(cluster).contains(wanted); });
    return candidates;
  }

 private:
  const std::set<std::string>& files_of(const std::string& cluster) {
    const auto [known, fresh] = members_.try_emplace(cluster);
    if (!fresh || is_template(files_, cluster)) return known->second;
    if (const auto input = load_input(files_, cluster, overrides_)) {
      for (const ConfigFile& file : input->cluster.config->files) {
        if (!input->spec || file.is_extra()) known->second.insert(files_.real_path(file.source.path()));
      }
    }
    return known->second;
  }

  const FileSystem& files_;
  const Overrides& overrides_;
  std::map<std::string, std::vector<std::string>> clusters_;  // by repository
  std::map<std::string, std::set<std::string>> members_;      // by cluster
};

std::vector<std::string> targets_of(const FileSystem& files, const std::string& path, Includers& includers,
                                    bool skip_others) {
  const std::string name = file_name_of(path);
  const FileType type = files.type(path);
  std::vector<std::string> found;
  if (type == FileType::folder || (type == FileType::regular && name == ".confc.yaml")) {
    const std::string folder = type == FileType::folder ? path : folder_of(path);
    if (type == FileType::folder && holds_file(files, folder, "slurm.conf")) {
      add_clusters_of(files, folder, files.list(folder), found);
      return found.empty() ? std::vector{folder} : found;
    }
    find_clusters(files, folder, found);
    if (found.empty() && !skip_others) found.push_back(folder);
    return found;
  }
  if (type == FileType::regular) {
    if (auto templates = template_targets(files, path, skip_others)) return std::move(*templates);
  }
  if (type != FileType::regular || spec::is_spec(files, path)) return {path};
  if (is_slurm_file_name(name))
    return {name == "slurmdbd.conf" && !files.read(path) ? path : folder_of(path)};
  // Beside a spec, it is the spec that reads it.
  if (is_accounting_file_name(name) || is_plugin_file_name(name)) {
    const std::string spec = join_path(folder_of(path), "cluster.yaml");
    const bool is_specs =
        !holds_file(files, folder_of(path), "slurm.conf") && files.type(spec) == FileType::regular;
    // Other programs have an oci.conf or a helpers.conf too.
    if (skip_others && is_plugin_file_name(name) && !is_specs &&
        !holds_file(files, folder_of(path), "slurm.conf"))
      return {};
    return {is_specs ? spec : folder_of(path)};
  }
  found = includers.of(path);
  if (found.empty() && !skip_others) found.push_back(path);
  return found;
}

// Up to the top of the git repository. Empty when there is none.
std::string nearest_spec(const FileSystem& files, const std::string& folder) {
  for (const std::string& at : folders_above(files, folder)) {
    for (const char* name : {"cluster.yaml", "cluster.yml"}) {
      if (files.type(join_path(at, name)) == FileType::regular) return join_path(at, name);
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> lint_targets(const FileSystem& files, const std::vector<std::string>& paths,
                                      const Overrides& overrides, bool skip_others) {
  Includers includers(files, overrides);
  std::set<std::string> seen;
  std::vector<std::string> targets;
  for (const std::string& path : paths) {
    for (const std::string& target : targets_of(files, path, includers, skip_others)) {
      if (seen.insert(files.real_path(target)).second) targets.push_back(target);
    }
  }
  return targets;
}

Result<std::vector<std::string>> spec_targets(const FileSystem& files, const std::vector<std::string>& paths,
                                              bool find_owners) {
  std::vector<std::string> specs;
  for (const std::string& given : paths) {
    std::string path =
        files.type(given) == FileType::folder ? join_path(given, "cluster.yaml") : join_path(".", given);
    // Fails before any spec is compiled, or `compile cluster.yaml out`, which lacks -o, would write beside
    // the spec.
    if (files.type(path) == FileType::missing) {
      return fail({.cause = "no such file",
                   .file = path,
                   .remedy = paths.size() > 1 ? "The folder to write to goes after -o."
                                              : "`confc import` writes a spec for a slurm.conf."});
    }
    if (!spec::is_spec(files, path)) {
      if (!find_owners) {
        return fail({.cause = "this is no spec",
                     .file = given,
                     .remedy = "A spec's name ends in .yaml. `confc import` writes one for a slurm.conf."});
      }
      path = nearest_spec(files, folder_of(path));
    }
    if (!path.empty() && std::ranges::find(specs, path) == specs.end()) specs.push_back(path);
  }
  return specs;
}

}  // namespace confc::workspace
