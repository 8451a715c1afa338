#include "live/reservation.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

// Those that Slurm prints as they were given.
constexpr std::array plain_reservation_fields{
    accounting::Attribute::start_time,     accounting::Attribute::duration,
    accounting::Attribute::features,       accounting::Attribute::partition,
    accounting::Attribute::burst_buffer,   accounting::Attribute::users,
    accounting::Attribute::groups,         accounting::Attribute::accounts,
    accounting::Attribute::allowed_qos,    accounting::Attribute::allowed_partitions,
    accounting::Attribute::max_start_delay};

// Of "cpu=4,gres/gpu:a100=1,gres/gpu=1", what was asked for: gres/gpu:a100=1.
std::string reserved_gres(std::string_view tres) {
  std::vector<std::string> items;
  for (const std::string_view item : split(tres)) {
    const std::string typed = fmt::format("{}:", item.substr(0, item.find('=')));
    if (item.starts_with("gres/") && tres.find(typed) == std::string_view::npos) items.emplace_back(item);
  }
  return join(items);
}

Result<ShownReservation> shown_reservation(const ScontrolRecord& record) {
  using accounting::Attribute;
  ShownReservation shown{.settings = {.name = record.name()},
                         .end_time = std::string(record.field("EndTime")),
                         .nodes = std::string(record.field("Nodes")),
                         .node_count = record.number("NodeCnt").value_or(0),
                         .core_count = record.number("CoreCnt").value_or(0),
                         .active = record.field("State") == "ACTIVE"};
  accounting::AttributeValues& values = shown.settings.values;
  Result<void> all;
  const auto read = [&](Attribute attribute, std::string_view text) {
    if (text.empty() || text == "N/A") return;
    if (const auto done = values.read(attribute, text); !done && all) {
      all = fail(printable(fmt::format("cannot make sense of {}={} in reservation {}: {}",
                                       facts_of(attribute).name, text, record.name(), done.error().cause)));
    }
  };
  for (const Attribute attribute : plain_reservation_fields)
    read(attribute, record.field(facts_of(attribute).column));
  // Licenses that were given as TRES are printed with `=`.
  std::string licenses(record.field("Licenses"));
  std::ranges::replace(licenses, '=', ':');
  read(Attribute::licenses, licenses);
  read(Attribute::tres, reserved_gres(record.field("TRES")));
  if (record.free_text().starts_with("Comment="))
    values.set(Attribute::reservation_comment, record.free_text().substr(8));

  // These two tell how the nodes were given, and no command takes them.
  std::vector<std::string_view> flags = split(record.field("Flags"));
  const bool every_node = std::erase(flags, "ALL_NODES") != 0 || std::ranges::count(flags, "PART_NODES") != 0;
  const bool named = std::erase(flags, "SPEC_NODES") != 0;
  read(Attribute::reservation_flags, join(std::vector<std::string>(flags.begin(), flags.end())));
  if (every_node || named) read(Attribute::nodes, every_node ? "ALL" : shown.nodes);
  if (record.has("CoreIDs")) {
    read(Attribute::core_count, record.field("CoreCnt"));
  } else if (!every_node && !named && shown.node_count != 0) {
    read(Attribute::node_count, record.field("NodeCnt"));
  }
  if (!all) return fail(all.error());
  return shown;
}

}  // namespace

Result<std::vector<ShownReservation>> read_shown_reservations(std::string_view text) {
  std::vector<ScontrolRecord> records;
  const auto read = read_records(text, "ReservationName", "State",
                                 [&](ScontrolRecord record) { records.push_back(std::move(record)); });
  if (!read) return fail(read.error());
  std::ranges::sort(records, {}, &ScontrolRecord::name);
  std::vector<ShownReservation> reservations;
  for (const ScontrolRecord& record : records) {
    auto shown = shown_reservation(record);
    if (!shown) return fail(shown.error());
    reservations.push_back(std::move(*shown));
  }
  return reservations;
}

}  // namespace confc::live
