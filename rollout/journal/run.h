#pragma once

#include <ctime>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/managed_file.h"
#include "compiler/source/result.h"
#include "rollout/intent.h"
#include "rollout/terms.h"

// The journal on the controllers holds two files for each run: ID.run and ID.files.
namespace confc::rollout {

struct Run {
  enum class Status {
    running,  // or its confc died
    applied,
    unchanged,  // it stopped before it had changed anything
    rolled_back,
    needs_person,
    waiting,  // for a drain, with nothing changed yet
  };

  std::string id;  // the time in UTC, as in the names of its backups
  std::string command;
  std::string who;
  std::string source;
  std::uint64_t seconds = 0;
  Status status = Status::running;
  std::string problem;
  std::vector<std::string> changes;
  std::string old_digest;
  std::string new_digest;
  Release release = newest_release;
  RunOptions options;
  Provenance provenance;

  std::vector<std::string> hosts;
  std::vector<std::string> skipped;  // hosts that a later run must bring up to date
  std::vector<std::string>
      unsettled;      // hosts whose files or daemons are in doubt, after this run or an earlier
  Tally left_behind;  // those of them that failed in a run which went on without them

  bool changes_more = false;                   // than files: accounts, reservations or slurmdbd.conf
  std::vector<std::string> accounts_in_doubt;  // entries and reservations; the end of a long list is counted

  // What a later run must put back when this one could not.
  std::map<std::string, std::vector<std::string>> daemons;  // by program, the hosts on which it should run
  std::vector<std::string> up_nodes;
  std::map<std::string, std::string> partition_states;
};

std::string_view to_string(Run::Status status);
// Whether the fleet is as it was before the run.
bool left_no_change(const Run& run);

// A placeholder stands for each password.
struct SlurmdbdEdit {
  std::vector<ManagedFile> before;
  std::vector<ManagedFile> after;
  bool changes_password = false;
};

struct RunFiles {
  std::vector<ManagedFile> before;
  std::vector<ManagedFile> after;
  std::vector<std::string> removed;
  std::shared_ptr<const AccountsEdit> accounts;
  std::optional<SlurmdbdEdit> slurmdbd;
};

// One line of JSON each.
std::string encode_run(const Run& run);
std::string encode_run_files(const RunFiles& files);
Result<Run> decode_run(std::string_view text);
Result<RunFiles> decode_run_files(std::string_view text);

bool is_run_id(std::string_view text);
// The id of a run that begins at `time`, but always after `last`, whatever the clocks say.
std::string next_run_id(std::time_t time, std::string_view last);
// Since 1970; 0 for what is no id.
std::time_t seconds_of_run(std::string_view id);
// "2026-03-01 12:00:05"
std::string time_of_run(std::string_view id);

}  // namespace confc::rollout
