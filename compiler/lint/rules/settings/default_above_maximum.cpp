#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_default_above_maximum(const Context& context, Report& report) {
  const TopLevel top(context);
  const auto compare = [&](std::string_view usual, std::string_view most) {
    const std::uint64_t size = top.number(usual).value_or(0);
    const std::uint64_t limit = top.number(most).value_or(0);
    if (limit == 0 || size <= limit || size == unlimited) return;
    report.warning(top.where(usual),
                   fmt::format("`{}` ({} MB) is above `{}` ({} MB)", usual, size, most, limit),
                   "Lower the default, or raise the maximum.");
  };
  compare("DefMemPerCPU", "MaxMemPerCPU");
  compare("DefMemPerCPU", "MaxMemPerNode");
  compare("DefMemPerNode", "MaxMemPerNode");
}

}  // namespace

extern const Rule default_above_maximum_rule{
    .name = "default-above-maximum",
    .severity = Severity::warning,
    .summary = "The cluster's default memory is above its maximum.",
    .explanation = "A job that asks for no memory is then refused, or given more CPUs than it asked for.",
    .bad =
        "DefMemPerNode=64000\n"
        "MaxMemPerNode=32000\n",
    .good =
        "DefMemPerNode=8000\n"
        "MaxMemPerNode=32000\n",
    .check = check_default_above_maximum,
};

}  // namespace confc::lint
