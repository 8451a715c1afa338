#include "compiler/lint/support/settings.h"

#include <algorithm>
#include <charconv>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/support/unknown_keys.h"
#include "compiler/model/edits.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

bool has_effect(const Setting& setting, Release release) { return !setting.key->ignored.contains(release); }

// Of a repeated key Slurm keeps the last, and it reads an alias only when the usual name is absent.
void visit_winners(const Settings& settings, Release release, const SettingVisitor& visit) {
  std::vector<const Setting*> winners;
  for (const Setting& setting : settings.all) {
    if (!has_effect(setting, release)) continue;
    if (setting.key->repeats.contains(release)) {
      visit(setting);
    } else if (const auto rival = std::ranges::find(winners, setting.name, &Setting::name);
               rival == winners.end()) {
      winners.push_back(&setting);
    } else if (setting.key->alias_of.empty() || !(*rival)->key->alias_of.empty()) {
      *rival = &setting;
    }
  }
  for (const Setting* setting : winners) visit(*setting);
}

}  // namespace

bool TopLevel::lacks(std::string_view name) const {
  if (find(name) != nullptr || !section_.root || section_.incomplete) return false;
  return std::ranges::none_of(section_.unknown_keys, [&](const UnknownKey& unknown) {
    return iequals(unknown.pair.key, name) ||
           (unknown.scope == section_.scope && !nearest(unknown.pair.key, std::span(&name, 1)).empty() &&
            find_key(section_.scope, unknown.pair.key) == nullptr &&
            meant_key(unknown, config_.release) == name);
  });
}

bool TopLevel::is_sound(std::string_view name) const {
  const Setting* setting = find(name);
  if (setting == nullptr) return lacks(name);
  const Key& key = *setting->key;
  if (is_plugin(key) && turns_plugins_off(key, setting->value, config_.release)) return true;
  return std::ranges::all_of(split(setting->value), [&](std::string_view word) {
    if (is_plugin(key)) word = plugin_name(key, word, config_.release);
    const Choice* choice = find_choice(key, word);
    return choice != nullptr && choice->releases.contains(config_.release) &&
           (!is_plugin(key) || choice->name == word);
  });
}

std::string_view TopLevel::value(std::string_view name) const {
  if (const Setting* setting = find(name)) return setting->value;
  return lacks(name) ? default_value(*find_key(section_.scope, name), config_.release) : std::string_view();
}

std::optional<std::uint64_t> TopLevel::number(std::string_view name) const {
  const std::string_view text = value(name);
  const int bits = find_key(section_.scope, name)->bits;
  const auto parsed = text.empty() ? std::nullopt : parse_number(text, bits == 0 ? 64 : bits);
  if (!parsed || bits == 0) return parsed;
  return std::min(*parsed, unlimited >> (64 - bits));
}

bool TopLevel::is_on(std::string_view name) const { return parse_boolean(value(name)).value_or(false); }

bool TopLevel::has(std::string_view name, std::string_view item) const {
  const Key& key = *find_key(section_.scope, name);
  return std::ranges::any_of(split(value(name)), [&](std::string_view word) {
    const Choice* choice = find_choice(key, word);
    return iequals(word, item) || (choice != nullptr && choice->alias_of == item);
  });
}

bool TopLevel::mentions(std::string_view name, std::string_view text) const {
  return icontains(value(name), text);
}

std::string_view TopLevel::plugin(std::string_view name) const {
  if (!is_sound(name)) return {};
  const Setting* setting = find(name);
  const Key& key = setting != nullptr ? *setting->key : *find_key(section_.scope, name);
  if (turns_plugins_off(key, value(name), config_.release)) return "none";
  return plugin_name(key, value(name), config_.release);
}

bool TopLevel::has_plugin(std::string_view name, std::string_view plugin) const {
  const Key& key = *find_key(section_.scope, name);
  return !turns_plugins_off(key, value(name), config_.release) &&
         std::ranges::any_of(split(value(name)), [&](std::string_view word) {
           return plugin_name(key, word, config_.release) == plugin;
         });
}

Span TopLevel::where(std::string_view name, std::string_view item) const {
  const Setting* setting = find(name);
  if (setting == nullptr) return {section_.root.value_or(0), 0, 0};
  for (const std::string_view word : split(setting->value)) {
    if (!item.empty() && istarts_with(word, item)) return item_span(config_, *setting, word);
  }
  return setting->value_span;
}

