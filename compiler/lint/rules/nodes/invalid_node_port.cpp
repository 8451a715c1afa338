#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool is_port_number(std::string_view text) {
  // Slurm reads the leading digits and ignores the rest.
  const auto port = parse_decimal(text.substr(0, text.find_first_not_of("0123456789")));
  return port && *port >= 1 && *port <= 65535;
}

void check_invalid_node_port(const Context& context, Report& report) {
  for (const Setting* setting : settings_in_use(context.cluster.groups, "Port")) {
    const std::string& value = setting->value;
    const bool bare_list = !value.starts_with('[') && value.find_first_of(",-") != std::string::npos;
    const auto ports = expand_hosts(bare_list ? fmt::format("[{}]", value) : value);
    if (ports && std::ranges::all_of(*ports, is_port_number)) continue;
    std::string message = fmt::format("`{}` is not a port or a list of ports", value);
    std::string remedy = "Use numbers from 1 to 65535, or leave Port out to use SlurmdPort.";
    if (ports && context.release < Release::v21_08) {
      report.warning(setting->value_span, std::move(message), std::move(remedy));
    } else {
      report.error(setting->value_span, stops_both, std::move(message), std::move(remedy));
    }
  }
}

}  // namespace

extern const Rule invalid_node_port_rule{
    .name = "invalid-node-port",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A node's Port is not a port number.",
    .explanation = "Port takes a number from 1 to 65535, or a list with one for each node of the line.",
    .bad = "NodeName=n1 Port=0 RealMemory=16000\n",
    .good = "NodeName=n[1-2] Port=7001-7002 RealMemory=16000\n",
    .check = check_invalid_node_port,
};

}  // namespace confc::lint
