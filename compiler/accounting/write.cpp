#include "compiler/accounting/write.h"

#include <algorithm>
#include <utility>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

// `sacctmgr load` takes a # for a comment even inside quotes. No spelling holds a line break.
std::string escaped_for_dump(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c == '\n' || c == '\r' ? ' ' : c;
  }
  return out;
}

// In a text with both kinds of quote, one becomes the backtick that sacctmgr would store.
std::string quoted_for_dump(std::string_view text) {
  std::string escaped = escaped_for_dump(text, "\\#");
  const char quote = text.find('\'') == std::string_view::npos ? '\'' : '"';
  std::ranges::replace(escaped, quote, '`');
  return quote + escaped + quote;
}

std::string dump_value(const AttributeFacts& facts, const AttributeValue& value) {
  if (facts.kind == AttributeKind::minutes) return std::to_string(std::get<std::uint64_t>(value));
  std::string text = format_value(facts.attribute, value);
  if (facts.kind == AttributeKind::tres && text.find_first_of("\\#'\" ") == std::string::npos) {
    // Only after a slash does sacctmgr take a colon for part of the value, and only once.
    const auto is_plain = [](const TresAmount& amount) {
      const std::size_t colon = amount.name.find(':');
      return colon == std::string::npos || (amount.name.find('/') < colon && amount.name.rfind(':') == colon);
    };
    if (std::ranges::all_of(std::get<TresAmounts>(value), is_plain)) return text;
  }
  // A dump gives PreemptExemptTime in seconds, which `sacctmgr load` takes for minutes. A time is one for
  // both.
  const bool is_number =
      std::holds_alternative<double>(value) ||
      (std::holds_alternative<std::uint64_t>(value) && text.find(':') == std::string::npos);
  return is_number ? text : quoted_for_dump(text);
}

void append_values(std::string& out, const AttributeValues& values) {
  for (const auto& [attribute, value] : values) {
    out += ':';
    out += facts_of(attribute).name;
    out += '=';
    out += dump_value(facts_of(attribute), value);
  }
}

AccountsLine association_line(const Accounting& accounting, const Association& association) {
  std::string out;
  const AssociationKey& key = association.key;
  if (association.is_user()) {
    out += "User - " + quoted_for_dump(key.user);
    if (!key.partition.empty()) out += ":Partition=" + quoted_for_dump(key.partition);
    if (const User* user = accounting.find_user(key.user)) append_values(out, user->values);
  } else if (association.is_root()) {
    out += "Cluster - " + quoted_for_dump(accounting.cluster);
  } else {
    out += "Account - " + quoted_for_dump(key.account);
    if (const Account* account = accounting.find_account(key.account)) append_values(out, account->values);
  }
  append_values(out, association.values);
  return {.text = std::move(out), .association = &association};
}

std::string quoted_for_shell(std::string_view argument) {
  const std::size_t value = argument.find('=') + 1;
  if (argument.find_first_of(" \t\r\n\f\v#\\'\"$`;&|<>()*?!", value) == std::string_view::npos)
    return std::string(argument);
  return std::string(argument.substr(0, value)) + '"' + escaped_for_dump(argument.substr(value), "\\\"$`") +
         '"';
}

}  // namespace

std::string qos_line(const Qos& qos) {
  std::string out = "QOS - " + quoted_for_dump(qos.name);
  append_values(out, qos.values);
  return out;
}

std::string parent_line(std::string_view account) { return "Parent - " + quoted_for_dump(account); }

std::vector<AccountsLine> accounts_lines(const Accounting& accounting) {
  std::vector<AccountsLine> lines;
  for (const Qos& qos : accounting.qos) lines.push_back({qos_line(qos), &qos});
  const AssociationTree tree(accounting);
  if (const Association* root = accounting.find_association(root_account))
    lines.push_back(association_line(accounting, *root));
  const std::string* parent = nullptr;
  for (const Association* above : tree.top_down()) {
    for (const Association* association : tree.children(*above)) {
      if (parent == nullptr || *parent != association->above())
        lines.push_back({parent_line(association->above())});
      parent = &association->above();
      lines.push_back(association_line(accounting, *association));
    }
  }
  return lines;
}

std::string write_accounts(const Accounting& accounting) {
  std::string out;
  for (const AccountsLine& line : accounts_lines(accounting)) out += line.text + '\n';
  return out;
}

std::vector<std::string> reservation_arguments(const Reservation& reservation) {
  std::vector<std::string> arguments{"ReservationName=" + reservation.name};
  for (const auto& [attribute, value] : reservation.values)
    arguments.push_back(std::string(facts_of(attribute).command) + "=" + format_value(attribute, value));
  return arguments;
}

std::string reservation_line(const Reservation& reservation) {
  std::vector<std::string> words = reservation_arguments(reservation);
  for (std::string& word : words) word = quoted_for_shell(word);
  return join(words, " ");
}

std::string write_reservations(const Reservations& reservations) {
  std::string out;
  for (const Reservation& reservation : reservations.all) out += reservation_line(reservation) + '\n';
  return out;
}

std::string field_text(Attribute attribute, const AttributeValue& value) {
  const std::string text = format_value(attribute, value);
  return std::string(facts_of(attribute).command) +
         (text.find(' ') == std::string::npos ? "=" + text : "=\"" + text + '"');
}

std::string fields_text(const AttributeValues& values) {
  std::vector<std::string> fields;
  for (const auto& [attribute, value] : values) fields.push_back(field_text(attribute, value));
  return join(fields, " ");
}

}  // namespace confc::accounting
