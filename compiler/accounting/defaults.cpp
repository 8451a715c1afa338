#include "compiler/accounting/defaults.h"

#include <unordered_map>
#include <utility>

#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

bool is_text(const AttributeValue& value, std::string_view text) {
  return iequals(std::get<std::string>(value), text);
}

// By user, the one account in which they are; empty for a user who is in several.
std::unordered_map<std::string_view, std::string_view> only_accounts(const Accounting& accounting) {
  std::unordered_map<std::string_view, std::string_view> accounts;
  for (const Association& association : accounting.associations) {
    if (!association.is_user()) continue;
    std::string_view& account =
        accounts.try_emplace(association.key.user, association.key.account).first->second;
    if (account != association.key.account) account = {};
  }
  return accounts;
}

template <typename IsDefault>
void drop_values(AttributeValues& values, IsDefault is_default) {
  AttributeValues kept;
  for (const auto& [attribute, value] : values) {
    if (!is_default(attribute, value)) kept.set(attribute, value);
  }
  values = std::move(kept);
}

}  // namespace

bool is_implied(const Qos& qos, Attribute attribute, const AttributeValue& value) {
  return attribute == Attribute::description &&
         is_text(value, qos.name == normal_qos ? "Normal QOS default" : qos.name);
}

bool is_implied(const Accounting& accounting, const Account& account, Attribute attribute,
                const AttributeValue& value) {
  if (attribute != Attribute::organization)
    return attribute == Attribute::description && is_text(value, account.name);
  const Association* own = accounting.find_association(account.name);
  return is_text(value, own == nullptr || own->parent == root_account ? account.name : own->parent);
}

bool is_implied(const User& user, Attribute attribute, const AttributeValue& value) {
  return attribute == Attribute::default_account && is_text(value, user.first_account);
}

void state_default_accounts(Accounting& accounting) {
  auto accounts = only_accounts(accounting);
  for (User& user : accounting.users) {
    if (accounts[user.name].empty())
      user.values.set(Attribute::default_account, std::string(user.default_account()));
  }
}

Accounting without_defaults(Accounting accounting) {
  state_default_accounts(accounting);
  for (Qos& qos : accounting.qos) {
    drop_values(qos.values, [&](Attribute attribute, const AttributeValue& value) {
      return is_fallback(attribute, value, Entity::qos) || is_implied(qos, attribute, value);
    });
  }
  for (Account& account : accounting.accounts) {
    drop_values(account.values, [&](Attribute attribute, const AttributeValue& value) {
      return is_implied(accounting, account, attribute, value);
    });
  }
  auto accounts = only_accounts(accounting);
  for (User& user : accounting.users) {
    if (accounts[user.name] == user.default_account()) user.values.erase(Attribute::default_account);
  }
  for (Association& association : accounting.associations)
    drop_values(association.values, [](Attribute attribute, const AttributeValue& value) {
      return is_fallback(attribute, value);
    });
  return accounting;
}

}  // namespace confc::accounting
