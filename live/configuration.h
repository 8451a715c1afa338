#pragma once

#include <string>
#include <string_view>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"
#include "live/snapshot.h"

// The configuration that a snapshot holds.
namespace confc::live {

// One of Slurm's files as a snapshot keeps it: with its lines in place, but no comment and no secret.
std::string kept_text(std::string_view file);

// Drops the settings that do not bear on scheduling, among which are all that may hold a secret.
void keep_scheduling_settings(LiveSettings& settings);

// Whether a top-level key of slurm.conf has a say in when or where jobs start.
bool bears_on_scheduling(std::string_view key);

// Sets Licenses from `scontrol --oneliner show licenses`, which also has those of the database.
void add_licenses(LiveSettings& settings, std::string_view text);

// A topology.conf from `scontrol show topology`.
std::string topology_file(std::string_view text);

// The newest that confc knows, for a later one.
Release release_of(const Snapshot& snapshot);

// The cluster that was running: the snapshot's files, with what `scontrol update` and dynamic nodes have
// changed. Without a slurm.conf, it is made of what the controller reported.
Result<Cluster> running_cluster(const Snapshot& snapshot);

// Gives the nodes the features and weights that they had, as running_cluster does.
void lay_over_nodes(const Snapshot& snapshot, Cluster& cluster);

// Another configuration, as it would run in place of the snapshot's. Without accounts of its own it gets the
// snapshot's, and the snapshot's reservations stay unless it declares them otherwise.
Cluster in_place_of(const Snapshot& snapshot, Cluster cluster);
// The same for a snapshot from a file, which may be damaged.
Result<void> put_in_place_of(const Snapshot& snapshot, Cluster& cluster);

}  // namespace confc::live
