#include "live/snapshot.h"

#include <algorithm>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {

std::string_view LivePartition::state() const {
  if (accepts_jobs) return starts_jobs ? "UP" : "DOWN";
  return starts_jobs ? "DRAIN" : "INACTIVE";
}

std::string_view LiveSettings::value(std::string_view name) const {
  const auto found = values.find(to_lower(name));
  return found == values.end() || found->second == "(null)" ? std::string_view() : found->second;
}

bool LiveSettings::has(std::string_view name, std::string_view item) const {
  return std::ranges::any_of(split(value(name)), [&](std::string_view each) { return iequals(each, item); });
}

bool Snapshot::hides(std::string_view word) const { return std::ranges::count(hidden, word) > 0; }

const LiveNode* Snapshot::node(std::string_view name) const {
  const auto found = nodes.find(name);
  return found == nodes.end() ? nullptr : &found->second;
}

const LivePartition* Snapshot::partition(std::string_view name) const {
  const auto found = std::ranges::find(partitions, name, &LivePartition::name);
  return found == partitions.end() ? nullptr : &*found;
}

Result<std::vector<LivePartition>> read_partitions(std::string_view text) {
  std::vector<LivePartition> partitions;
  const auto read = read_records(text, "PartitionName", "State", [&](ScontrolRecord record) {
    const std::string_view state = record.field("State");
    partitions.push_back({.name = record.name(),
                          .accepts_jobs = state == "UP" || state == "DOWN",
                          .starts_jobs = state == "UP" || state == "DRAIN",
                          .nodes = std::string(record.field("Nodes")),
                          .settings = std::move(record)});
  });
  if (!read) return fail(read.error());
  return partitions;
}

Result<std::vector<LiveReservation>> read_reservations(std::string_view text) {
  std::vector<LiveReservation> reservations;
  const auto read = read_records(text, "ReservationName", "Nodes", [&](const ScontrolRecord& record) {
    const std::string_view flags = record.field("Flags");
    const auto allowed = split(record.field("AllowedPartitions"));
    reservations.push_back({.name = record.name(),
                            .partition = std::string(record.field("PartitionName")),
                            .nodes = std::string(record.field("Nodes")),
                            .follows_nodes = icontains(flags, "ALL_NODES") || icontains(flags, "PART_NODES"),
                            .licenses = std::string(record.field("Licenses")),
                            .allowed_partitions = {allowed.begin(), allowed.end()},
                            .holds_cores = record.has("CoreIDs"),
                            .flexible = icontains(flags, "FLEX"),
                            .end_time = record.number("EndTime").value_or(0)});
    for (const std::string_view account : split(record.field("Accounts")))
      reservations.back().accounts.emplace_back(account.substr(account.starts_with('-') ? 1 : 0));
  });
  if (!read) return fail(read.error());
  return reservations;
}

Result<LiveSettings> read_settings(std::string_view text) {
  constexpr std::string_view heading = "Configuration data as of ";
  LiveSettings settings;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with(heading))
      settings.time = parse_decimal(trim(line.substr(heading.size()))).value_or(0);
    const std::size_t equals = line.find(" =");
    if (equals == std::string_view::npos) continue;
    settings.values.emplace(to_lower(trim(line.substr(0, equals))), trim(line.substr(equals + 2)));
  }
  settings.version = settings.value("SLURM_VERSION");
  if (settings.version.empty() || settings.value("StateSaveLocation").empty() || !text.ends_with('\n'))
    return unintelligible("scontrol", text);
  settings.boot_time = parse_decimal(settings.value("BOOT_TIME")).value_or(0);
  const std::string_view hash = settings.value("HASH_VAL");
  if (!hash.empty())
    settings.hash = hash == "Match" ? LiveSettings::Hash::match : LiveSettings::Hash::different;
  return settings;
}

std::vector<std::string> read_ping(std::string_view text) {
  std::vector<std::string> up;
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(line, " ");
    if (words.size() == 5 && words[0].starts_with("Slurmctld(") && words[4] == "UP")
      up.emplace_back(words[2]);
  }
  return up;
}

std::vector<std::string> names_in(std::string_view list) {
  if (list.empty()) return {};
  return expand_hosts(list).value_or(std::vector<std::string>{});
}

}  // namespace confc::live
