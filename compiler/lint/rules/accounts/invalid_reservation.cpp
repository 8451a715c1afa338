#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/times.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;
using accounting::Reservation;
using accounting::ReservationFlag;

class ReservationCheck {
 public:
  ReservationCheck(const Context& context, const Reservation& reservation, Report& report)
      : context_(context), reservation_(reservation), values_(reservation.values), report_(report) {}

  void check_times() {
    for (const Attribute field : {Attribute::start_time, Attribute::end_time}) {
      if (!values_.has(field) || accounting::wall_time(values_.text(field), 0)) continue;
      refuse(field, fmt::format("has `{}` for a time, which is none", printable(values_.text(field))),
             "Write it as 2030-03-01T08:00, 08:00, now or now+2hours.");
    }
    if (!values_.has(Attribute::start_time))
      refuse(Attribute::start_time, "has no start", "Add `StartTime`.");
    if (!has_any({Attribute::end_time, Attribute::duration}))
      refuse(Attribute::duration, "has no end", "Add `Duration` or `EndTime`.");
    const auto start = accounting::calendar_seconds(values_.text(Attribute::start_time));
    const auto end = accounting::calendar_seconds(values_.text(Attribute::end_time));
    const auto minutes = values_.number(Attribute::duration);
    if (!start || !end) return;
    if (*end < *start)
      return refuse(Attribute::end_time, "ends before it starts", "Correct one of the two times.");
    if (!minutes || *minutes == unlimited) return;
    // Between the two, the clocks may be put forward or back.
    const std::int64_t gap = std::abs(*end - *start - (static_cast<std::int64_t>(*minutes) * 60));
    if (gap != 0 && gap != 3600)
      refuse(Attribute::duration, "has a duration that does not lead to its end",
             "Keep one of `Duration` and `EndTime`.");
  }

  void check_access() {
    const auto lists = {Attribute::users, Attribute::groups, Attribute::accounts, Attribute::allowed_qos,
                        Attribute::allowed_partitions};
    if (!has_any(lists))
      refuse(Attribute::users, "is for nobody",
             "Add `Users`, `Groups` or `Accounts`. For maintenance, `Users=root`.");
    if (values_.has(Attribute::users) && values_.has(Attribute::groups))
      refuse(Attribute::groups, "has both users and groups", "Keep one of the two.");
    const auto is_denied = [](const std::string& name) { return name.starts_with('-'); };
    for (const Attribute list : lists) {
      if (std::ranges::none_of(values_.names(list), is_denied)) continue;
      if (list == Attribute::groups) {
        refuse(list, "denies a group, which Slurm cannot", "List the groups that may use it.");
      } else if (!std::ranges::all_of(values_.names(list), is_denied)) {
        refuse(list, fmt::format("both allows and denies in `{}`", facts_of(list).name),
               "List who may use it, or with `-` who may not.");
      }
    }
  }

  void check_resources() {
    if (has_any({Attribute::nodes, Attribute::node_count, Attribute::core_count, Attribute::partition,
                 Attribute::allowed_partitions, Attribute::tres, Attribute::watts}))
      return;
    if (!has_any({Attribute::licenses, Attribute::burst_buffer})) {
      refuse(Attribute::nodes, "reserves nothing", "Add `Nodes`, `NodeCnt`, `PartitionName` or `Licenses`.");
    } else if (!reservation_.has(ReservationFlag::any_nodes)) {
      refuse(Attribute::licenses, "has no nodes", "Add `Flags=ANY_NODES`, or some nodes.");
    }
  }

  void check_flags() {
    using enum ReservationFlag;
    const auto has = [&](ReservationFlag flag) { return reservation_.has(flag); };
    const auto clash = [&](bool is_there, std::string_view what, std::string remedy) {
      if (is_there) refuse(Attribute::reservation_flags, what, std::move(remedy));
    };
    const bool replaces = has(replace) || has(replace_down);
    const bool is_strict = context_.release >= Release::v23_02;
    clash(is_strict && std::ranges::count_if(std::array{hourly, daily, weekday, weekend, weekly}, has) > 1,
          "repeats in more than one way", "Keep one of those flags.");
    clash(has(time_float) && reservation_.repeats(), "both floats and repeats",
          "Take out TIME_FLOAT, or the flag that repeats it.");
    clash(replaces && has_any({Attribute::nodes, Attribute::core_count}),
          "replaces nodes, and names its nodes or cores", "Use `NodeCnt` instead.");
    clash(is_strict && replaces && (has(maint) || has(static_alloc)), "both replaces and keeps its nodes",
          "Take out REPLACE, or MAINT and STATIC_ALLOC.");
    clash(has(part_nodes) &&
              !(values_.has(Attribute::partition) && iequals(values_.text(Attribute::nodes), "ALL")),
          "has PART_NODES without a whole partition", "Add `PartitionName` and `Nodes=ALL`.");
  }

 private:
  bool has_any(std::initializer_list<Attribute> fields) const {
    return std::ranges::any_of(fields, [&](Attribute field) { return values_.has(field); });
  }

  void refuse(Attribute field, std::string_view what, std::string remedy) {
    const Declaration declaration = declaration_of(reservation_);
    report_.error(place_of(context_, declaration, field), {}, fmt::format("{} {}", declaration.title(), what),
                  std::move(remedy));
  }

  const Context& context_;
  const Reservation& reservation_;
  const accounting::AttributeValues& values_;
  Report& report_;
};

void check_invalid_reservation(const Context& context, Report& report) {
  for (const Reservation* reservation : whole_reservations(context)) {
    ReservationCheck check(context, *reservation, report);
    check.check_times();
    check.check_access();
    check.check_resources();
    check.check_flags();
  }
}

}  // namespace

extern const Rule invalid_reservation_rule{
    .name = "invalid-reservation",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "scontrol would refuse a reservation.",
    .explanation =
        "A reservation needs a start, an end or a duration, somebody who may use it, and something to "
        "reserve. Some of its flags exclude one another.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n"
        "--- reservations.cfg\n"
        "ReservationName=patch StartTime=2030-03-01T08:00 Users=root Nodes=ALL Flags=MAINT\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n"
        "--- reservations.cfg\n"
        "ReservationName=patch StartTime=2030-03-01T08:00 Duration=4:00:00 Users=root Nodes=ALL "
        "Flags=MAINT\n",
    .check = check_invalid_reservation,
};

}  // namespace confc::lint
