#include <bit>
#include <cstdint>
#include <set>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

// 2, 3, 4, 6, 8, 12, 16, 24 GiB and so on.
bool is_module_size(std::uint64_t megabytes) {
  const std::uint64_t size = megabytes / 1024;
  return megabytes % 1024 == 0 && size > 1 && std::has_single_bit(size % 3 == 0 ? size / 3 : size);
}

void check_nominal_memory(const Context& context, Report& report) {
  if (context.cluster.flags.config_overrides ||
      context.config.option("SlurmctldParameters", "node_reg_mem_percent")) {
    return;
  }
  std::set<std::uint64_t> reported;
  for (const Setting* setting : settings_in_use(context.cluster.groups, "RealMemory")) {
    const std::uint64_t size = parse_number(setting->value).value_or(0);
    if (!is_module_size(size) || !reported.insert(size).second) continue;
    report.note(
        setting->span(),
        fmt::format("{} MB is exactly {} GiB, and a machine of that size reports less", size, size / 1024),
        "A node with less than RealMemory is drained. Compare with `slurmd -C` on the node.");
  }
}

}  // namespace

extern const Rule nominal_memory_rule{
    .name = "nominal-memory",
    .severity = Severity::note,
    .stage = Stage::meaning,
    .summary = "RealMemory looks like the size of the memory modules.",
    .explanation =
        "The kernel and the firmware keep some memory, so a machine reports less than was installed. A node "
        "that reports less than RealMemory is drained. The files cannot show what the node has, so this is "
        "only a note.",
    .bad = "NodeName=n[1-4] CPUs=8 RealMemory=16384\n",
    .good = "NodeName=n[1-4] CPUs=8 RealMemory=15800\n",
    .check = check_nominal_memory,
};

}  // namespace confc::lint
