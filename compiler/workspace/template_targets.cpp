#include "compiler/workspace/template_targets.h"

#include <algorithm>
#include <utility>

#include "compiler/model/load.h"
#include "compiler/source/text.h"
#include "compiler/spec/compile.h"
#include "compiler/templates/template.h"
#include "compiler/workspace/file_uses.h"

namespace confc::workspace {
namespace {

// As deep as Chef's templates/default/slurm/head_node.
constexpr int levels_below_templates = 4;

bool is_kept_for_templates(const FileSystem& files, const std::string& folder) {
  std::string at = files.real_path(folder);
  for (int level = 0; level < levels_below_templates; ++level, at = folder_of(at)) {
    if (file_name_of(at) == "templates" || files.type(join_path(at, "Chart.yaml")) == FileType::regular)
      return true;
  }
  return false;
}

bool has_tags(const FileSystem& files, const std::string& path) {
  return templates::language_of(file_name_of(path), files.read(path).value_or("")).has_value();
}

bool is_other_yaml(const std::string& path) {
  return spec::is_spec_path(printed_name(path)) && !templates::is_known_name(printed_name(path));
}

// The one that lint starts from, which is that of slurm.conf where there is one. Empty when there is none.
std::string first_template_in(const FileSystem& files, const std::string& folder,
                              const std::vector<std::string>& names) {
  const auto rank = [](const std::string& name) {
    return name == "slurm.conf" ? 3 : is_slurm_file_name(name) ? 2 : name.empty() ? 0 : 1;
  };
  std::string first;
  for (const std::string& name : names) {
    const std::string printed = printed_name(name);
    if (templates::is_known_name(printed) && rank(printed) > rank(printed_name(first)) &&
        is_template(files, join_path(folder, name)))
      first = join_path(folder, name);
  }
  return first;
}

// Whether a template of one of Slurm's files, in or above the fragment's folder, has an Include for it.
std::string template_including(const FileSystem& files, const std::string& fragment) {
  const auto includes_it = [&](std::string_view line) {
    return istarts_with(line, "Include") && trim(line).ends_with(printed_name(fragment));
  };
  for (const std::string& folder : {folder_of(fragment), join_path(folder_of(fragment), "..")}) {
    const std::vector<std::string> names = files.list(folder);
    const std::string first = first_template_in(files, folder, names);
    for (const std::string& name : names) {
      if (first.empty() || !templates::is_known_name(printed_name(name))) continue;
      const std::string text = files.read(join_path(folder, name)).value_or("");
      if (std::ranges::any_of(split(text, "\n"), includes_it)) return first;
    }
  }
  return {};
}

}  // namespace

std::string printed_name(const std::string& path) {
  return std::string(templates::without_suffix(file_name_of(path)));
}

bool is_manifest(const FileSystem& files, const std::string& path) {
  return is_other_yaml(path) && templates::holds_slurm_files(files.read(path).value_or(""));
}

std::string known_name_in(const std::string& name) {
  for (std::size_t begin = 0; begin < name.size();
       begin = std::min(name.find_first_of("-_.", begin), name.size()) + 1) {
    const std::size_t dot = name.find('.', begin);
    if (dot == std::string::npos) break;
    std::string part = name.substr(begin, name.find_first_of("-_.", dot + 1) - begin);
    if (templates::is_known_name(part)) return part;
  }
  return {};
}

bool is_template(const FileSystem& files, const std::string& path) {
  if (files.type(path) != FileType::regular) return false;
  const std::string name = file_name_of(path);
  if (printed_name(path) != name) return true;
  const std::string known = known_name_in(name);
  const bool is_renamed = !known.empty() && name.starts_with(known + ".");
  if (!is_renamed && !is_kept_for_templates(files, folder_of(path))) return false;
  return is_other_yaml(path) ? is_manifest(files, path) : has_tags(files, path);
}

std::vector<std::string> templates_in(const FileSystem& files, const std::string& folder,
                                      const std::vector<std::string>& names) {
  std::vector<std::string> found;
  if (std::string first = first_template_in(files, folder, names); !first.empty())
    found.push_back(std::move(first));
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    const std::string known = known_name_in(name);
    const bool is_variant = !known.empty() && name.starts_with(known) && printed_name(name) != known &&
                            !is_backup_name(name) && !name.ends_with('~') && !name.ends_with(".orig");
    if ((is_variant || is_other_yaml(name)) && is_template(files, path) &&
        (is_variant || is_manifest(files, path)))
      found.push_back(path);
  }
  return found;
}

std::optional<std::vector<std::string>> template_targets(const FileSystem& files, const std::string& path,
                                                         bool skip_others) {
  using Paths = std::vector<std::string>;
  const std::string name = printed_name(path);
  const std::string folder = folder_of(path);
  const bool is_one = is_template(files, path);
  if (templates::is_known_name(name)) {
    const bool has_slurm_conf = files.type(join_path(folder, "slurm.conf")) != FileType::missing;
    if (!is_one && has_slurm_conf && !is_template(files, join_path(folder, "slurm.conf")))
      return std::nullopt;
    std::string first = first_template_in(files, folder, files.list(folder));
    if (first.empty()) return std::nullopt;
    // Other programs have an oci.conf or a helpers.conf too.
    if (skip_others && !has_slurm_conf && !is_slurm_file_name(printed_name(first))) return Paths{};
    // A second template of the same file is not found from the first.
    return Paths{is_one && printed_name(first) == name ? path : first};
  }
  if (is_other_yaml(path)) {
    if (is_one && is_manifest(files, path)) return Paths{path};
    // A chart has many other manifests, with or without tags, and none is a spec.
    if (skip_others && is_kept_for_templates(files, folder) &&
        (!name.starts_with("cluster.") || has_tags(files, path)))
      return Paths{};
  } else if (std::string including = template_including(files, path); !including.empty()) {
    return Paths{std::move(including)};
  }
  if (!is_one) return std::nullopt;
  const bool is_slurms =
      !known_name_in(name).empty() || !first_template_in(files, folder, files.list(folder)).empty();
  return skip_others && !is_slurms ? Paths{} : Paths{path};
}

}  // namespace confc::workspace
