#include "compiler/schema/upgrade_path.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {

Release oldest_predecessor(Release release) {
  const int window = release >= Release::v24_11 ? 3 : 2;
  return static_cast<Release>(std::max(static_cast<int>(release) - window, 0));
}

bool can_take_over(Release from, Release to) { return oldest_predecessor(to) <= from && from <= to; }

std::vector<Release> upgrade_path(Release from, Release to) {
  std::vector<Release> path;
  while (from < to) {
    Release next = to;
    while (!can_take_over(from, next)) next = static_cast<Release>(static_cast<int>(next) - 1);
    path.push_back(next);
    from = next;
  }
  return path;
}

std::string describe_upgrade(Release from, Release to) {
  if (to < from) {
    return fmt::format(
        "Slurm has no downgrade. Let all jobs end, stop every daemon, and start {0} on the StateSaveLocation "
        "and the database that were backed up under {0}, or on empty ones.",
        to_string(to));
  }
  std::vector<std::string> steps;
  for (const Release release : upgrade_path(from, to)) steps.emplace_back(to_string(release));
  return fmt::format(
      "Upgrade to {}. Each time install slurmdbd first, then slurmctld, then slurmd, then the commands, and "
      "let "
      "the jobs that were running end before the next step.",
      join(steps, ", then to "));
}

}  // namespace confc
