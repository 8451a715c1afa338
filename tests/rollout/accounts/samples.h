#pragma once

#include <string>

#include "tests/rollout/fake/drive.h"

namespace confc::test {

inline std::string accounted_conf(const std::string& more = {}) {
  return fleet_conf("n[1-2]",
                    "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost=db\n"
                    "AccountingStorageEnforce=limits,qos\n" +
                        more);
}

// What every database has, followed by more lines under root.
inline std::string accounts_file(const std::string& qos_lines, const std::string& lines) {
  return "QOS - 'normal'\n" + qos_lines +
         "Cluster - 'lab':QOS='normal'\nParent - 'root'\nUser - "
         "'root':DefaultAccount='root':AdminLevel='Administrator'\n" +
         lines;
}

inline FakeFleet accounted_fleet(const std::string& accounts = {},
                                 const std::string& conf = accounted_conf()) {
  FakeFleet fleet(conf);
  fleet.database.emplace(accounts);
  return fleet;
}

inline rollout::Intent accounts_intent(const std::string& accounts, rollout::RunOptions options = {},
                                       const std::string& conf = accounted_conf()) {
  rollout::Intent intent = intent_for(conf, std::move(options));
  intent.accounts.accounts = accounts;
  return intent;
}

}  // namespace confc::test
