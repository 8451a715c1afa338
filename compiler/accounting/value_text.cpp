// Between the values of fields and their text.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/accounting/values.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

using ParsedValue = Result<std::optional<AttributeValue>>;

// slurmdbd drops a larger count without a word.
constexpr std::uint64_t largest_count = 0x7fffffff;
constexpr std::string_view size_units = "kmgtp";

tl::unexpected<Error> refuse_value(std::string_view text, std::string_view wanted, std::string remedy = {}) {
  return fail({.cause = fmt::format("`{}` is not {}", printable(text), wanted), .remedy = std::move(remedy)});
}

std::optional<double> parse_fraction(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole_text = error == std::errc{} && end == text.data() + text.size();
  return whole_text && number >= 0 && number < 1e18 ? std::optional(number) : std::nullopt;
}

bool counts_megabytes(std::string_view tres) {
  return tres == "mem" || tres == "gres/gpumem" || tres.starts_with("bb/");
}

// "4", "64G", or "1.50G" as sacctmgr prints 1536 MB.
std::optional<std::uint64_t> parse_amount(std::string_view tres, std::string_view text) {
  if (const auto plain = parse_decimal(text)) return *plain < unlimited - 15 ? plain : std::nullopt;
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_fraction(text.substr(0, digits));
  const std::string unit = to_lower(text.substr(digits));
  if (!number || unit.empty() || (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
    return std::nullopt;
  const std::size_t power = size_units.find(unit.front());
  if (power == std::string_view::npos) return std::nullopt;
  const double count =
      std::ldexp(*number, 10 * (static_cast<int>(power) + (counts_megabytes(tres) ? -1 : 1)));
  if (count != std::floor(count) || count >= 1e19) return std::nullopt;
  return static_cast<std::uint64_t>(count);
}

ParsedValue parse_count(const AttributeFacts& facts, std::string_view text) {
  if (facts.kind == AttributeKind::shares && iequals(text, "parent")) return parent_shares;
  const auto count = facts.belongs_to(Entity::reservation) ? parse_amount("node", text) : parse_decimal(text);
  if (count && *count <= largest_count) return *count;
  if (count) return refuse_value(text, fmt::format("a number up to {}", largest_count));
  if (facts.kind == AttributeKind::shares) return refuse_value(text, "a whole number or `parent`");
  return refuse_value(text, "a whole number", facts.is_limit ? "For no limit, leave the field out." : "");
}

ParsedValue parse_time(const AttributeFacts& facts, std::string_view text) {
  if (facts.bare_seconds && parse_decimal(text)) return parse_count(facts, text);
  const auto time = facts.kind == AttributeKind::minutes ? parse_minutes(text) : parse_seconds(text);
  // A GrpWall of many years is more seconds than a time may have, and a dump gives it in minutes.
  if (facts.kind == AttributeKind::minutes && parse_decimal(text)) return parse_count(facts, text);
  if (!time) return refuse_value(text, "a time", "Write minutes, HH:MM:SS or DAYS-HH:MM:SS.");
  if (*time == unlimited && facts.attribute != Attribute::duration) return std::nullopt;
  return *time;
}

ParsedValue parse_factor(std::string_view text) {
  const auto factor = parse_fraction(text);
  if (!factor) return refuse_value(text, "a number such as 0.5");
  return std::round(*factor * 1e6) / 1e6;  // as many digits as sacctmgr shows
}

ParsedValue parse_amounts(std::string_view text) {
  if (text.find("+=") != std::string_view::npos || text.find("-=") != std::string_view::npos)
    return refuse_value(text, "an amount, but a change to one", "Write the amount itself.");
  TresAmounts amounts;
  if (auto edited = edit_amounts(amounts, text); !edited) return fail(std::move(edited.error()));
  return amounts.empty() ? ParsedValue(std::nullopt) : ParsedValue(std::move(amounts));
}

Result<const AttributeChoice*> choice_named(const AttributeFacts& facts, std::string_view item) {
  if (const AttributeChoice* choice = find_choice(facts.attribute, item)) return choice;
  std::vector<std::string_view> names;
  for (const AttributeChoice& choice : facts.choices) {
    if (!choice.releases.empty()) names.push_back(choice.name);
  }
  return refuse_value(item, fmt::format("a value of {}", facts.name),
                      suggestion(item, names, fmt::format("Use {}.", fmt::join(names, ", "))));
}

ParsedValue parse_flags(const AttributeFacts& facts, std::string_view text) {
  NameList flags;
  for (const std::string_view item : split(text)) {
    const auto choice = choice_named(facts, trim(item));
    if (!choice) return fail(choice.error());
    if ((*choice)->releases.empty()) continue;
    std::string& flag = flags.emplace_back((*choice)->name);
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) continue;
    const auto idle = parse_minutes(item.substr(equals + 1));
    if (flag != to_string(ReservationFlag::purge_comp))
      return refuse_value(item, "a flag that takes a value");
    if (!idle || *idle == unlimited) return refuse_value(item.substr(equals + 1), "a time");
    flag += "=" + format_minutes(*idle);
  }
  const auto is_action = [](const std::string& mode) {
    return mode == "cancel" || mode == "requeue" || mode == "suspend";
  };
  if (std::ranges::count_if(flags, is_action) > 1)
    return refuse_value(text, "one mode", "Keep one of cancel, requeue and suspend.");
  return flags.empty() ? ParsedValue(std::nullopt) : ParsedValue(std::move(flags));
}

ParsedValue parse_choice(const AttributeFacts& facts, std::string_view text) {
  if (text == "Not Set") return std::nullopt;
  const auto choice = choice_named(facts, text);
  if (!choice) return fail(choice.error());
  return (*choice)->releases.empty() ? ParsedValue(std::nullopt) : ParsedValue(std::string((*choice)->name));
}

ParsedValue parse_names(const AttributeFacts& facts, std::string_view text) {
  NameList names;
  for (const std::string_view item : split(text)) {
    if (!trim(item).empty())
      names.push_back(facts.keeps_case ? std::string(trim(item)) : to_lower(trim(item)));
  }
  return names.empty() ? ParsedValue(std::nullopt) : ParsedValue(std::move(names));
}

ParsedValue parse_by_kind(const AttributeFacts& facts, std::string_view text) {
  switch (facts.kind) {
    case AttributeKind::count:
    case AttributeKind::shares:
      return parse_count(facts, text);
    case AttributeKind::minutes:
    case AttributeKind::seconds:
      return parse_time(facts, text);
    case AttributeKind::factor:
      return parse_factor(text);
    case AttributeKind::tres:
      return parse_amounts(text);
    case AttributeKind::name:
      return to_lower(text);
    case AttributeKind::choice:
      return parse_choice(facts, text);
    case AttributeKind::names:
      return parse_names(facts, text);
    case AttributeKind::flags:
      return parse_flags(facts, text);
    case AttributeKind::text:
      break;
  }
  return std::string(text);
}

std::string format_number(const AttributeFacts& facts, std::uint64_t number) {
  if (facts.kind == AttributeKind::shares && number == parent_shares) return "parent";
  if (facts.kind == AttributeKind::minutes) {
    const bool fits_a_time = number == unlimited || number < 0x7fffffff / 60;
    return fits_a_time ? format_minutes(number) : std::to_string(number);
  }
  if (facts.kind != AttributeKind::seconds || facts.bare_seconds) return std::to_string(number);
  return fmt::format("{:02}:{:02}:{:02}", number / 3600, number / 60 % 60, number % 60);
}

}  // namespace

