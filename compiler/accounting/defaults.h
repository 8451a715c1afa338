#pragma once

#include "compiler/accounting/model.h"

// What sacctmgr gives an entry that is added without it.
namespace confc::accounting {

// Whether a description, organization or default account is that one.
bool is_implied(const Qos& qos, Attribute attribute, const AttributeValue& value);
bool is_implied(const Accounting& accounting, const Account& account, Attribute attribute,
                const AttributeValue& value);
bool is_implied(const User& user, Attribute attribute, const AttributeValue& value);

// States the default account of each user who has several accounts, so that the order of lines decides
// nothing.
void state_default_accounts(Accounting& accounting);

// The same accounts with only what must be said: no fallback, and nothing implied.
Accounting without_defaults(Accounting accounting);

}  // namespace confc::accounting
