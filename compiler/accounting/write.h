#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/model.h"

namespace confc::accounting {

// accounts.cfg, laid out as `sacctmgr dump` does it. Reading the text gives the same value again.
std::string write_accounts(const Accounting& accounting);

// Its lines, each without a newline. A Parent line has neither pointer.
struct AccountsLine {
  std::string text;
  const Qos* qos = nullptr;
  const Association* association = nullptr;
};

std::vector<AccountsLine> accounts_lines(const Accounting& accounting);
std::string qos_line(const Qos& qos);
std::string parent_line(std::string_view account);

// reservations.cfg: a line for each reservation.
std::string write_reservations(const Reservations& reservations);
std::string reservation_line(const Reservation& reservation);

// What follows `scontrol create reservation`, unquoted: {"ReservationName=maint", "StartTime=now", ...}
std::vector<std::string> reservation_arguments(const Reservation& reservation);

// For people, by the names that commands use: `MaxWall=1:00:00 Description="lab 3"`
std::string field_text(Attribute attribute, const AttributeValue& value);
std::string fields_text(const AttributeValues& values);

}  // namespace confc::accounting
