#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/assignment.h"
#include "compiler/accounting/read.h"
#include "compiler/accounting/words.h"
#include "compiler/source/text.h"
#include "compiler/syntax/entries.h"

namespace confc::accounting {
namespace {

using syntax::EntryField;
using syntax::Slice;

std::string unquoted_field(std::string_view text) {
  const bool is_quoted = text.starts_with('\'') || text.starts_with('"');
  if (is_quoted) text = text.substr(1, text.size() - 2);
  if (text.find('\\') == std::string_view::npos) return std::string(trim(text));
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      const std::size_t next = text.find_first_not_of(" \t\r", at + 1);
      if (next != std::string_view::npos && text[next] == '\n') {
        at = next;
        continue;
      }
      // A dump does not escape a backslash, so one that protects nothing is text.
      if (at + 1 < text.size() &&
          std::string_view(is_quoted ? "\\#" : "\\#'\":").find(text[at + 1]) != std::string_view::npos)
        ++at;
    }
    out += text[at];
  }
  return std::string(trim(out));
}

// What one line says. Its association's fields and its own are kept apart.
struct DumpEntry {
  std::string name;
  Slice name_place;
  std::string partition;
  AttributeValues own;
  AttributeValues association;
};

class DumpReader {
 public:
  explicit DumpReader(AccountsFile& file) : file_(file), model_(file.accounting) {}

  void read() {
    const std::string_view text = file_.source.bytes();
    if (const auto at = lone_carriage_return(text))
      return file_.mistakes.push_back(
          {Kind::syntax, {0, *at, *at + 1}, std::string(lone_return_cause), std::string(lone_return_remedy)});
    model_.associations.reserve(static_cast<std::size_t>(std::ranges::count(text, '-')) / 2);
    for (start_ = 0; start_ < text.size(); start_ += static_cast<std::uint32_t>(line_.size())) {
      line_ = syntax::logical_line_at(text, start_);
      read_line();
      number_.number += static_cast<std::uint32_t>(std::ranges::count(line_, '\n'));
    }
    if (!has_cluster_ && first_association_) {
      file_.mistakes.push_back({InputMistake::Kind::misplaced, *first_association_,
                                "the file has no Cluster line",
                                "Begin the accounts with `Cluster - 'NAME'`."});
      model_.associations.push_back({.key = {std::string(root_account)}});
    }
    model_.lists_qos = !model_.qos.empty();
    model_.sort();
    drop_repeats(model_.qos, &Qos::name, [](const Qos& qos) { return "QOS " + qos.name; });
    drop_repeats(model_.associations, &Association::key,
                 [](const Association& each) { return to_string(each.key); });
    const auto repeated = std::ranges::unique(model_.accounts, {}, &Account::name);
    model_.accounts.erase(repeated.begin(), repeated.end());
    std::ranges::stable_sort(file_.mistakes, {}, &InputMistake::span);
  }

 private:
  using Kind = InputMistake::Kind;

  Span span_of(Slice slice) const { return {0, start_ + slice.begin, start_ + slice.end}; }

  void refuse(Kind kind, Slice place, std::string message, std::string remedy = {}) {
    file_.mistakes.push_back({kind, span_of(place), std::move(message), std::move(remedy)});
  }

  void read_line() {
    const syntax::EntryLine line = syntax::parse_entry_line(line_);
    if (refuse_pasted_character(line)) return;
    if (line.fault) return refuse_line(*line.fault);
    if (line.fields.empty()) return;
    const std::string_view title = line.title.of(line_);
    if (iequals(title, "User")) return add_user(read_entry(line, Entity::user));
    if (iequals(title, "Account")) return add_account(read_entry(line, Entity::account));
    if (iequals(title, "QOS")) return add_qos(read_entry(line, Entity::qos));
    if (iequals(title, "Cluster") || iequals(title, "Machine"))
      return add_cluster(read_entry(line, Entity::association));
    if (iequals(title, "Parent")) return set_parent(line);
    refuse(Kind::syntax, line.title, fmt::format("a line cannot begin with `{}`", printable(title)),
           suggestion(title, {"QOS", "Cluster", "Parent", "Account", "User"},
                      "Begin it with QOS, Cluster, Parent, Account or User."));
  }

  bool refuse_pasted_character(const syntax::EntryLine& line) {
    if (pasted_character_in(line_).empty()) return false;
    std::vector<Slice> parts{line.fault ? Slice{0, static_cast<std::uint32_t>(line_.size())} : line.title};
    for (const EntryField& field : line.fields) parts.insert(parts.end(), {field.key, field.value});
    for (const Slice part : parts) {
      const std::string_view text = part.of(line_);
      if (text.starts_with('\'') || text.starts_with('"') || pasted_character_in(text).empty()) continue;
      refuse(Kind::syntax, part, fmt::format("this holds {}", pasted_character_in(text)),
             "Type it again with plain spaces and quotes.");
      return true;
    }
    return false;
  }

