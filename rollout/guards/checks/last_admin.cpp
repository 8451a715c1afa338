#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

std::vector<std::string> administrators_of(const Accounting& accounting, bool with_root) {
  std::vector<std::string> names;
  for (const accounting::User& user : accounting.users) {
    if (user.values.text(Attribute::admin_level) == "Administrator" && (with_root || user.name != "root"))
      names.push_back(user.name);
  }
  return names;
}

// Every database has root as an administrator, which is no help to people who may not become root.
void check_last_admin(const FleetFacts& facts, const Plan& /*plan*/, Objections& objections) {
  for (const bool with_root : {true, false}) {
    const std::vector<std::string> before = administrators_of(facts.accounts.now.accounting, with_root);
    if (before.empty() || !administrators_of(facts.accounts.goal.accounting, with_root).empty()) continue;
    return objections.refuse(
        printable(fmt::format("{} would lose AdminLevel=Administrator, and no administrator{} would be left",
                              join(before, " and "), with_root ? "" : " but root")),
        "Declare a user with AdminLevel='Administrator'.");
  }
}

}  // namespace

extern const Guard last_admin_guard{
    .name = "last-admin",
    .override_flag = "--allow-no-admin",
    .override_help = "Take the rights of the database's last administrator",
    .check = check_last_admin,
};

}  // namespace confc::rollout
