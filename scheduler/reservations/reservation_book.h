#pragma once

#include <string_view>
#include <vector>

#include "scheduler/accounting/charge.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/reservations/reservation_rules.h"

namespace confc::scheduling {

// What the reservations leave to a job, were it to start now and run for its time limit.
struct ReservedRoom {
  Bits nodes;
  std::vector<const Allocation*> closed_cores;
  std::vector<const std::vector<DeviceAmount>*> closed_devices;
};

class ReservationBook {
 public:
  ReservationBook(const SiteRules& site, const AccountRules& accounts, const StartingState& start);

  const std::vector<ReservationRules>& all() const { return all_; }
  const ReservationRules* find(std::string_view name) const;  // null when there is none
  // What is not known of the job's user counts in its favour, unless `must_be_sure`.
  bool admits(const ReservationRules& reservation, const JobCharge& charge, bool must_be_sure) const;

  // When the job's own reservation next lets it start: `now`, later or never.
  SimTime opens_at(const PartitionCandidate& job, SimTime now) const;
  // Whether a reservation that is not the job's own keeps it from what that one has.
  bool stands_in_the_way(const ReservationRules& other, const PartitionCandidate& job, SimTime now) const;
  ReservedRoom room_for(const PartitionCandidate& job, SimTime now) const;
  // Whether other reservations take every node that the job's own would leave it.
  bool is_covered(const PartitionCandidate& job, SimTime now) const;
  Count licenses_kept_from(const PartitionCandidate& job, std::uint32_t license, SimTime now) const;

  // When one next begins or ends. Those that recur count only up to `horizon`.
  SimTime next_change(SimTime now, SimTime horizon) const;

 private:
  const SiteRules& site_;
  const AccountRules& accounts_;
  std::vector<ReservationRules> all_;
};

}  // namespace confc::scheduling
