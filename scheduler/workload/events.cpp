#include "scheduler/workload/events.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/workload/cells.h"

namespace confc {
namespace {

struct EventColumn {
  enum Index : std::size_t { node, state, time_start, time_end, start, end, count };
};

constexpr ColumnKind event_column_kinds[] = {{"NodeName", CellShape::name},  {"State", CellShape::state},
                                             {"TimeStart", CellShape::time}, {"TimeEnd", CellShape::time},
                                             {"Start", CellShape::time},     {"End", CellShape::time},
                                             {"Reason", CellShape::text}};

constexpr std::string_view events_remedy = "Save the output of `sacctmgr --parsable2 show event`.";

// The database also has an event for each time that power saving turned a node off, which is no outage.
bool takes_no_jobs(std::string_view state) {
  constexpr std::array<std::string_view, 8> states{"DOWN",  "DRAIN", "DRNG",  "FAIL",
                                                   "MAINT", "BOOT",  "INVAL", "FUTR"};
  return std::ranges::any_of(states, [&](std::string_view each) { return istarts_with(state, each); });
}

}  // namespace

EventsFormat::EventsFormat(std::int64_t epoch, std::int64_t utc_offset)
    : TableFormat(event_column_kinds, EventColumn::count, "NodeName"),
      epoch_(epoch),
      utc_offset_(utc_offset) {}

Result<void> EventsFormat::check_header() const {
  if (has_column(EventColumn::state) &&
      (has_column(EventColumn::time_start) || has_column(EventColumn::start)) &&
      (has_column(EventColumn::time_end) || has_column(EventColumn::end)))
    return {};
  return fail(
      {.cause = "the header lacks TimeStart, TimeEnd or State", .remedy = std::string(events_remedy)});
}

Result<void> EventsFormat::add_row(const Cells& values, int line) {
  const std::string_view state = values[EventColumn::state];
  if (values[EventColumn::node].empty() || !takes_no_jobs(state)) return {};
  const auto either = [&](EventColumn::Index one, EventColumn::Index other) {
    return values[has_column(one) ? one : other];
  };
  const std::string_view from = either(EventColumn::time_start, EventColumn::start);
  const std::string_view until = either(EventColumn::time_end, EventColumn::end);
  const auto begin = parse_timestamp(from, utc_offset_);
  const auto ending = is_absent(until) ? never : parse_timestamp(until, utc_offset_);
  if (!begin || !ending)
    return refuse({.cause = fmt::format("cannot read the time '{}'", begin ? until : from)}, line);
  if (*ending < *begin) return refuse({.cause = "the event ends before it starts"}, line);
  if (*ending <= std::max(*begin, epoch_)) return {};
  outages.push_back({std::string(values[EventColumn::node]), std::max<SimTime>(*begin - epoch_, 0),
                     *ending == never ? never : *ending - epoch_, istarts_with(state, "DOWN")});
  return {};
}

Result<void> EventsFormat::refuse(Error error, int line) {
  error.line = line;
  return fail(std::move(error));
}

Result<void> EventsFormat::end_rows() {
  if (!has_header())
    return fail({.cause = "the file has no header with NodeName", .remedy = std::string(events_remedy)});
  std::ranges::stable_sort(outages, {}, &NodeOutage::begin);
  return {};
}

}  // namespace confc
