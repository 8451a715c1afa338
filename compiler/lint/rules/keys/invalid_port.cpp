#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

struct PortRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

std::optional<PortRange> read_ports(std::string_view text) {
  const std::size_t dash = text.find('-');
  const auto first = leading_integer(text);
  if (first <= 0 || text.substr(0, dash).find_first_not_of("0123456789", 1) != std::string_view::npos)
    return std::nullopt;
  if (dash == std::string_view::npos) return PortRange{*first, *first};
  const auto last = leading_integer(text.substr(dash + 1));
  return last > first ? std::optional(PortRange{*first, *last}) : std::nullopt;
}

void check_controller_port(const TopLevel& top, Report& report) {
  const auto ports = read_ports(top.value("SlurmctldPort"));
  const Span span = top.where("SlurmctldPort");
  if (!ports) {
    if (top.find("SlurmctldPort") == nullptr) return;
    report.error(span, stops_both, "`SlurmctldPort` is neither a port nor a rising range of ports",
                 "Write it as `6817` or `6817-6820`.");
  } else if (ports->last > UINT16_MAX) {
    report.warning(span, "`SlurmctldPort` is above 65535, so the controller listens on another port",
                   "Write a port from 1 to 65535.");
  } else if (const auto port = static_cast<std::int64_t>(top.number("SlurmdPort").value_or(0));
             port >= ports->first && port <= ports->last) {
    report.note(top.find("SlurmctldPort") != nullptr ? span : top.where("SlurmdPort"),
                fmt::format("slurmctld and slurmd both use port {}", port),
                "Give them different ports if any host runs both.");
  }
}

// Whether the two names are of one host, as far as their text shows.
bool is_same_host(std::string_view one, std::string_view other) {
  const auto is_address = [](std::string_view name) { return !name.empty() && is_digit(name.front()); };
  if (is_address(one) || is_address(other)) return one == other;
  return iequals(one.substr(0, one.find('.')), other.substr(0, other.find('.')));
}

void check_slurmdbd_port(const Context& context, const TopLevel& top, Report& report) {
  if (!context.cluster.plugins.slurmdbd) return;
  const TopLevel dbd(context.config, context.config.slurmdbd);
  const auto port = static_cast<std::int64_t>(
      (dbd.find("DbdPort") != nullptr ? dbd.number("DbdPort") : top.number("AccountingStoragePort"))
          .value_or(0));
  const std::string_view host = top.value("AccountingStorageHost");
  const bool on_controller = host == "localhost" || host == "127.0.0.1" ||
                             std::ranges::any_of(context.cluster.controllers, [&](const Controller& each) {
                               return is_same_host(host, each.name) || is_same_host(host, each.address) ||
                                      is_same_host(dbd.value("DbdHost"), each.name);
                             });
  for (const std::string_view key : {"SlurmctldPort", "SlurmdPort"}) {
    const auto ports = read_ports(top.value(key));
    if (!ports || port < ports->first || port > ports->last) continue;
    if (key == "SlurmctldPort" ? !on_controller : !context.cluster.find_node(host)) continue;
    report.warning(
        top.where(top.find(key) != nullptr ? key : "AccountingStoragePort"),
        fmt::format("`{}` takes port {}, on which slurmdbd listens on the same host, so they cannot both run",
                    key, port),
        fmt::format("Move `{}`, or `DbdPort` and `AccountingStoragePort`.", key));
  }
}

void check_invalid_port(const Context& context, Report& report) {
  const TopLevel top(context);
  check_controller_port(top, report);
  check_slurmdbd_port(context, top, report);
  const Setting* srun = top.find("SrunPortRange");
  if (srun == nullptr) return;
  const auto ports = read_ports(srun->value);
  if (ports && ports->last > ports->first && ports->last <= UINT16_MAX) return;
  report.warning(srun->value_span, "`SrunPortRange` is not a rising range of ports, so Slurm ignores it",
                 "Write it as `60001-63000`.");
}

}  // namespace

extern const Rule invalid_port_rule{
    .name = "invalid-port",
    .stage = Stage::values,
    .summary = "A port, or a range of ports, cannot be used.",
    .explanation =
        "SlurmctldPort is one port or a rising range, such as `6817-6820`. SrunPortRange is always a rising "
        "range; Slurm ignores anything else, and srun then listens on any port. The controller and slurmd "
        "need different ports, and so does slurmdbd where it shares a host with either.",
    .bad = "SlurmctldPort=6820-6817\n",
    .good = "SlurmctldPort=6820-6823\n",
    .check = check_invalid_port,
};

}  // namespace confc::lint