void for_each_setting(const Config& config, const SettingVisitor& visit) {
  const auto visit_all = [&](const Settings& settings) {
    for (const Setting& setting : settings.all) {
      if (has_effect(setting, config.release)) visit(setting);
    }
  };
  for (const Section* section : config.sections()) {
    visit_all(section->settings);
    for (const Record& record : section->records) visit_all(record.settings);
  }
}

void for_each_used_setting(const Context& context, const SettingVisitor& visit) {
  for (const Section* section : context.config.sections()) {
    visit_winners(section->settings, context.release, visit);
    for (const Record& record : section->records) {
      if (record.scope == Scope::power_action || record.scope == Scope::helper_line)
        visit_winners(record.settings, context.release, visit);
    }
  }
  std::unordered_set<const Setting*> seen;
  for (const Partition& partition : context.cluster.partitions) {
    for (const Setting* setting : partition.settings.all) {
      if (seen.insert(setting).second) visit(*setting);
    }
  }
  for (const NodeGroup& group : context.cluster.groups) {
    const Setting* setting = group.settings.find("SuspendTime");
    if (setting != nullptr && seen.insert(setting).second) visit(*setting);
  }
}

Span item_span(const Config& config, const Setting& setting, std::string_view item) {
  const std::string_view written = config.text(setting.value_span);
  const std::size_t quote = written.starts_with('"') && written.size() == setting.value.size() + 2 ? 1 : 0;
  if (written.size() != setting.value.size() + 2 * quote) return setting.value_span;
  const auto begin =
      static_cast<std::uint32_t>(setting.value_span.begin + quote + (item.data() - setting.value.data()));
  return {setting.value_span.file, begin, begin + static_cast<std::uint32_t>(item.size())};
}

Edit replace_item(const Config& config, const Setting& setting, std::string_view item,
                  std::string_view text) {
  const Span span = item_span(config, setting, item);
  if (config.text(span) == item) return {span, std::string(text)};
  std::string value = setting.value;
  return replace_value(setting, value.replace(item.data() - setting.value.data(), item.size(), text));
}

Edit remove_item(const Config& config, const Setting& setting, std::string_view item) {
  const std::string_view value = setting.value;
  const auto at = static_cast<std::size_t>(item.data() - value.data());
  if (value.find_first_not_of(", ") == at &&
      value.find_first_not_of(", ", at + item.size()) == std::string_view::npos) {
    return remove_pair(config, setting.span());
  }
  return replace_item(config, setting, value.substr(at == 0 ? 0 : at - 1, item.size() + 1), "");
}

Finding& refuse(const Context& context, Report& report, Scope scope, Span span, std::string message,
                std::string remedy) {
  const bool read_by_controller = scope == Scope::cgroup && context.release >= Release::v21_08;
  return report.error(span, read_by_controller ? stops_both : readers_of(scope), std::move(message),
                      std::move(remedy));
}

Finding& refuse_malformed(const Context& context, Report& report, const Setting& setting,
                          std::string remedy) {
  std::string message =
      fmt::format("`{}` is not a valid value for `{}`", setting.value.substr(0, 80), setting.key->name);
  if (context.release == Release::v20_11) {
    return report.warning(setting.value_span, message + ", so Slurm ignores it", std::move(remedy));
  }
  return refuse(context, report, setting.key->scope, setting.value_span, std::move(message),
                std::move(remedy));
}

Finding& refuse_or_warn(const Context& context, Report& report, const Key& key, Span span,
                        std::string message, std::string remedy) {
  if (key.lenient.contains(context.release))
    return report.warning(span, std::move(message), std::move(remedy));
  if (key.loader == Loader::slurmd)
    return report.error(span, stops_slurmd, std::move(message), std::move(remedy));
  return refuse(context, report, key.scope, span, std::move(message), std::move(remedy));
}

std::string describe_absence(ReleaseSet releases, Release release) {
  if (releases.empty()) return fmt::format("was removed before {}", to_string(oldest_release));
  std::optional<Release> first_without;
  for (const Release other : all_releases) {
    if (other > release && releases.contains(other)) return fmt::format("was added in {}", to_string(other));
    if (releases.contains(other)) {
      first_without.reset();
    } else if (!first_without) {
      first_without = other;
    }
  }
  return fmt::format("was removed in {}", to_string(first_without.value_or(release)));
}

std::optional<std::int64_t> leading_integer(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  if (error == std::errc::result_out_of_range) return text.starts_with('-') ? INT64_MIN : INT64_MAX;
  return error == std::errc{} ? std::optional(number) : std::nullopt;
}

}  // namespace confc::lint
