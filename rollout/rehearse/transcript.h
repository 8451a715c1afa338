#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/source/result.h"
#include "rollout/terms.h"

// What stage.sh reports, read but not yet judged.
namespace confc::rollout {

inline constexpr std::string_view copied_job_format = "%A|%F|%T|%Q|%r";
inline constexpr std::string_view copied_node_format = "%T|%N|%E";

struct CopiedJob {
  std::string array;  // the id of its array, or its own
  std::string state;
  bool held = false;
  std::string reason;

  bool runs() const;
  bool waits() const;
  bool stranded() const;  // it waits, and no wait will start it
  bool ended() const { return !runs() && !waits(); }
};

using CopiedJobs = std::unordered_map<std::string, CopiedJob>;  // by id

// One side's slurmctld.
struct SealedCopy {
  enum class End {
    answered,
    died,
    mute,     // it ran, and Slurm's commands could not talk to it
    stalled,  // until the deadline
  };
  End end = End::answered;
  int status = 0;                   // with which it died
  std::string complaint;            // of the command to which it was mute
  std::vector<std::string> errors;  // of its log, in order, without times

  CopiedJobs jobs;
  CopiedJobs waiting;                        // once more, after the test jobs, where that was asked
  std::map<std::string, std::string> nodes;  // why each is out of service; empty when it is not
  std::vector<LiveReservation> reservations;
  std::vector<Answer> submissions;  // by test job, as far as they went

  bool answered() const { return end == End::answered; }
};

struct Transcript {
  std::string unable;  // what the controller lacks; then nothing else is set
  std::string user;
  std::string saved;  // a stamp of the state that was copied
  std::uint64_t memory_kb = 0;
  std::optional<SealedCopy> before;  // none for a controller that has no files yet
  SealedCopy after;
};

// Fails when the stage itself failed, or the text is not what it prints.
Result<Transcript> read_transcript(const Answer& answer, std::string_view mark);

}  // namespace confc::rollout
