#include "compiler/accounting/rewrite.h"

#include <set>
#include <utility>

#include "compiler/accounting/changes.h"
#include "compiler/accounting/write.h"
#include "compiler/source/edit.h"
#include "compiler/syntax/entries.h"

namespace confc::accounting {
namespace {

class LineEditor {
 public:
  explicit LineEditor(const SourceFile& source)
      : source_(source), newline_(source.bytes().find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

  // `lead` and `trail` are whole lines to put around it.
  void replace(DeclaredLine line, bool is_reservation, const std::string& text, const std::string& lead = {},
               const std::string& trail = {}) {
    const Span span = span_of_line(source_, line);
    const std::string_view old = std::string_view(source_.bytes()).substr(span.begin, span.end - span.begin);
    const auto indent = static_cast<std::uint32_t>(old.find_first_not_of(" \t"));
    const std::uint32_t end = is_reservation ? syntax::parse_command_line(old).back().text.end
                                             : syntax::parse_entry_line(old).fields.back().value.end;
    if (!lead.empty()) edits_.push_back({{0, span.begin, span.begin}, lead + newline_});
    edits_.push_back({{0, span.begin + indent, span.begin + end}, text});
    if (!trail.empty()) edits_.push_back({{0, span.end, span.end}, newline_ + trail});
  }

  void remove(DeclaredLine line) {
    const std::uint32_t begin = span_of_line(source_, line).begin;
    edits_.push_back(
        {{0, begin,
          begin + static_cast<std::uint32_t>(syntax::logical_line_at(source_.bytes(), begin).size())},
         ""});
  }

  void insert_before(DeclaredLine line, const std::string& text) {
    const std::uint32_t begin = span_of_line(source_, line).begin;
    edits_.push_back({{0, begin, begin}, text + newline_});
  }

  void append(const std::string& text) { appended_ += text + newline_; }

  std::string result() && {
    std::string text = apply_edits(source_.bytes(), std::move(edits_));
    if (!appended_.empty() && !text.empty() && !text.ends_with('\n')) text += newline_;
    return text + appended_;
  }

 private:
  const SourceFile& source_;
  std::string newline_;
  std::vector<Edit> edits_;
  std::string appended_;
};

template <typename T>
bool needs_new_line(const T& had, const T& wanted, Entity entity) {
  return !changes_between(had.values, wanted.values, entity).empty();
}

void rewrite_qos(const Accounting& had, const Accounting& wanted, LineEditor& editor) {
  const Association* root = had.find_association(root_account);
  for (const Qos& qos : had.qos) {
    if (wanted.find_qos(qos.name) == nullptr) editor.remove(qos.line);
  }
  for (const Qos& qos : wanted.qos) {
    if (const Qos* old = had.find_qos(qos.name)) {
      if (needs_new_line(*old, qos, Entity::qos)) editor.replace(old->line, false, qos_line(qos));
    } else {
      root != nullptr ? editor.insert_before(root->line, qos_line(qos)) : editor.append(qos_line(qos));
    }
  }
}

}  // namespace

std::string rewrite_accounts(const AccountsFile& file, const Accounting& wanted) {
  const Accounting& had = file.accounting;
  LineEditor editor(file.source);
  rewrite_qos(had, wanted, editor);

  // A user's own fields may stand on any of the user's lines, so all of them change together.
  const AccountingChanges changes = changes_between(had, wanted);
  std::set<std::string_view> users;
  std::set<std::string_view> accounts;
  for (const auto& change : changes.users) users.insert(change.entry().name);
  for (const auto& change : changes.accounts) accounts.insert(change.entry().name);
  for (const Association& old : had.associations) {
    if (wanted.find_association(old.key.account, old.key.user, old.key.partition) != nullptr) continue;
    editor.remove(old.line);
    if (old.is_user() && had.find_user(old.key.user)->line.number == old.line.number)
      users.insert(old.key.user);
  }

  const std::string* parent = nullptr;
  for (const AccountsLine& line : accounts_lines(wanted)) {
    if (line.association == nullptr) continue;
    const Association& association = *line.association;
    const AssociationKey& key = association.key;
    const Association* old = had.find_association(key.account, key.user, key.partition);
    if (old == nullptr) {
      if (!association.is_root() && (parent == nullptr || *parent != association.above()))
        editor.append(parent_line(association.above()));
      parent = &association.above();
      editor.append(line.text);
    } else if (old->parent != association.parent) {
      editor.replace(old->line, false, line.text, parent_line(association.parent), parent_line(old->parent));
    } else if (needs_new_line(*old, association, Entity::association) ||
               (association.is_root() && had.cluster != wanted.cluster) ||
               (association.is_user() ? users.contains(key.user) : accounts.contains(key.account))) {
      editor.replace(old->line, false, line.text);
    }
  }
  return std::move(editor).result();
}

std::string rewrite_reservations(const ReservationsFile& file, const Reservations& wanted) {
  LineEditor editor(file.source);
  for (const auto& change : changes_between(file.reservations, wanted)) {
    if (!change.after) {
      editor.remove(change.before->line);
    } else {
      change.before ? editor.replace(change.before->line, true, reservation_line(*change.after))
                    : editor.append(reservation_line(*change.after));
    }
  }
  return std::move(editor).result();
}

}  // namespace confc::accounting
