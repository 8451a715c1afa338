#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/glob.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

// Backups and staging files are safe from a pattern only while it spells out no leading dot.
void refuse_hidden_matches(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const std::string& pattern : facts.versions.patterns()) {
    const auto matches_ours = [&](const ManagedFile& file) {
      const std::string folder = folder_of(file.name);
      const std::string name = file_name_of(file.name);
      return glob_matches(pattern, join_path(folder, "." + name + ".confc-0123456789abcdef")) ||
             glob_matches(pattern, join_path(folder, ".backups/" + name + ".bak20260101000000"));
    };
    if (std::ranges::none_of(plan.intent.files, matches_ours)) continue;
    objections.refuse(pattern + " would match the hidden files in which confc stages and backs up",
                      "Use a pattern that matches no name with a leading dot.");
  }
}

void check_files(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  Tally odd;
  Tally unplaced;
  Tally left;
  Tally still_used;
  for (const HostPlan& host : plan.hosts) {
    for (const FileWrite& write : host.files.writes) {
      if (write.old_sum == remote::not_a_file) odd.add(host.name, write.path + " is no regular file");
      if (!plan.intent.options.copy)
        unplaced.add(host.name,
                     write.name + (write.old_sum.empty() ? " is missing" : " is not the new file"));
    }
    for (const std::string& name : host.files.left_alone) {
      if (const std::string* pattern = facts.versions.uses.pattern_of(name)) {
        still_used.add(host.name,
                       fmt::format("{} is not among the new files, but {} still matches it", name, *pattern));
      } else {
        left.add(host.name, name + " is not among the new files, and is left alone");
      }
    }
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
  for (const std::string& line : still_used.lines()) {
    objections.warn(line,
                    "Slurm goes on using it. --prune removes it, provided that the configuration's folder "
                    "has that subfolder.");
  }
  refuse_hidden_matches(facts, plan, objections);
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
