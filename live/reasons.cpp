#include "live/reasons.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/source/yaml.h"
#include "embedded/reasons_yaml.h"

namespace confc::live {
namespace {

ReasonFacts reason_facts(const Yaml& entry) {
  using Lifts = ReasonFacts::Lifts;
  const auto text = [&](std::string_view key) { return entry.find(key) ? entry.find(key)->text : ""; };
  const std::string lifts = text("lifts");
  ReasonFacts facts{
      .name = text("name"),
      .limit = text("limit"),
      .meaning = text("meaning"),
      .remedy = text("remedy"),
      .lifts = lifts == "ended" ? Lifts::ended : (lifts == "by_hand" ? Lifts::by_hand : Lifts::by_itself),
      .releases = ReleaseSet::between(parse_release(text("since")).value_or(oldest_release),
                                      parse_release(text("until")).value_or(newest_release))};
  if (const Yaml* phrases = entry.find("phrases")) {
    for (const Yaml& phrase : phrases->items) facts.phrases.push_back(phrase.text);
  }
  return facts;
}

std::vector<ReasonFacts> read_reasons() {
  const Result<Yaml> file = parse_yaml(embedded::reasons_yaml, "reasons.yaml");
  // The text is compiled in, so a fault in it is a fault of the build and not of any input.
  if (!file) throw std::logic_error(to_string(file.error()));
  std::vector<ReasonFacts> all;
  for (const Yaml& entry : file->find("reasons")->items) {
    const ReasonFacts facts = reason_facts(entry);
    const Yaml* names = entry.find("names");
    if (!names) {
      all.push_back(facts);
      continue;
    }
    for (const Yaml& name : names->items) {
      all.push_back(facts);
      all.back().name = name.text;
      all.back().meaning =
          fmt::format(fmt::runtime(facts.meaning), file->find("resources")->find(name.key)->text);
    }
  }
  return all;
}

// scontrol puts underscores for the spaces.
std::string reason_spelling(std::string_view text) {
  std::string plain = to_lower(text);
  std::ranges::replace(plain, '_', ' ');
  return plain;
}

}  // namespace

const std::vector<ReasonFacts>& all_reasons() {
  static const std::vector<ReasonFacts> reasons = read_reasons();
  return reasons;
}

const ReasonFacts* find_reason(std::string_view text) {
  text = trim(text);
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  for (const ReasonFacts& facts : all_reasons()) {
    if (iequals(facts.name, text)) return &facts;
  }
  const std::string plain = reason_spelling(text);
  // These two have the reservation's name in the middle.
  if (plain.starts_with("reservation "))
    return find_reason(plain.ends_with("invalid") ? "ReservationInvalid" : "ReservationDeleted");
  for (const ReasonFacts& facts : all_reasons()) {
    for (const std::string& phrase : facts.phrases) {
      if (plain.starts_with(reason_spelling(phrase))) return &facts;
    }
  }
  return nullptr;
}

}  // namespace confc::live
