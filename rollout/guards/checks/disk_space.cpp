#include <fmt/format.h>

#include "rollout/guards/guard.h"
#include "rollout/hosts/tally.h"

namespace confc::rollout {
namespace {

void check_disk_space(const Facts& facts, const Plan& plan, Objections& objections) {
  // Blocks, folder entries, and whatever else writes to that disk meanwhile.
  constexpr std::uint64_t slack_kb = 64;
  Tally full;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    if (plan.hosts[i].writes.empty() || !facts.hosts[i].free_kb) continue;
    std::uint64_t needed_kb = slack_kb;
    for (const auto& [name, old_sum] : plan.hosts[i].writes) {
      // Twice, for a file system on which the backup cannot be a hard link.
      needed_kb += 2 * (find_file(plan.intent.files, name)->bytes.size() / 1024 + 4);
    }
    if (*facts.hosts[i].free_kb < needed_kb) {
      full.add(plan.hosts[i].name,
               fmt::format("the disk of {} has less than {} KB free", plan.hosts[i].config_dir, needed_kb));
    }
  }
  for (const std::string& line : full.lines()) objections.refuse(line, "Free some space.");
}

}  // namespace

extern const Guard disk_space_guard{
    .name = "disk-space",
    .override_flag = "--allow-low-disk",
    .override_help = "Try hosts whose disks seem too full",
    .check = check_disk_space,
};

}  // namespace confc::rollout
