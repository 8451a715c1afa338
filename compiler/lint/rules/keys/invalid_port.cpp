#include <cstdint>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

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

void check_invalid_port(const Context& context, Report& report) {
  const TopLevel top(context);
  check_controller_port(top, report);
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
        "need different ports.",
    .bad = "SlurmctldPort=6820-6817\n",
    .good = "SlurmctldPort=6820-6823\n",
    .check = check_invalid_port,
};

}  // namespace confc::lint
