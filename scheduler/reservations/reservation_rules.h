#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/accounting/model.h"
#include "scheduler/job/job_request.h"
#include "scheduler/reservations/calendar.h"
#include "scheduler/state/occupancy.h"
#include "scheduler/state/site.h"

namespace confc::scheduling {

// Some of the cores and devices of a reservation's nodes.
struct NodeParts {
  Allocation cores;
  std::vector<DeviceAmount> devices;
};

// A reservation, with the nodes and cores that it gets.
struct ReservationRules {
  const accounting::Reservation* source = nullptr;
  std::uint32_t id = 0;
  Timetable times;
  Bits nodes;
  // Of one that has only a part of its nodes: that, and the rest. Both are without nodes otherwise.
  NodeParts own;
  NodeParts rest;
  std::vector<GresRequest> gres;  // that it asks for
  std::vector<Count> licenses;    // by their place in Licenses=; empty for none
  std::optional<std::uint32_t> partition;
  bool is_flexible = false;  // FLEX: its jobs may also run outside its nodes and its time
  bool is_nodeless = false;  // ANY_NODES
  bool is_magnetic = false;  // it takes jobs that do not name it
  bool is_maintenance = false;
  bool overlaps = false;

  const std::string& name() const { return source->name; }
  bool has_whole_nodes() const { return own.cores.nodes.empty(); }
  bool confines_jobs() const { return !is_flexible && !is_nodeless; }
};

// "for Users=ann,bob"
std::string who_may_use(const ReservationRules& reservation);

// In the file's order, without those that are over or whose times cannot be read. One that gives only a count
// takes the first nodes that no earlier one has.
std::vector<ReservationRules> reservation_rules(const SiteRules& site, const StartingState& start);

}  // namespace confc::scheduling
