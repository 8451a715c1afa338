#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_files(const Facts& facts, const Plan& plan, Objections& objections) {
  Tally odd;
  Tally unplaced;
  Tally left;
  for (const HostPlan& host : plan.hosts) {
    for (const FileWrite& write : host.files.writes) {
      if (write.old_sum == remote::not_a_file) odd.add(host.name, write.path + " is no regular file");
      if (!plan.intent.options.copy)
        unplaced.add(host.name,
                     write.name + (write.old_sum.empty() ? " is missing" : " is not the new file"));
    }
    for (const std::string& name : host.files.left_alone)
      left.add(host.name, name + " is not among the new files, and is left alone");
  }
  for (const std::string& line : odd.lines()) objections.refuse(line, "Move it out of the way.");
  for (const std::string& line : unplaced.lines())
    objections.refuse(line, "Place the files first, or leave out --no-copy.");
  for (const std::string& line : left.lines()) {
    objections.warn(
        line, plan.intent.options.prune
                  ? "It is still included, so --prune keeps it."
                  : "Add it to them to roll it out too. If Slurm can do without it, --prune removes it.");
  }
  if (!plan.reversible) {
    objections.warn(
        fmt::format("the files on {} were changed by other means, and slurmctld has not read them yet",
                    facts.site.head),
        "confc has no backup of what they replaced, so it cannot roll this run back by itself.");
  }
}

}  // namespace

extern const Guard files_guard{
    .name = "files",
    .check = check_files,
};

}  // namespace confc::rollout
