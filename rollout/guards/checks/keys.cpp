#include <map>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

// The keys with which all hosts prove to one another who they are.
bool is_shared_key(const std::string& name) {
  const std::string last = file_name_of(name);
  return last == "munge.key" || last == "slurm.key" || last == "slurm.jwks";
}

std::string rotation_steps(const std::string& name) {
  const bool munge = file_name_of(name) == "munge.key";
  return fmt::format(
      "Hosts with different keys cannot talk, and {} takes the new one whenever it next starts. Change it by "
      "hand:\n"
      "1. Let the running jobs end: their steps hold the old key.\n"
      "2. Stop slurmctld, slurmdbd, slurmd{} everywhere.\n"
      "3. Copy the key to every host, also that of slurmdbd and the login hosts, with the old one's owner "
      "and mode.\n"
      "4. {}tart slurmdbd, slurmctld and the rest, in that order. Then run confc again.",
      munge ? "munged" : "each daemon", munge ? " and slurmrestd" : " and sackd",
      munge ? "Restart munged everywhere. S" : "S");
}

void check_shared_keys(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  // Under auth/slurm, a slurm.jwks that comes or goes changes the key too, because it outranks slurm.key.
  const auto stays_in_use = [&](const std::string& name) {
    return facts.versions.old_uses.files.contains(name) && facts.versions.uses.files.contains(name);
  };
  const bool has_jwks = find_file(facts.versions.old_files, "slurm.jwks") != nullptr;
  std::map<std::string, Tally> changed;
  for (const HostPlan& host : plan.hosts) {
    for (const FileWrite& write : host.files.writes) {
      if (!is_shared_key(write.name) || write.old_sum == write.new_sum) continue;
      if (!write.old_sum.empty()) {
        changed[write.name].add(host.name, write.name + " would be replaced by another key");
      } else if (write.name == "slurm.jwks" && stays_in_use(write.name) && !has_jwks) {
        changed[write.name].add(host.name, "slurm.jwks would take the place of slurm.key");
      }
    }
    for (const std::string& name : host.files.removals) {
      if (is_shared_key(name) && stays_in_use(name)) changed[name].add(host.name, name + " would be removed");
    }
  }
  for (const auto& [name, tally] : changed) {
    for (const std::string& line : tally.lines()) objections.refuse(line, rotation_steps(name));
  }
}

}  // namespace

extern const Guard keys_guard{
    .name = "keys",
    .check = check_shared_keys,
};

}  // namespace confc::rollout
