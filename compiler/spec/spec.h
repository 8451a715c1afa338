#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/spec/extra_files.h"
#include "compiler/spec/fleet.h"

// A spec as a value: docs/spec.md describes the file. A field that is only a friendlier name for one of
// Slurm's keys, such as `memory: 2GiB`, is held as that key with Slurm's value: RealMemory=2048.
namespace confc::spec {

inline constexpr int format_version = 1;

// Where something stands in the spec's file; 0 for what was not read from one.
struct Place {
  int line = 0;
  int column = 0;
};

struct Word {
  std::string text;
  Place place;
};

// One of Slurm's keys, with a value as Slurm reads it.
struct SpecPair {
  std::string key;
  std::string value;
  Place place;
};

// The settings of one level, or one whole line whose first pair opens it.
using Pairs = std::vector<SpecPair>;

// GPUs of one kind on a node.
struct Gpus {
  std::string type;
  std::uint64_t count = 0;
  std::string files;               // empty for the next free /dev/nvidiaN
  std::vector<std::string> cores;  // the GPUs are dealt evenly over these ranges
  Pairs settings;                  // of the gres.conf line
  Place place;
};

struct Hardware {
  Word machine_type;
  std::optional<std::vector<Gpus>> gpus;  // an empty list takes away those of the type
  Pairs settings;
};

struct NodeType {
  Word name;
  Hardware hardware;
};

enum class Capacity { on_demand, spot, flex_start, reservation };

struct Cloud {
  std::uint64_t static_count = 0;
  std::uint64_t dynamic_count = 0;
  Capacity capacity = Capacity::on_demand;
  std::string reservation;
  Place place;
};

struct NodeSetSpec {
  Word name;
  Word nodes;  // a host list; when empty, the name is one, or for a cloud set the stem of one
  Word type;
  Hardware hardware;  // laid over that of the type
  std::optional<Cloud> cloud;
  bool damaged = false;             // a field that names or counts its nodes could not be read
  std::vector<Word> more_features;  // besides those of the type
};

// A partition, switch, block or ring.
struct Group {
  Word name;
  std::optional<std::vector<Word>> nodes;  // node sets and host lists
  Pairs settings;
};

enum class Sharing { cores, exclusive };

struct PartitionSpec : Group {
  std::optional<Sharing> sharing;
  Place sharing_place;
  Word type;  // only in a draft of the import: reading a spec lays each partition over its type
};

// What a file holds under Slurm's own names.
struct Verbatim {
  Pairs settings;
  std::vector<Pairs> lines;
};

struct TopologySpec : Verbatim {
  std::vector<Group> switches;
  std::vector<Group> blocks;
  std::vector<Group> rings;
  std::optional<Word> yaml;  // the text of topology.yaml
};

struct Cgroups {
  std::vector<Word> constrain;  // cores, memory, swap, devices
  Pairs settings;
};

// One of the files of Slurm's plugins: its settings and lines, or for one that has no keys its text.
struct PluginSection {
  std::string file;
  Verbatim content;
  std::optional<Word> text;
};

struct PowerSaving {
  Pairs settings;
  std::optional<std::vector<Word>> keep_on;
  Place place;
};

// The parts of a spec that could not be read whole, so that what they seem to lack proves nothing.
struct Gaps {
  bool nodes = false;
  bool node_types = false;
  bool switches = false;
  bool power_saving = false;
};

struct AccountingSpec;  // in accounting.h

struct Spec {
  std::optional<Release> release;
  Word name;
  std::vector<Word> controllers;  // "host" or "host(address)"
  Verbatim slurm;                 // `settings` and `lines`
  std::vector<NodeType> node_types;
  std::vector<NodeSetSpec> node_sets;
  std::vector<PartitionSpec> partition_types;
  std::vector<PartitionSpec> partitions;
  std::optional<Verbatim> gres;
  std::optional<TopologySpec> topology;
  std::optional<Cgroups> cgroups;
  std::vector<PluginSection> plugin_sections;
  std::optional<PowerSaving> power_saving;
  Pairs scripts;  // `prolog` and `epilog`, as Prolog and Epilog
  Pairs health_check;
  std::vector<ExtraFile> extra_files;
  Word files_from;
  Fleet fleet;
  std::string output;
  Gaps gaps;
  std::shared_ptr<const AccountingSpec> accounting;  // null unless the spec was read
};

}  // namespace confc::spec