Result<void> edit_amounts(TresAmounts& amounts, std::string_view text) {
  for (const std::string_view item : split(text)) {
    const std::size_t equals = item.find('=');
    std::string name = to_lower(trim(item.substr(0, equals)));
    const char sign = name.ends_with('+') || name.ends_with('-') ? name.back() : '=';
    if (sign != '=') name.pop_back();
    if (equals == std::string_view::npos || name.empty())
      return refuse_value(item, "a TRES with its amount", "Write it as in cpu=16,mem=64G,gres/gpu=2.");
    const std::string_view amount = trim(item.substr(equals + 1));
    if (amount == "-1") {
      std::erase_if(amounts, [&](const TresAmount& each) { return each.name == name; });
      continue;
    }
    const auto count = parse_amount(name, amount);
    if (!count) {
      return refuse_value(
          amount, fmt::format("an amount of {}", printable(name)),
          counts_megabytes(name) ? "Write whole megabytes, or a size such as 64G." : "Write a whole number.");
    }
    const std::uint64_t before = sign == '=' ? 0 : amount_of(amounts, name).value_or(0);
    set_amount(amounts, name, sign == '-' ? before - std::min(before, *count) : before + *count);
  }
  return {};
}

const AttributeChoice* find_choice(Attribute attribute, std::string_view item) {
  const std::string_view word = item.substr(0, item.find('='));
  const AttributeChoice* abbreviated = nullptr;
  int matches = 0;
  for (const AttributeChoice& choice : facts_of(attribute).choices) {
    const auto is_word = [&](std::string_view name) { return iequals(name, word); };
    const auto begins_so = [&](std::string_view name) { return istarts_with(name, word); };
    if (is_word(choice.name) || std::ranges::any_of(choice.aliases, is_word)) return &choice;
    if (choice.releases.empty() ||
        !(begins_so(choice.name) || std::ranges::any_of(choice.aliases, begins_so)))
      continue;
    abbreviated = &choice;
    ++matches;
  }
  return matches == 1 && !word.empty() ? abbreviated : nullptr;
}

Result<std::optional<AttributeValue>> parse_value(Attribute attribute, std::string_view text) {
  const AttributeFacts& facts = facts_of(attribute);
  text = trim(text);
  const bool is_unset = text.empty() ||
                        (text == "-1" && facts.clear == "-1" && attribute != Attribute::duration) ||
                        (facts.belongs_to(Entity::reservation) && (text == "(null)" || text == "n/a"));
  if (is_unset) return std::nullopt;
  auto value = parse_by_kind(facts, text);
  if (auto* names = value && *value ? std::get_if<NameList>(&**value) : nullptr) {
    std::ranges::sort(*names);
    names->erase(std::unique(names->begin(), names->end()), names->end());
  }
  return value;
}

std::string format_amount(const TresAmount& amount) {
  if (!counts_megabytes(amount.name) || amount.count == 0) return std::to_string(amount.count);
  // sacctmgr takes a unit only for mem and bb.
  if (amount.name.starts_with("gres/")) return std::to_string(amount.count);
  constexpr std::string_view units = "MGTP";
  std::uint64_t count = amount.count;
  std::size_t unit = 0;
  for (; count % 1024 == 0 && unit + 1 < units.size(); ++unit) count /= 1024;
  return fmt::format("{}{}", count, units[unit]);
}

std::string format_value(Attribute attribute, const AttributeValue& value) {
  if (const auto* number = std::get_if<std::uint64_t>(&value))
    return format_number(facts_of(attribute), *number);
  if (const auto* factor = std::get_if<double>(&value)) {
    std::string text = fmt::format("{:.6f}", *factor);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
  }
  if (const auto* names = std::get_if<NameList>(&value)) return join(*names);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  std::vector<std::string> items;
  for (const TresAmount& amount : std::get<TresAmounts>(value))
    items.push_back(amount.name + "=" + format_amount(amount));
  return join(items);
}

}  // namespace confc::accounting
