#pragma once

#include <map>
#include <string>

#include "compiler/source/yaml.h"
#include "compiler/spec/compile.h"

namespace confc::test {

struct GoogleCase {
  std::string document;
  std::string variables = "{}";
  Release release = Release::v25_11;
  std::map<std::string, std::string> beside;

  spec::Compiled compiled() const {
    auto files = beside;
    files["site.yaml"] = document;
    return spec::compile(MemoryFileSystem(files), "site.yaml",
                         {.release = release, .variables = parse_yaml(variables, "").value()})
        .value();
  }

  // The mistakes instead, if there are any, so that a failing test shows them.
  std::string file(const std::string& name = "slurm.conf") const {
    spec::Compiled all = compiled();
    return all.mistakes.empty() ? all.files[name] : to_string(error_of(all.mistakes));
  }
};

// A blueprint with one node set, one partition and a controller. Each argument is the inside of a YAML map,
// and stands on line 1, 5, 9 or 13.
inline std::string blueprint_of(const std::string& variables, const std::string& node_set = "",
                                const std::string& partition = "", const std::string& controller = "") {
  const auto module = [](const std::string& id, const std::string& role, const std::string& use,
                         const std::string& settings) {
    return "  - settings: {" + settings + "}\n    id: " + id +
           "\n    source: community/modules/x/schedmd-slurm-gcp-v6-" + role + "\n    use: [" + use + "]\n";
  };
  return "vars: {" + variables + "}\ndeployment_groups:\n- group: all\n  modules:\n" +
         module("My_set", "nodeset", "", node_set) +
         module("part", "partition", "My_set", "partition_name: p, " + partition) +
         module("head", "controller", "part", controller);
}

}  // namespace confc::test
