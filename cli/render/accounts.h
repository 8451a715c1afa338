#pragma once

#include <iosfwd>
#include <string>

#include "cli/render/json.h"
#include "compiler/accounting/model.h"

namespace confc::cli {

// Which associations to show. An empty name leaves that open.
struct AssociationFilter {
  std::string user;
  std::string account;  // with all below it
};

// The QOS, and the tree of accounts with each value in force and where it comes from.
void print_accounts(std::ostream& out, const accounting::Accounting& accounts,
                    const AssociationFilter& filter);
Json accounts_json(const accounting::Accounting& accounts, const AssociationFilter& filter);

void print_reservations(std::ostream& out, const accounting::Reservations& reservations);
Json reservations_json(const accounting::Reservations& reservations);

}  // namespace confc::cli
