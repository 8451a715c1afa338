#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/accounting/model.h"
#include "remote/hosts/hosts.h"

namespace confc::test {

// slurmdbd behind sacctmgr, for the cluster `lab`. It refuses what 24.11 refuses, but with the exit status 0
// that 22.05 gives.
struct FakeDatabase {
  explicit FakeDatabase(const std::string& accounts_file = {});

  remote::Answer command(std::vector<std::string> words);

  accounting::Accounting accounting;
  std::vector<std::string> tres{"cpu", "mem", "node"};
  std::vector<std::string> other_cluster_qos;  // which the associations of the cluster `far` have
  std::vector<std::string> changes;            // every command but `show`
  std::vector<std::string> refused;
  bool down = false;
  // With a value it is 22.05, which sees a loop when it follows the Preempt list of one of these QOS.
  std::optional<std::set<std::string>> misread_lists;

 private:
  std::string show(const std::string& entity, const std::string& columns) const;
};

}  // namespace confc::test
