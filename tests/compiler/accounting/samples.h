#pragma once

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "compiler/accounting/read.h"

namespace confc::accounting {

inline constexpr std::string_view sample_accounts = R"(# A dump, with a comment.
QOS - 'normal':Description='Normal QOS default':Priority=50
QOS - 'high':Description='high':Flags='DenyOnLimit,OverPartQOS':MaxJobsPU=3:Preempt='normal':PreemptExemptTime=300
Cluster - 'demo':Fairshare=1:MaxTRESPerJob=node=8:QOS='normal'
Parent - 'root'
User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1
Account - 'science':Description='science':Organization='science':GrpTRES=cpu=64,gres/gpu:a100=3:MaxJobs=10:QOS='+high'
Parent - 'science'
Account - 'physics':Fairshare=2147483647:MaxTRESPerJob=mem=1.50G:MaxWallDurationPerJob=1440
Parent - 'physics'
User - 'ann':DefaultAccount='physics':Coordinator='physics':Fairshare=1
User - 'bob':Partition='gpu':DefaultAccount='physics':MaxJobs=2:QOS='-normal'
)";

inline Accounting accounts_of(std::string_view text) {
  AccountsFile file = read_accounts({"accounts.cfg", std::string(text)});
  for (const InputMistake& mistake : file.mistakes) ADD_FAILURE() << mistake.message << " in " << text;
  return file.accounting;
}

inline Reservations reservations_of(std::string_view text) {
  ReservationsFile file = read_reservations({"reservations.cfg", std::string(text)});
  for (const InputMistake& mistake : file.mistakes) ADD_FAILURE() << mistake.message << " in " << text;
  return file.reservations;
}

inline std::string shown(const AttributeValues& values, Attribute attribute) {
  const AttributeValue* value = values.find(attribute);
  return value == nullptr ? "unset" : format_value(attribute, *value);
}

}  // namespace confc::accounting
