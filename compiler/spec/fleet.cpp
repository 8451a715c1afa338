#include "compiler/spec/fleet.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/units.h"

namespace confc::spec {
namespace {

using FleetType = FleetField::Type;

constexpr std::array<std::string_view, 3> fleet_strategies{"stop-start", "reconfigure", "auto"};

constexpr std::array<std::string_view, 4> owned_kinds{"qos", "accounts", "users", "reservations"};

constexpr std::array fleet_table{
    FleetField{"extra_hosts", FleetType::hosts,
               "Hosts that hold the files but are neither controllers nor nodes, such as login nodes.",
               &Fleet::extra_hosts},
    FleetField{"user", FleetType::name, "The user to log in as. By default ssh_config decides.",
               &Fleet::user},
    FleetField{"sudo", FleetType::flag, "Become root on the hosts with sudo, which must ask for no password.",
               &Fleet::sudo},
    FleetField{"fanout", FleetType::number,
               "How many SSH handshakes may be under way at once. The default is 64.", &Fleet::fanout},
    FleetField{"config_dir", FleetType::path,
               "The folder that holds slurm.conf on the hosts. By default confc looks for it.",
               &Fleet::config_dir},
    FleetField{"slurm_path", FleetType::path,
               "Folders that hold scontrol, squeue and slurmd on the hosts, separated by colons.",
               &Fleet::slurm_path},
    FleetField{"journal_dir", FleetType::path,
               "The folder on the controllers for the journal. The default is /var/lib/confc.",
               &Fleet::journal_dir},
    FleetField{"slurmctld_service", FleetType::name, "The systemd unit of slurmctld.",
               &Fleet::slurmctld_service},
    FleetField{"slurmd_service", FleetType::name, "The systemd unit of slurmd.", &Fleet::slurmd_service},
    FleetField{"sackd_service", FleetType::name, "The systemd unit of sackd.", &Fleet::sackd_service},
    FleetField{"slurmdbd_service", FleetType::name, "The systemd unit of slurmdbd.",
               &Fleet::slurmdbd_service},
    FleetField{"owns", FleetType::choices,
               "The kinds of entry that only the files may add: qos, accounts, users, reservations. An "
               "undeclared one is drift, and --prune deletes no other kind.",
               &Fleet::owns, owned_kinds},
    FleetField{"strategy", FleetType::choice,
               "How a change is made to take effect. The default is stop-start.", &Fleet::strategy,
               fleet_strategies},
    FleetField{"keep_backups", FleetType::number,
               "How many of confc's backups of each file a host keeps. By default it keeps all.",
               &Fleet::keep_backups},
    FleetField{
        "max_unreachable", FleetType::number,
        "How many live hosts a rollout may leave out because they cannot be reached. The default is 0.",
        &Fleet::max_unreachable},
    FleetField{"max_failed", FleetType::share,
               "How many hosts may fail where others of their kind succeed. The default is 1%.",
               &Fleet::max_failed},
    FleetField{"canary", FleetType::hosts,
               "The hosts that first get a change that concerns only nodes. By default one of each kind.",
               &Fleet::canary},
    FleetField{"batch", FleetType::share,
               "How many hosts at a time get such a change after the canaries. By default all.",
               &Fleet::batch},
    FleetField{"proof", FleetType::commands,
               "Shell commands that must succeed in a task on one node of each kind after a change.",
               &Fleet::proof},
    FleetField{"before", FleetType::commands,
               "Shell commands to run on this machine before a rollout. One that fails stops it.",
               &Fleet::before},
    FleetField{"after", FleetType::commands,
               "Shell commands to run on this machine after a rollout succeeded.", &Fleet::after},
};

bool is_plain_fleet_name(std::string_view text) {
  return !text.empty() && text.front() != '-' &&
         std::ranges::none_of(text, [](char c) { return is_space(c) || c == '/' || (c >= 0 && c < ' '); });
}

Result<void> read_fleet_choices(const FleetField& field, const Yaml& node, std::string& value) {
  const auto texts = as_texts(node);
  if (!texts) return fail(texts.error());
  value = join(*texts);
  const std::vector<std::string_view> items = split(value, ", ");
  const auto stranger =
      std::ranges::find_if(items, [&](auto item) { return std::ranges::count(field.choices, item) == 0; });
  if (stranger == items.end() && !items.empty()) return {};
  return fail_at(node,
                 items.empty() ? fmt::format("{} is empty", field.name)
                               : fmt::format("`{}` cannot stand in {}", printable(*stranger), field.name),
                 fmt::format("Choose from {}.", fmt::join(field.choices, ", ")));
}

Result<void> read_fleet_value(const FleetField& field, const Yaml& node, std::string& value) {
  if (field.type == FleetType::hosts) {
    const auto lists = as_texts(node);
    if (!lists) return fail(lists.error());
    value = join(*lists);
    if (const auto count = count_hosts(value); !value.empty() && !count) {
      return fail_at(node, fmt::format("{} is not a host list: {}", field.name, count.error().cause));
    }
    return {};
  }
  if (field.type == FleetType::choices) return read_fleet_choices(field, node, value);
  auto text = as_text(node);
  if (!text) return fail(text.error());
  const std::string shown = printable(*text);
  if (field.type == FleetType::name && !is_plain_fleet_name(*text)) {
    return fail_at(node, fmt::format("`{}` cannot be the {}", shown, field.name),
                   "Write one name, without spaces or slashes.");
  }
  if (field.type == FleetType::path && (!text->starts_with('/') || shown != *text)) {
    return fail_at(node, fmt::format("{} must be an absolute path, not `{}`", field.name, shown));
  }
  if (field.type == FleetType::choice && std::ranges::find(field.choices, *text) == field.choices.end()) {
    return fail_at(node, fmt::format("`{}` is not a {}", shown, field.name),
                   fmt::format("Choose from {}.", fmt::join(field.choices, ", ")));
  }
  if (field.type == FleetType::share && !share_of(*text, 0)) {
    return fail_at(node,
                   fmt::format("{} must be a number of hosts or a percentage, not `{}`", field.name, shown),
                   "Write it as 5 or 2.5%.");
  }
  if (field.member == decltype(field.member)(&Fleet::batch) && share_of(*text, UINT32_MAX) == 0)
    return fail_at(node, "a batch cannot be empty");
  value = std::move(*text);
  return {};
}

Result<void> read_fleet_value(const FleetField& field, const Yaml& node, std::optional<bool>& value) {
  const auto text = as_text(node);
  if (!text) return fail(text.error());
  value = parse_flag(*text);
  if (value) return {};
  return fail_at(node, fmt::format("{} must be true or false, not `{}`", field.name, printable(*text)));
}

Result<void> read_fleet_value(const FleetField& field, const Yaml& node,
                              std::optional<std::uint64_t>& value) {
  const auto text = as_text(node);
  if (!text) return fail(text.error());
  value = parse_decimal(*text);
  if (value) return {};
  return fail_at(node, fmt::format("{} must be a whole number, not `{}`", field.name, printable(*text)));
}

Result<void> read_fleet_value(const FleetField& /*field*/, const Yaml& node,
                              std::vector<std::string>& value) {
  auto texts = as_texts(node);
  if (!texts) return fail(texts.error());
  value = std::move(*texts);
  return {};
}

}  // namespace

std::span<const FleetField> fleet_fields() { return fleet_table; }

std::optional<std::uint64_t> share_of(std::string_view text, std::uint64_t total) {
  if (!text.ends_with('%')) return parse_decimal(text);
  const auto parts = split_fields(text.substr(0, text.size() - 1), '.');
  const auto whole = parse_decimal(parts.front());
  const std::string_view fraction = parts.size() == 2 ? parts.back() : "0";
  if (parts.size() > 2 || !whole || *whole > 100 || fraction.size() > 3 || !parse_decimal(fraction))
    return std::nullopt;
  const std::uint64_t thousandths =
      *whole * 1000 + parse_decimal(fmt::format("{:0<3}", fraction)).value_or(0);
  return std::min(total, total * thousandths / 100'000);
}

Result<Fleet> read_fleet(const Yaml& map, Fleet base) {
  std::vector<std::string_view> names;
  for (const FleetField& field : fleet_table) names.push_back(field.name);
  Result<void> all = check_keys(map, names);
  for (const FleetField& field : fleet_table) {
    const Yaml* node = map.find(field.name);
    if (node == nullptr) continue;
    const auto read =
        std::visit([&](auto member) { return read_fleet_value(field, *node, base.*member); }, field.member);
    if (!read) add_error(all, read.error());
  }
  return all.map([&] { return std::move(base); });
}

}  // namespace confc::spec
