#include "compiler/spec/google/toolkit.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec::google {
namespace {

bool is_module(const BlueprintModule& module, std::string_view role) {
  return module.kind == fmt::format("schedmd-slurm-gcp-v6-{}", role);
}

const BlueprintModule* find_controller(const Blueprint& blueprint, Place top, Mistakes& mistakes) {
  const BlueprintModule* found = nullptr;
  for (const BlueprintModule& module : blueprint.modules()) {
    if (module.kind.starts_with("schedmd-slurm-gcp-v5-") ||
        module.kind.starts_with("SchedMD-slurm-on-gcp-")) {
      mistakes.add(place_of(*module.node),
                   fmt::format("{} is retired, and confc does not read it", printable(module.kind)),
                   "Move to the schedmd-slurm-gcp-v6 modules, or get the cluster's files with `confc pull`.");
      return nullptr;
    }
    if (!is_module(module, "controller")) continue;
    if (found != nullptr) {
      mistakes.add_clash(place_of(*module.node), "this is a second controller, and so a second cluster",
                         "Give each cluster a blueprint of its own.", place_of(*found->node), "The first");
      return nullptr;
    }
    found = &module;
  }
  if (found == nullptr)
    mistakes.add(top, "this blueprint makes no Slurm cluster",
                 "It has no schedmd-slurm-gcp-v6-controller module.");
  return found;
}

// Follows `use` from the controller to the partitions, and from those to the node sets.
class ToolkitCluster {
 public:
  ToolkitCluster(Blueprint& blueprint, const BlueprintModule& controller, Mistakes& mistakes)
      : blueprint_(blueprint),
        controller_(controller),
        mistakes_(mistakes),
        deployment_(read_controller(settings_of(controller))) {}

  Deployment read() {
    for (const BlueprintModule* module : blueprint_.inputs(controller_, "partitions")) {
      if (is_module(*module, "partition") && reached_.insert(module).second)
        add_partition(settings_of(*module));
    }
    add_node_sets(controller_);
    for (const BlueprintModule* module : blueprint_.inputs(controller_, "login_nodes")) {
      if (is_module(*module, "login")) add_login(settings_of(*module));
    }
    // These two use the controller, where the others are used by it.
    for (const BlueprintModule& module : blueprint_.modules()) {
      if (module.kind == "gke-nodeset") add_node_set(module);
      if (module.kind == "gke-partition") add_kubernetes_partition(settings_of(module));
    }
    if (mistakes_.size() == 0) check_all_are_used();
    return std::move(deployment_);
  }

 private:
  ModuleSettings settings_of(const BlueprintModule& module) { return {blueprint_, module, mistakes_}; }

  std::string add_node_set(const BlueprintModule& module) {
    const auto [name, is_new] = set_names_.try_emplace(&module);
    if (!is_new) return name->second;
    const DeployedNodeSet set = read_node_set(settings_of(module));
    const auto [first, is_first] = deployment_.node_sets.try_emplace(set.name.text, set);
    if (!is_first) {
      mistakes_.add_clash(set.name.place,
                          fmt::format("a second node set is named {}", printable(set.name.text)),
                          "The Toolkit keeps 14 letters and digits of a name. Set `name` on one of them.",
                          first->second.name.place, "The first");
    }
    return name->second = set.name.text;
  }

  std::vector<std::string> add_node_sets(const BlueprintModule& user) {
    std::set<std::string> names;
    for (const auto& [input, role] : {std::pair{"nodeset", "nodeset"},
                                      {"nodeset_dyn", "nodeset-dynamic"},
                                      {"nodeset_tpu", "nodeset-tpu"}}) {
      for (const BlueprintModule* module : blueprint_.inputs(user, input)) {
        if (is_module(*module, role)) names.insert(add_node_set(*module));
      }
    }
    return {names.begin(), names.end()};
  }

  void add(DeployedPartition partition) {
    const Word name = partition.name;
    const auto [first, is_first] = deployment_.partitions.try_emplace(name.text);
    if (is_first) {
      first->second = std::move(partition);
      return;
    }
    mistakes_.add_clash(name.place, fmt::format("a second partition is named {}", printable(name.text)),
                        "Rename one of them.", first->second.name.place, "The first");
  }

