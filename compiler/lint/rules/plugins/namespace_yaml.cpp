#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"
#include "compiler/lint/support/yaml_file.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array private_folder_fields{YamlField{.name = "path", .required = true},
                                           YamlField{"base_path"}, YamlField{"options"},
                                           YamlField{"tmpfs", YamlField::Kind::boolean}};
constexpr std::array namespace_option_fields{
    YamlField{"auto_base_path", YamlField::Kind::boolean},
    YamlField{"base_path"},
    YamlField{"clone_ns_epilog"},
    YamlField{"clone_ns_epilog_wait", YamlField::Kind::number},
    YamlField{"clone_ns_flags", YamlField::Kind::words},
    YamlField{"clone_ns_script"},
    YamlField{"clone_ns_script_wait", YamlField::Kind::number},
    YamlField{"dirs"},
    YamlField{"dir_confs", YamlField::Kind::maps, private_folder_fields, false, Release::v26_05},
    YamlField{"disable_bpf_token", YamlField::Kind::boolean},
    YamlField{"init_script"},
    YamlField{"shared", YamlField::Kind::boolean},
    YamlField{"user_ns_script"}};
constexpr std::array namespace_node_fields{
    YamlField{"nodes", YamlField::Kind::hosts, {}, true},
    YamlField{"options", YamlField::Kind::map, namespace_option_fields, true}};
constexpr std::array namespace_fields{YamlField{"defaults", YamlField::Kind::map, namespace_option_fields},
                                      YamlField{"node_confs", YamlField::Kind::maps, namespace_node_fields}};

std::vector<std::string> private_folders(const Yaml& own, const Yaml& defaults, Release release) {
  std::vector<std::string> folders;
  for (const Yaml* options : {&own, &defaults}) {
    if (release < Release::v26_05 || !folders.empty()) break;
    for (const Yaml& folder : yaml_items(*options, "dir_confs"))
      folders.push_back(yaml_words(folder, "path"));
  }
  for (const std::string& list :
       {yaml_words(own, "dirs"), yaml_words(defaults, "dirs"), std::string("/tmp,/dev/shm")}) {
    if (!folders.empty()) break;
    for (const std::string_view folder : split(list)) folders.emplace_back(folder);
  }
  return folders;
}

void check_namespace_folders(const Context& context, const Yaml& own, const Yaml& defaults, YamlFile& file) {
  const Yaml* base = own.find("base_path");
  const Yaml* listed = own.find("dir_confs") != nullptr ? own.find("dir_confs") : own.find("dirs");
  if (base == nullptr && listed == nullptr) return;
  const Yaml& place = base != nullptr ? *base : *listed;
  const std::string path = yaml_words(base != nullptr ? own : defaults, "base_path");
  if (path.empty() || istarts_with(path, "none")) return;
  if (!path.starts_with('/'))
    return file.warning(place, "`base_path` is not an absolute path, so no job can start",
                        "Begin it with `/`.");
  std::set<std::string> seen;
  const bool is_new = context.release >= Release::v26_05;
  for (const std::string& folder : private_folders(own, defaults, context.release)) {
    if (is_new ? (folder + "/").starts_with(path + "/") : folder.starts_with(path)) {
      return file.error(place,
                        fmt::format("`base_path` overlaps `{}`, of which each job gets its own", folder),
                        "Choose a folder apart from those, which are /tmp and /dev/shm by default.");
    }
    if (!seen.insert(folder).second && is_new && listed != nullptr)
      return file.error(*listed, fmt::format("`{}` is listed twice", folder), "List each folder once.");
  }
}

void check_namespace_options(const Context& context, const Yaml& own, const Yaml& defaults, YamlFile& file) {
  check_namespace_folders(context, own, defaults, file);
  if (own.find("dirs") != nullptr && own.find("dir_confs") != nullptr && context.release >= Release::v26_05)
    file.warning(*own.find("dirs"), "`dirs` is ignored, because `dir_confs` is set", "Keep one of the two.");
  const std::vector<std::string_view> known{"CLONE_NEWNS", "CLONE_NEWPID", "CLONE_NEWUSER"};
  const std::string flags = yaml_words(own, "clone_ns_flags");
  for (const std::string_view flag : split(flags)) {
    if (std::ranges::any_of(known, [&](std::string_view name) { return icontains(flag, name); })) continue;
    file.warning(*own.find("clone_ns_flags"), fmt::format("Slurm ignores the flag `{}`", flag.substr(0, 80)),
                 "Use CLONE_NEWNS, CLONE_NEWPID or CLONE_NEWUSER.");
  }
}

void check_namespace_yaml(const Context& context, Report& report) {
  const Config& config = context.config;
  const TopLevel cgroup(config, config.cgroup);
  if (use_of(config, *find_plugin_file("namespace.yaml")) == PluginUse::loaded &&
      (cgroup.value("CgroupPlugin") == "cgroup/v1" || cgroup.value("CgroupPlugin") == "disabled")) {
    report.warning(cgroup.where("CgroupPlugin"), "namespace/linux works only with cgroup/v2",
                   "Write `cgroup/v2`, or use namespace/tmpfs.");
  }
  const auto id = plugin_file_id(config, "namespace.yaml");
  if (!id) return;
  YamlFile file(context, *id, report);
  const auto root = file.read({"namespace.yaml", YamlField::Kind::map, namespace_fields});
  if (!root) return;
  const Yaml none;
  const Yaml& defaults = root->find("defaults") != nullptr ? *root->find("defaults") : none;
  check_namespace_options(context, defaults, none, file);
  NodeLookup lookup(context);
  for (const Yaml& entry : yaml_items(*root, "node_confs")) {
    check_namespace_options(context, *entry.find("options"), defaults, file);
    if (const auto nodes = lookup.find(yaml_words(entry, "nodes")); nodes && nodes->defined.empty())
      file.warning(*entry.find("nodes"), "this applies to no node of slurm.conf",
                   "Correct the names, or delete it.");
  }
}

}  // namespace

extern const Rule namespace_yaml_rule{
    .name = "namespace-yaml",
    .summary = "namespace.yaml does not have the shape that Slurm reads, or cannot work.",
    .explanation =
        "It holds `defaults`, and under `node_confs` a list of `nodes` with their `options`. Slurm passes "
        "over a key that it does not know. `base_path` must lie apart from the folders that jobs get in "
        "private, and the plugin needs cgroup/v2.",
    .bad =
        "NamespaceType=namespace/linux\nPrologFlags=Contain\n"
        "--- namespace.yaml\ndefaults:\n  basepath: /local/jobs\n",
    .good =
        "NamespaceType=namespace/linux\nPrologFlags=Contain\n"
        "--- namespace.yaml\ndefaults:\n  base_path: /local/jobs\n",
    .check = check_namespace_yaml,
};

}  // namespace confc::lint
