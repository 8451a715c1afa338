#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/input.h"
#include "live/snapshot.h"

// Where a command gets a snapshot: from a file, over SSH, or from Slurm's commands on this machine.
namespace confc::cli {

// `own` followed by --controller and the options for reaching it.
std::vector<Option> with_snapshot_options(std::vector<Option> own);
Option from_option(std::string_view help);

Result<live::Snapshot> take_snapshot(const Arguments& arguments, Console& console);
// `path` may be - for standard input.
Result<live::Snapshot> read_snapshot(const std::string& path, Console& console);
// That of --from, or null without the option. What it lacks is printed as warnings.
Result<std::shared_ptr<const live::Snapshot>> snapshot_if_given(const Arguments& arguments, Console& console);

// The configuration at `path` as it would run in the snapshot's place, or the snapshot's own if `path` is
// that of --from. Without a snapshot it is read_whole_input.
Result<Input> read_input_on(const live::Snapshot* snapshot, const std::string& path,
                            const Arguments& arguments);

// What PrivateData hid and what could not be read, each as a sentence without a full stop.
std::vector<std::string> snapshot_gaps(const live::Snapshot& snapshot);
void warn_of_gaps(const live::Snapshot& snapshot, Console& console);

// "2026-03-01 14:05:00", in the cluster's time zone.
std::string cluster_time(const live::Snapshot& snapshot, std::int64_t seconds_later = 0);

}  // namespace confc::cli
