#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/spec/spec.h"

// What Slurm's files depend on in a blueprint or in a cluster of Cluster Director.
namespace confc::spec::google {

inline constexpr std::string_view scripts_folder = "/slurm/custom_scripts";

// One node, as Slurm is told of it. Memory is in MiB.
struct MachineShape {
  std::uint64_t cpus = 1;
  std::uint64_t sockets = 1;
  std::uint64_t threads_per_core = 1;
  std::uint64_t memory = 0;
  std::uint64_t gpus = 0;
  std::string gpu_type;  // as Compute Engine names it: nvidia-h100-80gb
};

struct DeployedNodeSet {
  // A set that is `registered` has no NodeName line: its nodes join by themselves, with a feature.
  enum class Kind { machines, kubernetes, tpu, registered };

  Kind kind = Kind::machines;
  Word name;
  Word machine_type;
  MachineShape shape;
  Pairs settings;  // laid over the shape
  std::uint64_t static_count = 0;
  std::uint64_t dynamic_count = 0;
  bool flex_start = false;
  bool in_nvlink_blocks = false;
  std::uint64_t nodes_per_tpu = 1;
  std::string feature;

  bool has_machines() const { return kind == Kind::machines || kind == Kind::kubernetes; }
};

struct DeployedPartition {
  Word name;
  std::vector<std::string> node_sets;
  bool exclusive = false;  // a job gets nodes of its own, which are deleted after it
  Pairs settings;          // an empty value takes a key away
};

// A site's own template of slurm.conf or cgroup.conf.
struct SiteTemplate {
  std::string path;  // empty when it stands in the blueprint
  Word body;
};

struct Deployment {
  // The templates of slurm.conf that come with the Toolkit.
  enum class Base { usual, high_throughput, long_prolog };

  Word name;
  Place place;  // of the controller, for all that has no place of its own
  std::optional<Release> release;
  std::vector<std::string> controller_addresses;  // two when there is a backup, else none
  bool slurm_auth = false;
  bool with_lists = true;  // false where the site's template sets GresTypes and other lists itself
  Base base = Base::usual;
  std::optional<SiteTemplate> slurm_template;
  std::optional<SiteTemplate> cgroup_template;
  Pairs settings;  // laid over those that are generated; an empty value takes a key away
  std::map<std::string, DeployedNodeSet> node_sets;
  std::map<std::string, DeployedPartition> partitions;
  std::vector<ExtraFile> scripts;
  std::vector<std::string> login_nodes;  // host lists
  std::vector<std::string> notes;

  // CLUSTER-SET-[0-9]
  std::string host_list(const DeployedNodeSet& set, std::uint64_t first, std::uint64_t count) const;
  std::string host_list(const DeployedNodeSet& set) const;
  std::string controller(std::size_t index) const;
  void add_login_nodes(const std::string& group, std::uint64_t count);
  void add_script(std::string_view folder, const std::string& file, std::string text, Place where);
  bool has_nodes_of(DeployedNodeSet::Kind kind) const;
  bool has_nodes_of(DeployedNodeSet::Kind kind, const DeployedPartition& partition) const;
  bool has_machines() const;
  bool uses_blocks(const DeployedPartition& partition) const;
};

}  // namespace confc::spec::google