  void refuse_line(std::uint32_t fault) {
    const auto length = static_cast<std::uint32_t>(line_.find_last_not_of(" \t\r\n") + 1);
    const std::uint32_t at = std::min(fault, length - 1);
    const std::string_view first = trim(line_).substr(0, trim(line_).find_first_of(" \t"));
    if (first == "sacctmgr" || iequals(first, "add") || iequals(first, "modify")) {
      refuse(Kind::syntax, {0, length}, "this is a command, and the file has the format of `sacctmgr dump`",
             "`confc import` turns a script of sacctmgr commands into accounts.cfg.");
    } else if (line_[at] == '\'' || line_[at] == '"') {
      refuse(Kind::syntax, {at, length}, "this quote is not closed, or no colon stands before it",
             "Write each field as :Key='text'.");
    } else {
      refuse(Kind::syntax, {at, length}, "the line cannot be read from here on",
             "Write it as in `Account - 'physics':Description='Physics lab':MaxJobs=10`.");
    }
  }

  std::optional<std::string> read_name(const syntax::EntryLine& line) {
    const EntryField& first = line.fields.front();
    std::string name = unquoted_field(first.key.of(line_));
    if (!name.empty() && first.assign.of(line_).empty()) return name;
    refuse(Kind::syntax, first.key, "the line has no name",
           fmt::format("Write `{} - 'NAME'` before its fields.", line.title.of(line_)));
    return std::nullopt;
  }

  std::optional<DumpEntry> read_entry(const syntax::EntryLine& line, Entity entity) {
    auto name = read_name(line);
    if (!name) return std::nullopt;
    DumpEntry entry{entity == Entity::user ? std::move(*name) : to_lower(*name), line.fields.front().key};
    for (std::span<const EntryField> rest = std::span(line.fields).subspan(1); !rest.empty();)
      rest = read_field(rest, entity, entry);
    return entry;
  }

  // Returns the fields that follow it.
  std::span<const EntryField> read_field(std::span<const EntryField> fields, Entity entity,
                                         DumpEntry& entry) {
    EntryField field = fields.front();
    fields = fields.subspan(1);
    const std::string_view key = field.key.of(line_);
    if (field.assign.of(line_).empty()) {
      refuse(Kind::syntax, field.key, fmt::format("`{}` has no value", printable(key)),
             "Write Key=value, and put quotes around text that holds a colon.");
      return fields;
    }
    if (entity == Entity::user && istarts_with("Partition", key)) {
      entry.partition = to_lower(unquoted_field(field.value.of(line_)));
      return fields;
    }
    // It only labels the cluster in reports.
    if (entity == Entity::association && key.size() > 1 && istarts_with("Classification", key)) return fields;

    SpeltAttribute spelt = find_attribute(entity, key);
    if (spelt.facts == nullptr && entity != Entity::qos) spelt = find_attribute(Entity::association, key);
    if (spelt.facts == nullptr) {
      Error error = entity == Entity::qos ? unknown_key(key, {entity})
                                          : unknown_key(key, {entity, Entity::association}, {"Partition"});
      if (iequals(key, "Parent")) error.remedy = "Put a line `Parent - 'NAME'` above this one.";
      refuse(Kind::unknown_key, field.key, std::move(error.cause), std::move(error.remedy));
      return fields;
    }
    for (; !fields.empty() && continues_value(*spelt.facts, field, fields.front());
         fields = fields.subspan(1))
      field.value.end = fields.front().value.end;
    const bool is_own = entity != Entity::association && spelt.facts->belongs_to(entity);
    set_field(is_own ? entry.own : entry.association, spelt, field);
    return fields;
  }

  // Whether the colon before `next` is part of the value, as in gres/gpu:a100=2 or 1:00:00.
  bool continues_value(const AttributeFacts& facts, const EntryField& field, const EntryField& next) const {
    const std::string_view value = field.value.of(line_);
    if (value.empty() || value.starts_with('\'') || value.starts_with('"') ||
        next.key.begin != field.value.end + 1)
      return false;
    if (facts.kind == AttributeKind::minutes || facts.kind == AttributeKind::seconds)
      return next.assign.of(line_).empty() && is_digit(line_[next.key.begin]);
    const std::string_view last = value.substr(value.rfind(',') + 1);
    return facts.kind == AttributeKind::tres && last.find('/') != std::string_view::npos &&
           last.find('=') == std::string_view::npos;
  }

