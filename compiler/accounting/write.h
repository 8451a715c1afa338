#pragma once

#include <string>
#include <vector>

#include "compiler/accounting/model.h"

namespace confc::accounting {

// accounts.cfg, laid out as `sacctmgr dump` does it. Reading the text gives the same value again.
std::string write_accounts(const Accounting& accounting);

// reservations.cfg: a line for each reservation.
std::string write_reservations(const Reservations& reservations);

// What follows `scontrol create reservation`, unquoted: {"ReservationName=maint", "StartTime=now", ...}
std::vector<std::string> reservation_arguments(const Reservation& reservation);

}  // namespace confc::accounting
