#include "compiler/lint/support/accounts.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/accounting/read.h"
#include "compiler/source/text.h"
#include "compiler/syntax/entries.h"

namespace confc::lint {
namespace {

using accounting::Entity;

// The name comes first.
std::vector<syntax::Slice> parts_of_line(std::string_view line, Entity entity) {
  std::vector<syntax::Slice> parts;
  if (entity != Entity::reservation) {
    for (const syntax::EntryField& field : syntax::parse_entry_line(line).fields)
      parts.push_back({field.key.begin, field.value.end});
    return parts;
  }
  for (const syntax::WordPiece& piece : syntax::parse_command_line(line)) {
    if (piece.begins_word) parts.push_back(piece.text);
    parts.back().end = piece.text.end;
  }
  return parts;
}

Span find_part(const Context& context, const Declaration& declaration,
               const accounting::AttributeFacts* wanted) {
  const FileId file = declaration.entity == Entity::reservation ? reservations_file_id : accounts_file_id;
  const SourceFile& source = *accounting_source(context.config, file);
  const Span line = accounting::span_of_line(source, declaration.line);
  const std::string_view text = std::string_view(source.bytes()).substr(line.begin, line.end - line.begin);
  const std::vector<syntax::Slice> parts = parts_of_line(text, declaration.entity);
  if (parts.empty()) return {file, line.begin, line.end};
  const auto found = std::ranges::find_if(parts, [&](syntax::Slice part) {
    const std::size_t key_end = part.of(text).find_first_of("+-=");
    return wanted != nullptr && key_end != std::string_view::npos &&
           find_attribute(declaration.entity, trim(part.of(text).substr(0, key_end))).facts == wanted;
  });
  const syntax::Slice part = found == parts.end() ? parts.front() : *found;
  return {file, line.begin + part.begin, line.begin + part.end};
}

bool lists_name(std::string_view list, std::string_view name) {
  return std::ranges::any_of(split(list), [&](std::string_view item) { return iequals(item, name); });
}

}  // namespace

const SourceFile* accounting_source(const Config& config, FileId file) {
  if (file == accounts_file_id) return &config.accounts_file->source;
  return file == reservations_file_id ? &config.reservations_file->source : nullptr;
}

std::string Declaration::title() const {
  return printable(key != nullptr ? to_string(*key) : fmt::format("{} {}", to_string(entity), name));
}

Declaration declaration_of(const accounting::Qos& qos) {
  return {Entity::qos, qos.name, qos.values, qos.line};
}
Declaration declaration_of(const accounting::User& user) {
  return {Entity::user, user.name, user.values, user.line};
}

Declaration declaration_of(const accounting::Association& association) {
  return {Entity::association, association.key.account, association.values, association.line,
          &association.key};
}

Declaration declaration_of(const accounting::Reservation& reservation) {
  return {Entity::reservation, reservation.name, reservation.values, reservation.line};
}

void for_each_declaration(const Context& context, const std::function<void(const Declaration&)>& visit) {
  if (const auto& file = context.config.accounts_file) {
    for (const auto& qos : file->accounting.qos) visit(declaration_of(qos));
    for (const auto& account : file->accounting.accounts)
      visit({Entity::account, account.name, account.values, account.line});
    for (const auto& user : file->accounting.users) visit(declaration_of(user));
    for (const auto& association : file->accounting.associations) visit(declaration_of(association));
  }
  if (const auto& file = context.config.reservations_file) {
    for (const auto& reservation : file->reservations.all) visit(declaration_of(reservation));
  }
}

Span place_of(const Context& context, const Declaration& declaration) {
  return find_part(context, declaration, nullptr);
}

Span place_of(const Context& context, const Declaration& declaration, accounting::Attribute attribute) {
  return find_part(context, declaration, &facts_of(attribute));
}

const accounting::Accounting* whole_accounting(const Context& context) {
  const auto& file = context.config.accounts_file;
  return file && file->mistakes.empty() ? &file->accounting : nullptr;
}

std::vector<const accounting::Reservation*> whole_reservations(const Context& context) {
  std::vector<const accounting::Reservation*> whole;
  const auto& file = context.config.reservations_file;
  if (!file) return whole;
  for (const accounting::Reservation& reservation : file->reservations.all) {
    const Span line = accounting::span_of_line(file->source, reservation.line);
    const auto mistake = std::ranges::lower_bound(file->mistakes, line.begin, {},
                                                  [](const auto& each) { return each.span.begin; });
    if (mistake == file->mistakes.end() || mistake->span.begin >= line.end) whole.push_back(&reservation);
  }
  return whole;
}

bool knows_slurm_conf(const Context& context) {
  return context.config.slurm.root && !context.config.slurm.incomplete;
}

bool is_tracked_tres(const Context& context, std::string_view name) {
  if (lists_name("cpu,mem,energy,node,billing,fs/disk,vmem,pages", name)) return true;
  const bool comes_with_gpus =
      context.release >= Release::v23_02 && (iequals(name, "gres/gpumem") || iequals(name, "gres/gpuutil"));
  return context.config.option("AccountingStorageTRES", name) ||
         (comes_with_gpus && context.config.option("AccountingStorageTRES", "gres/gpu"));
}

std::vector<const Partition*> partitions_using(const Cluster& cluster, std::string_view qos) {
  std::vector<const Partition*> own;
  std::vector<const Partition*> admitting;
  for (const Partition& partition : cluster.partitions) {
    const std::string_view allowed = partition.settings.text("AllowQos");
    const bool is_open = allowed.empty() || iequals(allowed, "ALL");
    if (iequals(partition.settings.text("QOS"), qos)) own.push_back(&partition);
    if (is_open ? !lists_name(partition.settings.text("DenyQos"), qos) : lists_name(allowed, qos))
      admitting.push_back(&partition);
  }
  return own.empty() ? admitting : own;
}

std::string quote_field(accounting::Attribute attribute, const accounting::AttributeValue& value) {
  return printable(fmt::format("`{}={}`", facts_of(attribute).command, format_value(attribute, value)));
}

std::string NameSuggester::remedy_for(std::string_view name) {
  constexpr std::size_t most_looked_up = 20;
  const auto known = known_.find(std::string(name));
  if (known != known_.end()) return known->second;
  if (known_.size() == most_looked_up) return otherwise_;
  return known_[std::string(name)] = suggestion(name, names_, otherwise_);
}

}  // namespace confc::lint
