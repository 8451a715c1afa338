#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"

// Generic resources: what slurm.conf declares for each node, and what gres.conf makes of it.
namespace confc {

// One item of a node's Gres=, such as `gpu:a100:4` or `bandwidth:lustre:no_consume:4G`.
struct GresItem {
  std::string name;
  std::string type;  // empty when there is none
  std::uint64_t count = 1;
  bool no_consume = false;

  bool operator==(const GresItem&) const = default;
};

// Digits with an optional suffix: K, M, G, T or P (or KiB) in powers of 1024, KB in powers of 1000.
std::optional<std::uint64_t> parse_gres_count(std::string_view text);

// The items in order, with repeats. It fails on a count that Slurm cannot read.
Result<std::vector<GresItem>> parse_gres(std::string_view text);

// A line of gres.conf. What cannot be read is left empty, and lint reports it.
struct GresLine {
  const Record* record = nullptr;
  std::string name;  // empty when the line only sets AutoDetect for some nodes
  std::string type;
  std::uint64_t count = 1;           // Count=, else the number of files, else 1
  std::vector<std::string> files;    // one for each device; MultipleFiles= is one device
  std::vector<std::uint32_t> cores;  // ascending; empty for every core
  std::vector<int> links;
  std::vector<std::string> flags;  // in lower case
  std::string auto_detect;         // as auto_detector names it; empty when the line has none

  const Setting* find(std::string_view key) const;  // the key that begins the line included
  const Setting* file_setting() const;
  const Setting* cores_setting() const;
  bool has_flag(std::string_view flag) const;
};

// A device file, or a plain count where there are no files.
struct GresDevice {
  std::string type;
  std::uint64_t count = 1;  // above 1 only for a plain count, or for the shares of one GPU
  std::string file;         // empty for a plain count and for a device that AutoDetect will find
  // The place among the node's devices of this name, which scontrol prints as IDX. For MPS and shards it
  // is that of the GPU that they share. Empty for a plain count.
  std::optional<std::uint32_t> index;
  std::vector<std::uint32_t> cores;   // ascending; empty for every core
  std::vector<int> links;             // to each device of this name, by index; empty when not given
  std::optional<std::uint32_t> line;  // an index into ClusterGres::lines; empty when no line describes it
};

// The part of a declared count that one line of gres.conf describes.
struct GresMatch {
  std::string type;  // as slurm.conf declares it
  std::uint64_t count = 0;
  std::optional<std::uint32_t> line;  // empty for what is left when the lines run out
};

// All that a node has under one name.
struct GresResource {
  std::string name;
  std::uint64_t count = 0;  // as slurm.conf declares it, over all types
  bool no_consume = false;
  std::vector<GresDevice> devices;  // in slurmd's order; GPUs that no line describes are taken on trust
  std::vector<GresMatch> matches;
};

// The generic resources of nodes that share a NodeName line and the same lines of gres.conf.
struct NodeGres {
  std::uint32_t group = 0;              // an index into Cluster::groups
  std::vector<NodeId> nodes;            // ascending
  std::vector<GresItem> declared;       // the items of Gres= that Slurm reads
  std::vector<std::uint32_t> lines;     // those that apply, as indices into ClusterGres::lines
  std::string auto_detect;              // in lower case; empty when it is unset or off
  std::vector<GresResource> resources;  // the declared names that GresTypes lists, in its order

  const GresResource* find(std::string_view name) const;
};

struct ClusterGres {
  std::vector<std::string> types;      // GresTypes, each once; MPS and shards come last, as in Slurm
  std::vector<GresLine> lines;         // in the file's order
  std::vector<NodeGres> kinds;         // nodes without any resource have a kind too
  std::vector<std::uint32_t> kind_of;  // by NodeId, an index into `kinds`

  const NodeGres& of(NodeId node) const { return kinds[kind_of[node]]; }
};

// Slurm keeps no more device files of one name on a node.
inline constexpr std::size_t max_gres_devices = 1024;

// The detector that an AutoDetect value selects: "nvml", "off" and so on. Empty when the release has none.
std::string_view auto_detector(std::string_view value, Release release);

// The numbers of a Links value. Empty when one is malformed or out of range.
std::vector<int> parse_gres_links(std::string_view text);

// NodeGres::declared, which gres.conf has no part in.
std::vector<GresItem> declared_gres(const NodeGroup& group);

GresLine read_gres_line(const Record& record, Release release);

// MPS and shards, which are shares of a GPU.
bool is_shared_gres(std::string_view name);

}  // namespace confc
