#pragma once

#include <string>

#include "compiler/accounting/changes.h"
#include "compiler/diff/diff.h"

// From the changes of accounts and reservations to those that are shown. Their costs are left open.
namespace confc::diff {

// Of a TRES limit, only the TRES that differ are named.
Change change_of(const accounting::AttributeChange& change, Change::Area area, accounting::Entity entity);

// An entry that comes or goes.
Change whole_change(bool added, Change::Area area, std::string subject, std::string item, std::string values);
// Without the fields that only repeat a default or `name`.
std::string summary_of(const accounting::AttributeValues& values, accounting::Entity entity,
                       std::string_view name = {});

}  // namespace confc::diff
