#include "compiler/diff/meaning.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/series.h"
#include "compiler/schema/canonical.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

// Lists of words that Slurm reads in any case and any order.
constexpr std::array<std::string_view, 18> caseless_lists{"AccountingStorageTRES",
                                                          "AllowAccounts",
                                                          "AllowQos",
                                                          "CpuBind",
                                                          "DenyAccounts",
                                                          "DenyQos",
                                                          "Exclusive",
                                                          "JobAcctGatherFrequency",
                                                          "PreemptMode",
                                                          "PriorityWeightTRES",
                                                          "PropagateResourceLimits",
                                                          "PropagateResourceLimitsExcept",
                                                          "QOS",
                                                          "SelectTypeParameters",
                                                          "State",
                                                          "SuspendExcStates",
                                                          "TRESBillingWeights",
                                                          "TRESWeights"};

// "cpu=1" for CPU=1.0, and "mem=0.25g" for Mem=.250G.
std::string caseless_item(std::string_view item) {
  std::string lower = to_lower(trim(item));
  const std::size_t sign = lower.find('=');
  if (sign == std::string::npos) return lower;
  const char* digits = lower.c_str() + sign + 1;
  char* end = nullptr;
  const double number = std::strtod(digits, &end);
  return end == digits ? lower : fmt::format("{}={}{}", lower.substr(0, sign), number, end);
}

template <typename Spell>
std::string sorted_items(std::string_view list, Spell spell) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list)) items.push_back(spell(item));
  std::ranges::sort(items);
  return join(items);
}

std::string host_set(const std::string& list) { return refold_host_set(list).value_or(list); }

}  // namespace

std::vector<UsualSetting> usual_settings(std::span<const Setting* const> settings, Release release) {
  std::vector<UsualSetting> usual;
  for (const Setting* setting : settings) {
    const Key* key = setting->key;
    std::string value = setting->value;
    if (!key->alias_of.empty()) {
      const auto outranks = [&](const Setting* other) { return other->key->name == key->alias_of; };
      if (std::ranges::any_of(settings, outranks)) continue;
      // The plugins were renamed together with the key.
      if (key->name == "CryptoType" && value.starts_with("crypto/"))
        value = "cred" + value.substr(value.find('/'));
      key = find_key(key->scope, key->alias_of);
    }
    const auto known =
        key->repeats.contains(release) ? usual.end() : std::ranges::find(usual, key, &UsualSetting::key);
    if (known == usual.end()) {
      usual.push_back({key, std::move(value)});
    } else {
      known->value = std::move(value);
    }
  }
  return usual;
}

std::vector<const Setting*> pointers_to(const Settings& settings) {
  std::vector<const Setting*> all;
  for (const Setting& setting : settings.all) all.push_back(&setting);
  return all;
}

std::string meaning_of(const Key& key, std::string_view value, Release release) {
  std::string text = canonical_value(key, value, release);
  if (key.name == "JobAcctGatherFrequency" && parse_decimal(text)) text = "task=" + text;
  if (std::ranges::count(caseless_lists, key.name) != 0) return sorted_items(text, caseless_item);
  if ((key.name == "AllowGroups" || key.name == "AllocNodes") && iequals(text, "ALL")) return "ALL";
  if (key.name == "AllocNodes") return host_set(text);
  if (key.name == "CPUSpecList" || key.name == "RequeueExit" || key.name == "RequeueExitHold") {
    return text.empty() ? text : host_set("[" + text + "]");
  }
  if (key.name == "Licenses") {
    return sorted_items(text, [](std::string_view item) {
      return std::string(item.ends_with(":1") ? item.substr(0, item.size() - 2) : item);
    });
  }
  return text;
}

}  // namespace confc::diff