  void set_field(AttributeValues& values, SpeltAttribute spelt, const EntryField& field) {
    const AttributeFacts& facts = *spelt.facts;
    const char op = line_[field.assign.begin];
    if (op == '=' && spelt.tres.empty()) {
      if (values.has(facts.attribute))
        return refuse(Kind::duplicate, field.key, fmt::format("the line sets {} twice", facts.name),
                      "Keep one.");
    }
    std::string text = unquoted_field(field.value.of(line_));
    // A dump gives these in seconds, whereas a number alone in a command is minutes.
    if (facts.kind == AttributeKind::seconds && !facts.bare_seconds && parse_decimal(text))
      text = "0:" + text;
    if (auto set = assign(values, spelt, op, text); !set) {
      refuse(Kind::bad_value, text.empty() ? field.key : field.value,
             fmt::format("{}: {}", field.key.of(line_), set.error().cause), std::move(set.error().remedy));
    }
  }

  void set_parent(const syntax::EntryLine& line) {
    if (const auto name = read_name(line)) parent_ = to_lower(*name);
    if (line.fields.size() > 1) {
      refuse(Kind::misplaced, line.fields[1].key, "a Parent line takes no fields",
             "Put them on the account's own line, or for root on the Cluster line.");
    }
  }

  void add_qos(std::optional<DumpEntry> entry) {
    if (entry) model_.qos.push_back({std::move(entry->name), std::move(entry->own), number_});
  }

  void add_cluster(std::optional<DumpEntry> entry) {
    if (!entry) return;
    if (std::exchange(has_cluster_, true)) {
      return refuse(Kind::duplicate, entry->name_place, "this is a second Cluster line",
                    "Keep each cluster's accounts beside its own slurm.conf.");
    }
    model_.cluster = std::move(entry->name);
    model_.associations.push_back({{std::string(root_account)}, {}, std::move(entry->association), number_});
  }

  void add_account(std::optional<DumpEntry> entry) {
    if (!entry) return;
    if (entry->name == root_account) {
      return refuse(Kind::misplaced, entry->name_place, "the account root has no line of its own",
                    "Put its fields on the Cluster line.");
    }
    if (!first_association_) first_association_ = span_of(entry->name_place);
    model_.accounts.push_back({entry->name, std::move(entry->own), number_});
    model_.associations.push_back(
        {{std::move(entry->name)}, parent_, std::move(entry->association), number_});
  }

  void add_user(std::optional<DumpEntry> entry) {
    if (!entry) return;
    if (!first_association_) first_association_ = span_of(entry->name_place);
    const auto [known, is_new] = users_.try_emplace(entry->name, model_.users.size());
    if (is_new) {
      model_.users.push_back({entry->name, std::move(entry->own), number_, parent_});
    } else {
      merge_user(model_.users[known->second], *entry);
    }
    model_.associations.push_back({{parent_, std::move(entry->name), std::move(entry->partition)},
                                   {},
                                   std::move(entry->association),
                                   number_});
  }

  // A dump repeats a user's own fields on each of the user's lines.
  void merge_user(User& user, const DumpEntry& entry) {
    for (const auto& [attribute, value] : entry.own) {
      const AttributeValue* earlier = user.values.find(attribute);
      if (earlier == nullptr) user.values.set(attribute, value);
      if (earlier == nullptr || *earlier == value) continue;
      refuse(
          Kind::duplicate, entry.name_place,
          fmt::format("user {} has {}={} here, and {} on an earlier line", printable(user.name),
                      facts_of(attribute).name, printable(format_value(attribute, value)),
                      printable(format_value(attribute, *earlier))),
          "It belongs to the user, not to one account: give the same value on each line, or give it once.");
    }
  }

  template <typename T, typename Key, typename Describe>
  void drop_repeats(std::vector<T>& entries, Key T::* key, Describe describe) {
    for (std::size_t index = 1; index < entries.size(); ++index) {
      if (entries[index].*key != entries[index - 1].*key) continue;
      file_.mistakes.push_back(
          {Kind::duplicate, span_of_line(file_.source, entries[index].line),
           fmt::format("{} is declared twice", printable(describe(entries[index]))),
           fmt::format("Merge this line with line {}.", entries[index - 1].line.number)});
    }
    const auto repeated = std::ranges::unique(entries, {}, key);
    entries.erase(repeated.begin(), repeated.end());
  }

  AccountsFile& file_;
  Accounting& model_;
  std::string_view line_;
  std::uint32_t start_ = 0;  // of `line_`
  DeclaredLine number_{1};
  std::string parent_{root_account};
  bool has_cluster_ = false;
  std::optional<Span> first_association_;
  std::unordered_map<std::string, std::size_t> users_;
};

}  // namespace

AccountsFile read_accounts(SourceFile source) {
  AccountsFile file{std::move(source)};
  DumpReader(file).read();
  return file;
}

}  // namespace confc::accounting
