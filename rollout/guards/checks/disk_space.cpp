#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_disk_space(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  // Blocks, folder entries, and whatever else writes to that disk meanwhile.
  constexpr std::uint64_t slack_kb = 64;
  Tally full;
  Tally unknown;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    if (plan.hosts[i].files.writes.empty()) continue;
    if (!facts.hosts[i].free_kb) {
      if (!is_out_of_use(facts, facts.hosts[i]))
        unknown.add(plan.hosts[i].name,
                    "cannot tell how much room its disk has: " + facts.hosts[i].free_kb.error().cause);
      continue;
    }
    std::uint64_t needed_kb = slack_kb;
    for (const FileWrite& write : plan.hosts[i].files.writes) {
      // Twice, for a file system on which the backup cannot be a hard link.
      needed_kb += 2 * (write.bytes->size() / 1024 + 4);
    }
    if (*facts.hosts[i].free_kb < needed_kb) {
      full.add(plan.hosts[i].name,
               fmt::format("the disk of {} has less than {} KB free", plan.hosts[i].files.folder, needed_kb));
    }
  }
  for (const std::string& line : full.lines()) objections.refuse(line, "Free some space.");
  for (const std::string& line : unknown.lines()) objections.refuse(line);
}

}  // namespace

extern const Guard disk_space_guard{
    .name = "disk-space",
    .override_flag = "--allow-low-disk",
    .override_help = "Try hosts whose disks seem too full",
    .check = check_disk_space,
};

}  // namespace confc::rollout
