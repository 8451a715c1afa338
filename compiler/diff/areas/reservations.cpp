#include <utility>

#include "compiler/accounting/times.h"
#include "compiler/diff/accounting.h"
#include "compiler/diff/areas/attribute_changes.h"

namespace confc::diff {
namespace {

// A start that is no date counts as 0, so that durations can still be compared.
std::optional<std::int64_t> end_of(const accounting::Reservation& reservation) {
  using accounting::Attribute;
  const accounting::AttributeValues& values = reservation.values;
  const auto minutes = values.number(Attribute::duration);
  if (!minutes) return accounting::calendar_seconds(values.text(Attribute::end_time));
  if (*minutes == unlimited) return INT64_MAX;
  return accounting::calendar_seconds(values.text(Attribute::start_time)).value_or(0) +
         (static_cast<std::int64_t>(*minutes) * 60);
}

bool may_end_sooner(const accounting::Reservation& before, const accounting::Reservation& after) {
  return !end_of(before) || !end_of(after) || *end_of(after) < *end_of(before);
}

}  // namespace

std::vector<Change> compare_reservations(const accounting::Reservations& before,
                                         const accounting::Reservations& after) {
  using accounting::Attribute;
  constexpr auto entity = accounting::Entity::reservation;
  constexpr std::string_view by_scontrol = "scontrol makes it at once. Running jobs go on.";
  std::vector<Change> changes;
  for (const auto& change : changes_between(before, after)) {
    const std::string item = "reservation " + change.entry().name;
    if (!change.before || !change.after) {
      Change& whole =
          changes.emplace_back(whole_change(!change.before, Change::Area::reservation, "ReservationName",
                                            item, summary_of(change.entry().values, entity)));
      whole.why = change.after ? by_scontrol
                               : "Only `apply --prune` deletes it, which Slurm refuses while it has jobs.";
    }
    for (const accounting::AttributeChange& attribute : change.attributes) {
      Change& shown = changes.emplace_back(change_of(attribute, Change::Area::reservation, entity));
      shown.item = item;
      shown.reach = "of " + item;
      shown.why = by_scontrol;
      const bool is_time = attribute.attribute == Attribute::start_time ||
                           attribute.attribute == Attribute::end_time ||
                           attribute.attribute == Attribute::duration;
      if (!is_time || !may_end_sooner(*change.before, *change.after)) continue;
      shown.may_lose_jobs = true;
      shown.victims = Victims::past_reservation;
      shown.why = "Jobs that still run in the reservation when it ends are ended, after ResvOverRun.";
    }
  }
  return changes;
}

}  // namespace confc::diff
