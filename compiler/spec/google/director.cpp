#include "compiler/spec/google/director.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/google/blueprint.h"
#include "compiler/spec/google/shapes.h"
#include "compiler/spec/google/value_reader.h"

namespace confc::spec::google {
namespace {

constexpr auto instance_kinds =
    std::to_array<std::string_view>({"newOnDemandInstances", "newSpotInstances", "newReservedInstances",
                                     "newFlexStartInstances", "newDwsFlexInstances"});

// Google's APIs take node_sets as well as nodeSets.
BlueprintValue field_of(const BlueprintValue& map, std::string_view name) {
  std::string snake;
  for (const char c : name) snake += c >= 'A' && c <= 'Z' ? "_" + to_lower({&c, 1}) : std::string(1, c);
  return map.at(map.find(snake) != nullptr ? snake : name);
}

class DirectorCluster {
 public:
  DirectorCluster(const Yaml& description, const Yaml& given, Mistakes& mistakes)
      : cluster_(literal_value(description)), given_(given), mistakes_(mistakes), read_(mistakes) {}

  Deployment read() {
    const BlueprintValue slurm = read_.map(field_of(cluster_.at("orchestrator"), "slurm"));
    if (slurm.kind == BlueprintValue::Kind::null) {
      mistakes_.add(slurm.place, "this cluster does not run Slurm", "Its orchestrator has no `slurm`.");
      return {};
    }
    deployment_.place = slurm.place;
    deployment_.name =
        read_.name(last_part(variable("name", cluster_.at("name"), "the cluster has no name")));
    for (BlueprintValue& resource : read_.map(field_of(cluster_, "computeResources")).items)
      resources_[resource.key] = std::move(resource);
    for (const BlueprintValue& set : read_.list(field_of(slurm, "nodeSets"))) add_node_set(read_.map(set));
    for (const BlueprintValue& partition : read_.list(slurm.at("partitions")))
      add_partition(read_.map(partition));
    choose_default(field_of(slurm, "defaultPartition"));
    add_scripts("prolog.d", "Prolog", field_of(slurm, "prologBashScripts"));
    add_scripts("epilog.d", "Epilog", field_of(slurm, "epilogBashScripts"));
    deployment_.add_login_nodes("login",
                                read_.count(read_.map(field_of(slurm, "loginNodes")).at("count"), 0));
    deployment_.notes.emplace_back(
        "Google does not publish the files that Cluster Director writes, so these settings are the Cluster "
        "Toolkit's; `confc pull` gets the real ones");
    return std::move(deployment_);
  }

 private:
  // Of a name such as projects/P/locations/L/clusters/NAME.
  static BlueprintValue last_part(BlueprintValue value) {
    value.text = value.text.substr(value.text.rfind('/') + 1);
    return value;
  }

  BlueprintValue variable(const std::string& name, BlueprintValue own, std::string lack) const {
    if (const Yaml* value = given_.find(name)) return literal_value(*value, own.place);
    if (own.kind != BlueprintValue::Kind::null) return own;
    return unknown_value({.cause = std::move(lack),
                          .line = own.place.line,
                          .column = own.place.column,
                          .remedy = fmt::format("Give it with --set {}=VALUE.", printable(name))});
  }

  template <typename Map>
  void report_unknown(const Word& name, std::string_view what, const Map& known) {
    // A suggestion compares the name with every other.
    constexpr std::size_t most_suggestions = 20;
    std::vector<std::string_view> names;
    if (mistakes_.size() < most_suggestions) {
      for (const auto& entry : known) names.push_back(entry.first);
    }
    mistakes_.add(name.place, fmt::format("no {} has the id `{}`", what, printable(name.text)),
                  suggestion(name.text, names));
  }

  void read_resource(const BlueprintValue& resource, DeployedNodeSet& set) {
    const BlueprintValue config = read_.map(resource.at("config"));
    const auto kind = std::ranges::find_if(instance_kinds, [&](std::string_view name) {
      return field_of(config, name).kind == BlueprintValue::Kind::map;
    });
    if (kind == instance_kinds.end()) {
      return mistakes_.add(
          config.place, fmt::format("{} does not say how its machines are obtained", printable(resource.key)),
          "Its config needs one of newOnDemandInstances, newSpotInstances, newReservedInstances "
          "and newFlexStartInstances.");
    }
    set.flex_start = kind->find("Flex") != std::string_view::npos;
    // A reservation's machine type is known only to Google.
    const BlueprintValue type =
        last_part(variable(resource.key + ".machineType", field_of(field_of(config, *kind), "machineType"),
                           fmt::format("{} does not name its machine type", printable(resource.key))));
    set.machine_type = {read_.text(type), type.place};
    set.in_nvlink_blocks = set.machine_type.text.starts_with("a4x-");
    if (type.is_unknown()) return;
    if (const auto shape = listed_shape(set.machine_type); mistakes_.pass(shape)) set.shape = *shape;
  }

