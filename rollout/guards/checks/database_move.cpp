#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

// slurmdbd creates a database that does not exist, and then answers as if all were well.
void check_database_move(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.slurmdbd || !facts.slurmdbd.before) return;
  for (const auto& setting : {std::pair{"StorageHost", "localhost"}, std::pair{"StoragePort", "3306"},
                              std::pair{"StorageLoc", "slurm_acct_db"}}) {
    const std::string_view key = setting.first;
    const auto value_in = [&](const Config& config) {
      const std::string_view value = config.slurmdbd.settings.text(key);
      return value.empty() || value == "127.0.0.1" ? setting.second : value;
    };
    if (value_in(*facts.slurmdbd.before) == value_in(*facts.slurmdbd.after)) continue;
    objections.refuse(
        printable(fmt::format("with {} {} → {}, slurmdbd would use another database", key,
                              value_in(*facts.slurmdbd.before), value_in(*facts.slurmdbd.after))),
        "Copy the data there first. In an empty one, no user has an association.");
  }
}

}  // namespace

extern const Guard database_move_guard{
    .name = "database-move",
    .override_flag = "--allow-database-move",
    .override_help = "Point slurmdbd at another database",
    .check = check_database_move,
};

}  // namespace confc::rollout
