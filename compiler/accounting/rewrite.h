#pragma once

#include <string>

#include "compiler/accounting/read.h"

// Edits a hand-kept file so that it declares what is wanted. Only the lines of entries that differ are
// written anew, and they keep their comments. The file must have no mistakes.
namespace confc::accounting {

std::string rewrite_accounts(const AccountsFile& file, const Accounting& wanted);
std::string rewrite_reservations(const ReservationsFile& file, const Reservations& wanted);

}  // namespace confc::accounting