  void add_node_set(const BlueprintValue& map) {
    DeployedNodeSet set{.name = read_.name(map.at("id")),
                        .static_count = read_.count(field_of(map, "staticNodeCount"), 0),
                        .dynamic_count = read_.count(field_of(map, "maxDynamicNodeCount"), 0)};
    const Word id = read_.name(field_of(map, "computeId"));
    if (const auto resource = resources_.find(id.text); resource != resources_.end()) {
      read_resource(resource->second, set);
    } else if (!id.text.empty()) {
      report_unknown(id, "compute resource", resources_);
    }
    if (deployment_.node_sets.contains(set.name.text) || empty_sets_.contains(set.name.text)) {
      mistakes_.add(set.name.place,
                    fmt::format("a second node set has the id `{}`", printable(set.name.text)));
    } else if (set.static_count + set.dynamic_count == 0) {
      empty_sets_.insert(set.name.text);
    } else {
      deployment_.node_sets[set.name.text] = set;
    }
  }

  void add_partition(const BlueprintValue& map) {
    DeployedPartition partition{.name = read_.name(map.at("id"))};
    for (const BlueprintValue& item : read_.list(field_of(map, "nodeSetIds"))) {
      const Word id = read_.name(item);
      if (deployment_.node_sets.contains(id.text)) {
        partition.node_sets.push_back(id.text);
      } else if (!empty_sets_.contains(id.text)) {
        report_unknown(id, "node set", deployment_.node_sets);
      }
    }
    if (!deployment_.partitions.try_emplace(partition.name.text, partition).second)
      mistakes_.add(partition.name.place,
                    fmt::format("a second partition has the id `{}`", printable(partition.name.text)));
  }

  // A lone partition is the default.
  void choose_default(const BlueprintValue& value) {
    auto& partitions = deployment_.partitions;
    Word id{read_.text(value), value.place};
    if (id.text.empty() && partitions.size() == 1) id = partitions.begin()->second.name;
    if (const auto chosen = partitions.find(id.text); chosen != partitions.end()) {
      chosen->second.settings.push_back({"Default", "YES", id.place});
    } else if (!id.text.empty()) {
      report_unknown(id, "partition", partitions);
    }
  }

  void add_scripts(std::string_view folder, const std::string& key, const BlueprintValue& scripts) {
    std::size_t number = 0;
    for (const BlueprintValue& script : read_.list(scripts))
      deployment_.add_script(folder, fmt::format("{:02}.sh", ++number), read_.text(script), script.place);
    if (number != 0)
      deployment_.settings.push_back({key, fmt::format("{}/{}/*", scripts_folder, folder), scripts.place});
  }

  BlueprintValue cluster_;
  const Yaml& given_;
  Mistakes& mistakes_;
  ValueReader read_;
  std::map<std::string, BlueprintValue> resources_;
  std::set<std::string> empty_sets_;  // scaled down to no node, so Slurm is not told of them
  Deployment deployment_;
};

}  // namespace

const Yaml* find_description(const Yaml& document) {
  const bool is_lone_item = document.kind == Yaml::Kind::list && document.items.size() == 1;
  for (const Yaml* map :
       {&document, document.find("cluster"), is_lone_item ? document.items.data() : nullptr}) {
    if (map != nullptr && map->find("orchestrator") != nullptr && map->find("version") == nullptr) return map;
  }
  return nullptr;
}

std::set<std::string> description_variables(const Yaml& description) {
  std::set<std::string> names{"name"};
  for (const BlueprintValue& resource : field_of(literal_value(description), "computeResources").items)
    names.insert(resource.key + ".machineType");
  return names;
}

Deployment read_director(const Yaml& description, const Yaml& given, Mistakes& mistakes) {
  return DirectorCluster(description, given, mistakes).read();
}

}  // namespace confc::spec::google
