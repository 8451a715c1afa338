#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/schema/key.h"

// What the rules about keys and settings have in common.
namespace confc::lint {

// The top-level settings of one file, with their defaults. Where a value is malformed, or may stand in a line
// that could not be read, the answers are empty, so that one mistake does not set off other rules.
class TopLevel {
 public:
  TopLevel(const Config& config, const Section& section) : config_(config), section_(section) {}
  explicit TopLevel(const Context& context) : TopLevel(context.config, context.config.slurm) {}

  const Setting* find(std::string_view name) const { return section_.settings.find(name); }
  // Surely not set.
  bool lacks(std::string_view name) const;
  // Surely not set, or set to words that this release knows.
  bool is_sound(std::string_view name) const;

  std::string_view value(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;
  bool is_on(std::string_view name) const;
  // Whether a list holds the item, in any case or under an alias.
  bool has(std::string_view name, std::string_view item) const;
  // Whether the text stands anywhere in the value, which is how Slurm looks for most options.
  bool mentions(std::string_view name, std::string_view text) const;
  // The plugin's own name, such as cons_tres; empty for one that the release does not ship.
  std::string_view plugin(std::string_view name) const;
  bool has_plugin(std::string_view name, std::string_view plugin) const;

  // The item in a setting's value, else that value, else the start of the file.
  Span where(std::string_view name, std::string_view item = {}) const;

 private:
  const Config& config_;
  const Section& section_;
};

using SettingVisitor = std::function<void(const Setting&)>;

// Every setting of every file, except the first of a record and those of keys that the release ignores.
void for_each_setting(const Config& config, const SettingVisitor& visit);
// The same without those that Slurm never uses, such as one that a later setting overrides.
void for_each_used_setting(const Context& context, const SettingVisitor& visit);

// The place of `item`, which is a view into the setting's value. With escapes in it, that of the whole value.
Span item_span(const Config& config, const Setting& setting, std::string_view item);
Edit replace_item(const Config& config, const Setting& setting, std::string_view item, std::string_view text);
// Takes an item out of a list, or the whole setting when it was the only one.
Edit remove_item(const Config& config, const Setting& setting, std::string_view item);

// Reports what makes a file unreadable to its daemons.
Finding& refuse(const Context& context, Report& report, Scope scope, Span span, std::string message,
                std::string remedy);
// Reports a value that the parser cannot convert, which 20.11 only logs.
Finding& refuse_malformed(const Context& context, Report& report, const Setting& setting, std::string remedy);
// Reports a value beyond the key's choices or bounds: a warning in the releases that are lenient about it.
Finding& refuse_or_warn(const Context& context, Report& report, const Key& key, Span span,
                        std::string message, std::string remedy);

// Whether something that `release` lacks is yet to come, rather than gone.
inline bool comes_later(ReleaseSet releases, Release release) {
  return (releases.bits & ReleaseSet::since(release).bits) != 0;
}
// "was removed in 23.11" or "was added in 24.05", of something that `release` lacks.
std::string describe_absence(ReleaseSet releases, Release release);

// The number that a text begins with, as C's atoi reads it; empty when it begins with none.
std::optional<std::int64_t> leading_integer(std::string_view text);

}  // namespace confc::lint
