#pragma once

#include <string>

#include "compiler/accounting/changes.h"
#include "compiler/diff/diff.h"

// From the changes of accounts and reservations to those that are shown. Neither function sets a cost.
namespace confc::diff {

// Of a TRES limit, only the TRES that differ are named.
Change change_of(const accounting::AttributeChange& change, Change::Area area, accounting::Entity entity);

// An entry that comes or goes. `values` are shown without those that only repeat a default or `name`.
Change whole_change(bool added, Change::Area area, std::string subject, std::string item, std::string values);
std::string summary_of(const accounting::AttributeValues& values, accounting::Entity entity,
                       std::string_view name = {});

}  // namespace confc::diff
