#include "compiler/spec/read/mistakes.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "compiler/lint/spec_rule.h"
#include "compiler/source/secrets.h"
#include "compiler/spec/origins.h"

namespace confc::spec {

void Mistakes::add(Place place, std::string cause, std::string remedy) {
  found_.push_back({place, std::move(cause), std::move(remedy)});
}

void Mistakes::add_clash(Place place, std::string cause, std::string remedy, Place other,
                         std::string other_role) {
  found_.push_back({place, std::move(cause), std::move(remedy), other, std::move(other_role)});
}

void Mistakes::add(const Error& error) {
  add({error.line, error.column}, error.cause, error.remedy);
  for (const Error& further : error.others) add(further);
}

std::vector<Diagnostic> Mistakes::diagnostics(const SpecText& text) const {
  // Each holds a copy of its line, and a whole spec may be one line.
  constexpr std::size_t most_on_a_line = 20;
  const auto identity = [](const Mistake& m) { return std::tie(m.place.line, m.place.column, m.cause); };
  std::vector<Mistake> sorted = found_;
  std::ranges::stable_sort(sorted, {}, identity);
  sorted.erase(std::ranges::unique(sorted, {}, identity).begin(), sorted.end());

  std::vector<Diagnostic> all;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Mistake& mistake = sorted[i];
    if (i >= most_on_a_line && sorted[i - most_on_a_line].place.line == mistake.place.line) continue;
    Diagnostic& found = all.emplace_back(Diagnostic{.rule = std::string(lint::invalid_spec_rule.name),
                                                    .location = text.locate(mistake.place),
                                                    .message = mistake.cause,
                                                    .remedy = mistake.remedy});
    found.location.text = hide_passwords(found.location.text);
    if (mistake.other) found.related = related_location(text.locate(*mistake.other), mistake.other_role);
  }
  return all;
}

}  // namespace confc::spec
