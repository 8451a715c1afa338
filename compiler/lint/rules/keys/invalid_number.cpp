#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

struct UnitSuffix {
  std::string_view unit;
  std::string_view spellings;
  std::uint64_t factor;
};

constexpr std::array unit_suffixes{
    UnitSuffix{"MB", "m,mb,mib", 1},
    UnitSuffix{"MB", "g,gb,gib", 1024},
    UnitSuffix{"MB", "t,tb,tib", 1024 * 1024},
    UnitSuffix{"seconds", "s,sec,secs,seconds", 1},
    UnitSuffix{"seconds", "m,min,mins,minutes", 60},
    UnitSuffix{"seconds", "h,hour,hours", 3600},
    UnitSuffix{"minutes", "m,min,mins,minutes", 1},
    UnitSuffix{"minutes", "h,hour,hours", 60},
    UnitSuffix{"percent", "%", 1},
};

// The plain number that a value such as 2G, '30' or yes stands for.
std::optional<std::uint64_t> meant_number(const Key& key, std::string_view value) {
  if (value.size() > 2 && value.starts_with('\'') && value.ends_with('\''))
    value = value.substr(1, value.size() - 2);
  if (value.ends_with(',') || value.ends_with(';')) value.remove_suffix(1);
  const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const auto number = parse_decimal(value.substr(0, digits));
  if (!number || digits > 12) return std::nullopt;
  if (digits == value.size()) return number;
  for (const UnitSuffix& suffix : unit_suffixes) {
    if (suffix.unit == key.unit &&
        std::ranges::count(split(suffix.spellings), to_lower(value.substr(digits))) > 0) {
      return *number * suffix.factor;
    }
  }
  return std::nullopt;
}

bool is_well_formed(const Setting& setting) {
  if (setting.key->type == ValueType::number)
    return parse_number(setting.value, setting.key->bits).has_value();
  char* end = nullptr;
  static_cast<void>(std::strtod(setting.value.c_str(), &end));
  return *end == '\0' || parse_number(setting.value) == unlimited;
}

void check_invalid_number(const Context& context, Report& report) {
  for_each_setting(context.config, [&](const Setting& setting) {
    const Key& key = *setting.key;
    if (key.type != ValueType::number && key.type != ValueType::real && key.type != ValueType::integer)
      return;
    if (is_well_formed(setting)) return;
    Finding& finding = refuse_malformed(context, report, setting,
                                        fmt::format("Write {}.", describe_value(key, context.release)));
    const auto number = meant_number(key, setting.value);
    if (!number || (key.type == ValueType::number && !parse_number(std::to_string(*number), key.bits)))
      return;
    const std::string text = std::to_string(*number);
    finding.remedy = key.unit.empty() ? fmt::format("Write `{}`.", text)
                                      : fmt::format("Write `{}`: the value is in {}.", text, key.unit);
    // A node that is sold with 16G has less than 16384 MB to give.
    const bool is_exact = key.name != "RealMemory" || setting.value.find(text) != std::string::npos;
    finding.with_fix({"write " + text, {replace_value(setting, text)}, is_exact});
  });
}

}  // namespace

extern const Rule invalid_number_rule{
    .name = "invalid-number",
    .stage = Stage::values,
    .summary = "A value is not a number that the key can hold.",
    .explanation =
        "Numbers are whole, not negative, and without a unit: memory is in MB, and most timeouts are in "
        "seconds. Many keys hold no more than 65535. UNLIMITED and INFINITE stand for the largest value.",
    .bad = "DefMemPerCPU=2G\n",
    .good = "DefMemPerCPU=2048\n",
    .check = check_invalid_number,
};

}  // namespace confc::lint
