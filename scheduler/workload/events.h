#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scheduler/workload/table.h"
#include "scheduler/workload/workload.h"

namespace confc {

// Reads the outages of nodes from the output of `sacctmgr show event`.
class EventsFormat : public TableFormat {
 public:
  // The first is the workload's, and the second that of dates that name no zone.
  EventsFormat(std::int64_t epoch, std::int64_t utc_offset);

  std::vector<NodeOutage> outages;  // once it has finished, as Workload::outages has them

 private:
  Result<void> check_header() const override;
  Result<void> add_row(const Cells& values, int line) override;
  Result<void> refuse(Error error, int line) override;
  Result<void> end_rows() override;

  std::int64_t epoch_;
  std::int64_t utc_offset_;
};

}  // namespace confc
