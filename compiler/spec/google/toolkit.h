#pragma once

#include <initializer_list>
#include <string_view>

#include "compiler/spec/google/blueprint.h"
#include "compiler/spec/google/deployment.h"
#include "compiler/spec/google/value_reader.h"

// The Toolkit's modules for Slurm, with the defaults that they have.
namespace confc::spec::google {

// The deployment is of no use once there are mistakes.
Deployment read_toolkit(Blueprint& blueprint, Place top, Mistakes& mistakes);

// One module's settings, for the functions below.
struct ModuleSettings {
  Blueprint& blueprint;
  const BlueprintModule& module;
  Mistakes& mistakes;
  ValueReader read{mistakes};

  BlueprintValue operator[](std::string_view name) const { return blueprint.setting(module, name); }
  Place place() const { return {module.node->line, module.node->column}; }
  // A setting such as `name`, whose default is the module's id.
  Word or_id(std::string_view name);
  // A setting that is a slip away from one of these would leave that one at its default.
  void check_spelling(std::initializer_list<std::string_view> names) const;
};

bool is_node_set_module(const BlueprintModule& module);
DeployedNodeSet read_node_set(ModuleSettings from);
// All but its nodes and partitions.
Deployment read_controller(ModuleSettings from);

}  // namespace confc::spec::google
