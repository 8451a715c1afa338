#include "compiler/spec/accounting.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/accounting/write.h"
#include "compiler/source/unicode.h"
#include "compiler/spec/emit/roster.h"

namespace confc::spec {
namespace {

class AccountingFileWriter {
 public:
  // `separator` stands before each field of a line.
  AccountingFileWriter(const AccountingSpec& spec, const IgnoredRules& ignored, char separator)
      : spec_(spec),
        ignored_(ignored),
        separator_(separator),
        file_{std::string(generated_heading) + "\n\n", {{}, {}}} {}

  // The first entry is the line's own; a user's line also has the fields of the user.
  void add(const std::string& text, std::initializer_list<accounting::DeclaredLine> entries) {
    std::vector<Source>& sources = file_.sources.emplace_back();
    for (const accounting::DeclaredLine entry : entries) {
      const EntryPlaces& places = spec_.places[entry.number];
      if (sources.empty()) sources.push_back({1, places.name});
      for (const auto& [attribute, place] : places.fields) {
        const std::size_t at = text.find(fmt::format("{}{}=", separator_, facts_of(attribute).name));
        if (at != std::string::npos)
          sources.push_back(
              {static_cast<int>(count_characters(std::string_view(text).substr(0, at))) + 2, place});
      }
    }
    std::ranges::stable_sort(sources, {}, &Source::column);
    std::set<std::string> rules;
    for (const Source& source : sources) rules.merge(rules_at(source.place));
    file_.text += text;
    if (!rules.empty()) file_.text += fmt::format("  # confc: ignore {}", fmt::join(rules, ", "));
    file_.text += '\n';
  }

  GeneratedFile take() && { return std::move(file_); }

 private:
  // Thousands of users may stand on one line of the spec.
  std::set<std::string> rules_at(Place place) {
    const auto [known, is_new] = rules_by_line_.try_emplace(place.line);
    if (is_new) known->second = ignored_(place);
    return known->second;
  }

  const AccountingSpec& spec_;
  const IgnoredRules& ignored_;
  char separator_;
  GeneratedFile file_;
  std::map<int, std::set<std::string>> rules_by_line_;
};

GeneratedFile accounts_file_of(const AccountingSpec& spec, const IgnoredRules& ignored) {
  AccountingFileWriter writer(spec, ignored, ':');
  for (const accounting::AccountsLine& line : accounts_lines(*spec.accounts)) {
    if (line.association != nullptr && line.association->is_user()) {
      writer.add(line.text,
                 {line.association->line, spec.accounts->find_user(line.association->key.user)->line});
    } else {
      writer.add(line.text, {line.qos != nullptr           ? line.qos->line
                             : line.association != nullptr ? line.association->line
                                                           : accounting::DeclaredLine{}});
    }
  }
  return std::move(writer).take();
}

}  // namespace

void emit_accounting(const Spec& spec, const IgnoredRules& ignored, Mistakes& mistakes,
                     std::map<std::string, GeneratedFile>& files) {
  const AccountingSpec& own = *spec.accounting;
  if (own.accounts) files[std::string(accounting::accounts_file_name)] = accounts_file_of(own, ignored);
  if (!own.reservations) return;
  // The mistakes in the node sets themselves are known already.
  Mistakes known;
  const std::optional<NodeRoster> roster =
      own.reserved_nodes.empty() ? std::nullopt : std::optional(NodeRoster(spec, known));
  AccountingFileWriter writer(own, ignored, ' ');
  for (accounting::Reservation reservation : own.reservations->all) {
    const auto words = own.reserved_nodes.find(reservation.name);
    const auto is_set = [&](const Word& word) {
      return std::ranges::any_of(spec.node_sets,
                                 [&](const NodeSetSpec& set) { return set.name.text == word.text; });
    };
    // Lint judges a plain host list, since it knows whether nodes may register themselves.
    if (roster && words != own.reserved_nodes.end() && std::ranges::any_of(words->second, is_set))
      reservation.values.set(accounting::Attribute::nodes, roster->host_list(words->second, mistakes));
    writer.add(reservation_line(reservation), {reservation.line});
  }
  files[std::string(accounting::reservations_file_name)] = std::move(writer).take();
}

}  // namespace confc::spec
