#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_address_on_default(const Context& context, Report& report) {
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::node || !record.is_default()) continue;
    for (const std::string_view key : {"NodeHostname", "NodeAddr", "BcastAddr"}) {
      if (const Setting* setting = record.settings.find(key)) {
        report.error(setting->span(), stops_both, fmt::format("{} cannot be set on `NodeName=DEFAULT`", key),
                     "Move it to the lines of the nodes.");
      }
    }
  }
}

}  // namespace

extern const Rule address_on_default_rule{
    .name = "address-on-default",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A NodeName=DEFAULT line sets an address or a host name.",
    .explanation =
        "NodeAddr, NodeHostname and BcastAddr belong to particular nodes, and Slurm refuses them as "
        "defaults.",
    .bad =
        "NodeName=DEFAULT NodeAddr=192.0.2.1 RealMemory=16000\n"
        "NodeName=n1\n",
    .good =
        "NodeName=DEFAULT RealMemory=16000\n"
        "NodeName=n1 NodeAddr=192.0.2.1\n",
    .check = check_address_on_default,
};

}  // namespace confc::lint
