#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/extra_files.h"
#include "compiler/spec/fleet.h"

namespace confc::spec {

inline constexpr std::array<std::string_view, 7> generated_names{
    "slurm.conf",  "gres.conf",    "topology.conf",   "topology.yaml",
    "cgroup.conf", "accounts.cfg", "reservations.cfg"};

struct CompileOptions {
  std::optional<Release> release;             // outranks the spec's own
  Release fallback_release = newest_release;  // for a spec that names none
  Fleet fleet;                                // the spec's `fleet` is laid over this
  std::string config_dir;                     // outranks the fleet's
  Yaml variables;                             // a map that outranks those of a blueprint
  std::string project_folder;                 // of .confc.yaml; empty when there is none
};

struct Compiled {
  // Where the spec breaks its format or contradicts itself. With any of these, there are no files.
  std::vector<Diagnostic> mistakes;
  std::map<std::string, std::string> files;  // by name: slurm.conf, and the others that the spec needs
  Release release = newest_release;
  bool release_named = false;  // false when the fallback was used
  Fleet fleet;
  std::vector<ExtraFile> extra_files;  // relative to the spec's folder
  std::string output;                  // the folder that the files are kept in
  Origin origin;           // knows a generated file by its bare name, and returns any other place as it is
  std::string files_from;  // where to look for a file that is not beside the spec; may be empty
  // These two are for `import`, of Google's formats.
  std::vector<std::string> notes;
  std::map<std::string, std::string> machine_types;  // by the first node of each set
};

// True for a name that ends in .yaml or .yml, other than Slurm's own, such as topology.yaml.
bool is_spec_path(std::string_view path);

// The same, or a .json file that describes a cluster of Cluster Director.
bool is_spec(const FileSystem& files, const std::string& path);

// Takes Google's formats too. Fails only when the file cannot be read as text. What Slurm would object to is
// left for lint.
Result<Compiled> compile(const FileSystem& files, const std::string& path,
                         const CompileOptions& options = {});

// True for the text of a file that `compile` wrote.
bool is_generated(std::string_view bytes);

}  // namespace confc::spec
