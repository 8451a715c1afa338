#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

// What associations and QOS have used so far. Only the controller knows it: the database has no decay.
namespace confc::live {

// That of a QOS, or else of an association.
struct LiveUsage {
  std::string qos;
  std::string account;
  std::string user;
  std::string partition;
  double raw = 0;  // in billing units times seconds
  double wall_minutes = 0;
  std::map<std::string, std::uint64_t> tres_minutes;
  std::optional<double> fair_share;  // as sshare shows it
};

// Reads `scontrol --oneliner show assoc_mgr`.
Result<std::vector<LiveUsage>> read_usage(std::string_view text);

// Whether the same text makes this user an operator or an administrator.
bool is_operator(std::string_view text, std::string_view user);

// The command whose output add_fair_shares takes.
std::vector<std::string> sshare_command();
Result<void> add_fair_shares(std::vector<LiveUsage>& usage, std::string_view text);

}  // namespace confc::live
