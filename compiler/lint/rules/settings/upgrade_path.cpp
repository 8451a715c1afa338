#include "compiler/schema/upgrade_path.h"

#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_upgrade_path(const Context& context, Report& report) {
  const auto sections = context.config.sections();
  if (!context.upgrade || sections.empty()) return;
  const Span start{*sections.front()->root, 0, 0};
  const Release to = context.release;
  if (const auto from = context.upgrade->from; !from) {
    report
        .note(start,
              fmt::format("the present release is not named, and Slurm {0} can take over only from {1}",
                          to_string(to), to_string(ReleaseSet::between(oldest_predecessor(to), to))),
              "Name it with --slurm-version, to learn which releases to pass through.")
        .stands_alone = true;
  } else if (!can_take_over(*from, to)) {
    report
        .error(start, {.slurmctld = true, .slurmdbd = true},
               fmt::format("Slurm {} cannot read the saved state or the database of {}", to_string(to),
                           to_string(*from)),
               describe_upgrade(*from, to))
        .stands_alone = true;
  }
}

}  // namespace

extern const Rule upgrade_path_rule{
    .name = "upgrade-path",
    .summary = "The release of `--upgrade-to` cannot take over from the present one.",
    .explanation =
        "A release reads the saved state and the database of the two before it, and from 24.11 of the three "
        "before it. Beyond that, and after any downgrade, slurmctld and slurmdbd do not start, and running "
        "jobs are lost. Pass through releases in between, and lint the files for each.",
    .bad = "# confc lint --slurm-version 22.05 --upgrade-to 24.11\n",
    .good = "# confc lint --slurm-version 22.05 --upgrade-to 23.11\n",
    .example_release = Release::v24_11,
    .example_upgrade = Upgrade{Release::v22_05},
    .check = check_upgrade_path,
};

}  // namespace confc::lint
