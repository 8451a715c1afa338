#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/accounting/field.h"
#include "scheduler/accounting/tres.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/job/time.h"

// The limits of associations and QOS. A file of admission/limits/ lists a family of them and says how they
// are measured; which of them bind a job, and in what order, follows from that list.
namespace confc::scheduling {

struct LimitInForce;
struct UsageCounts;

// Where a limit is set, and whose jobs it counts together.
enum class LimitScope : std::uint8_t {
  qos,              // all of its jobs, or each by itself
  qos_per_account,  // its jobs in one account
  qos_per_user,
  account_tree,  // an association with all that is below it: the Grp limits
  association,   // a user's association, which inherits it: the Max limits
};

// A job, as limits measure it.
struct JobAmounts {
  const TresCounts& tres;
  JobTime time;
  double time_factor = 1;                  // its QOS's UsageFactor, under UsageFactorSafe
  bool is_free = false;                    // its QOS has UsageFactor=0
  bool is_safe = false;                    // AccountingStorageEnforce=safe
  Count tasks = 1;                         // of an array, on submission
  const Allocation* allocation = nullptr;  // null unless nodes were found
  const Bits* required = nullptr;          // by -w

  Count minutes() const;
  Count tres_minutes(TresIndex index) const { return times(tres[index], minutes()); }
};

struct LimitReading {
  Count used = 0;  // by other jobs
  Count asked = 0;
  bool is_broken = false;
};

// A submission as it passes one limit after another.
struct LimitTrial {
  JobAmounts job;
  bool is_strict = false;  // DenyOnLimit: a job that could never run is rejected, not queued
  std::uint64_t partition_max_time = unlimited;

  // Gives a job without a time limit the longest that is allowed. Returns whether its time limit is too long.
  bool fit_time(Count longest);
};

// The places of a limit among those of one QOS, or of one association. 0 where it is not checked.
struct LimitOrder {
  std::uint8_t on_submission = 0;
  std::uint8_t before_selection = 0;
  std::uint8_t after_selection = 0;
  std::uint8_t caps_nodes = 0;  // its node count also bounds the selection itself
};

struct AccountingLimit {
  accounting::Attribute attribute = accounting::Attribute::description;
  LimitScope scope = LimitScope::qos;
  LimitOrder order;
  // squeue's name for it: by TresKind, or only the first.
  std::array<std::string_view, 7> reasons;
  LimitReading (*read)(const LimitInForce& limit, const JobAmounts& job) = nullptr;
  // What a rejected submission asked for, or else nothing.
  std::optional<LimitReading> (*try_submission)(const LimitInForce& limit, LimitTrial& trial) = nullptr;
  // An association's limit gives way to the same field of a QOS, or else to these.
  std::array<std::optional<accounting::Attribute>, 2> gives_way_to{};
  bool counts_others = true;          // or else it measures each job by itself
  bool is_scaled = false;             // by a QOS's LimitFactor
  bool only_nearest_refuses = false;  // on submission, the same limit further up the tree is not looked at
  bool only_grows = true;             // a job that gets more than it asked for is no nearer to passing
  bool eases_with_time = false;       // what counts against it shrinks as jobs run
  bool is_budget = false;             // jobs use it up, and only decay or a reset gives it back
};

// One value that binds a job.
struct LimitInForce {
  const AccountingLimit* limit = nullptr;
  Count value = 0;
  const UsageCounts* usage = nullptr;  // what counts against it; null unless it `counts_others`
  std::uint32_t holder = 0;            // the QOS that sets it, or the association
  TresIndex tres = 0;
  TresKind kind = TresKind::cpu;
  // Only the nearest association with limits on time cuts a time limit that a limit gave the job.
  std::optional<Count> cuts_time_to{};

  std::string_view reason() const { return limit->reasons[static_cast<std::size_t>(kind)]; }
  bool is_of_qos() const { return limit->scope < LimitScope::account_tree; }
  LimitReading read(const JobAmounts& job) const { return limit->read(*this, job); }
};

// AccountingLimit::try_submission for the amount of a TRES, and for TRES minutes. Both refuse a job only
// under DenyOnLimit, and only if it breaks the limit by itself.
std::optional<LimitReading> try_amount(const LimitInForce& limit, LimitTrial& trial);
std::optional<LimitReading> try_minutes(const LimitInForce& limit, LimitTrial& trial);

}  // namespace confc::scheduling
