#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/google/expression.h"
#include "compiler/spec/read/mistakes.h"

namespace confc::spec::google {

struct BlueprintModule {
  std::string id;
  std::string kind;  // the last part of its source, such as schedmd-slurm-gcp-v6-nodeset
  const Yaml* node = nullptr;
};

// The variables and modules of a Cluster Toolkit blueprint. A value is worked out only when it is asked for.
class Blueprint : public ExpressionScope {
 public:
  // `given` is a map of variables that outrank the blueprint's.
  Blueprint(const FileSystem& files, std::string folder, const Yaml& document, std::size_t text_size,
            const Yaml& given, Mistakes& mistakes);

  const std::vector<BlueprintModule>& modules() const { return modules_; }
  // The module's own setting, else the variable of that name, else null.
  BlueprintValue setting(const BlueprintModule& module, std::string_view name);
  // The modules whose outputs fill a list such as `nodeset`: those that the setting names, else those in
  // `use`.
  std::vector<const BlueprintModule*> inputs(const BlueprintModule& module, std::string_view name);

  BlueprintValue variable(const std::string& name) override;
  BlueprintValue file(const std::string& path) override;
  std::string path_of(const std::string& name) const { return join_path(folder_, name); }

 private:
  void add_module(const Yaml& node);
  const BlueprintModule* module_named(const std::string& id, Place place);
  BlueprintValue evaluate(const Yaml& node);

  const FileSystem& files_;
  std::string folder_;
  Mistakes& mistakes_;
  std::map<std::string, const Yaml*, std::less<>> declared_;
  std::map<std::string, BlueprintValue, std::less<>> values_;
  std::vector<BlueprintModule> modules_;
  std::map<std::string, std::size_t> module_places_;
};

// The variables that a blueprint declares or uses.
std::set<std::string> blueprint_variables(const Yaml& document);

// An unknown that says how to give the variable. `state` is "blank" or "not set".
BlueprintValue unset_variable(const std::string& name, std::string_view state, Place place);

// A value that holds no expression, standing at the place of `node` unless another is given.
BlueprintValue literal_value(const Yaml& node, std::optional<Place> place = {});

}  // namespace confc::spec::google