  void add_partition(ModuleSettings from) {
    from.check_spelling({"exclusive", "is_default", "partition_conf", "partition_name", "resume_timeout",
                         "suspend_time", "suspend_timeout"});
    DeployedPartition partition{.name = from.read.name(from["partition_name"]),
                                .node_sets = add_node_sets(from.module),
                                .exclusive = from.read.flag(from["exclusive"], true)};
    if (partition.node_sets.empty() && mistakes_.size() == 0)
      mistakes_.add(from.place(), "this partition has no node set", "Name one under `use`.");
    Pairs& settings = partition.settings;
    if (const BlueprintValue flag = from["is_default"]; from.read.flag(flag, false))
      settings.push_back({"Default", "YES", flag.place});
    for (const auto& [name, key] : {std::pair{"suspend_time", "SuspendTime"},
                                    {"suspend_timeout", "SuspendTimeout"},
                                    {"resume_timeout", "ResumeTimeout"}}) {
      SpecPair pair = from.read.pair(key, from[name]);
      if (pair.key == "SuspendTime" && pair.value.starts_with('-')) pair.value = "INFINITE";
      if (!pair.value.empty()) settings.push_back(std::move(pair));
    }
    lay_over(settings, Scope::partition, from.read.pairs(from["partition_conf"], Scope::partition));
    add(std::move(partition));
  }

  void add_kubernetes_partition(ModuleSettings from) {
    const BlueprintValue name = from["partition_name"];
    DeployedPartition partition{
        .name = name.kind == BlueprintValue::Kind::null ? Word{"gke", name.place} : from.read.name(name),
        .exclusive = true,
        .settings = {{"PowerDownOnIdle", "NO", from.place()}, {"SuspendTime", "INFINITE", from.place()}}};
    const auto used = blueprint_.inputs(from.module, "nodeset_name");
    const auto set = std::ranges::find(used, "gke-nodeset", &BlueprintModule::kind);
    if (set == used.end())
      return mistakes_.add(from.place(), "this partition has no node set", "Name one under `use`.");
    partition.node_sets = {add_node_set(**set)};
    add(std::move(partition));
  }

  void add_login(ModuleSettings from) {
    std::string group = to_lower(from.or_id("name_prefix").text);
    std::ranges::replace(group, '_', '-');
    std::erase_if(group, [](char c) { return c != '-' && !is_digit(c) && (c < 'a' || c > 'z'); });
    deployment_.add_login_nodes(group, from.read.count(from["num_instances"], 1));
  }

  void check_all_are_used() {
    for (const BlueprintModule& module : blueprint_.modules()) {
      const bool is_partition = is_module(module, "partition");
      if (is_partition ? reached_.contains(&module)
                       : !is_node_set_module(module) || set_names_.contains(&module))
        continue;
      mistakes_.add(
          place_of(*module.node), fmt::format("the cluster does not use {}", printable(module.id)),
          fmt::format("Name it under `use` of {}.", is_partition ? "the controller" : "a partition"));
    }
  }

  Blueprint& blueprint_;
  const BlueprintModule& controller_;
  Mistakes& mistakes_;
  Deployment deployment_;
  std::set<const BlueprintModule*> reached_;
  std::map<const BlueprintModule*, std::string> set_names_;
};

}  // namespace

Word ModuleSettings::or_id(std::string_view name) {
  const BlueprintValue value = (*this)[name];
  return {read.text(value, module.id), value.place};
}

void ModuleSettings::check_spelling(std::initializer_list<std::string_view> names) const {
  const Yaml* settings = module.node->find("settings");
  if (settings == nullptr || settings->kind == Yaml::Kind::null) return;
  if (settings->kind != Yaml::Kind::map)
    return mistakes.add(place_of(*settings), "settings must be a map of `key: value`");
  for (const Yaml& item : settings->items) {
    const std::string_view meant = nearest(item.key, names);
    if (meant.empty() || std::ranges::count(names, item.key) != 0) continue;
    mistakes.add(place_of(item), fmt::format("unknown setting `{}`", printable(item.key)),
                 fmt::format("Did you mean `{}`?", meant));
  }
}

Deployment read_toolkit(Blueprint& blueprint, Place top, Mistakes& mistakes) {
  const BlueprintModule* controller = find_controller(blueprint, top, mistakes);
  return controller == nullptr ? Deployment{} : ToolkitCluster(blueprint, *controller, mistakes).read();
}

}  // namespace confc::spec::google
