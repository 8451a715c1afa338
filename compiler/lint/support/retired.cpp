#include "compiler/lint/support/retired.h"

#include <string>

#include <fmt/format.h>

#include "compiler/model/edits.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void mend_by_deleting(const Config& config, Span pair, Finding& finding) {
  finding.remedy = "Delete it.";
  finding.fix = Fix{"delete it", {remove_pair(config, pair)}, true};
}

void mend_by_renaming(const Config& config, const Key& key, Span pair, Finding& finding) {
  const std::string name(key.replacement);
  for (const Setting* successor : config.slurm.settings.find_all(name)) {
    if (successor->key->name != name) continue;
    mend_by_deleting(config, pair, finding);
    finding.remedy = fmt::format("Delete it: `{}` is set, and counts instead.", name);
    return;
  }
  const Span written{pair.file, pair.begin, pair.begin + static_cast<std::uint32_t>(key.name.size())};
  finding.remedy = fmt::format("Write `{}`.", name);
  finding.fix = Fix{"rename it to " + name, {{written, name}}, iequals(config.text(written), key.name)};
}

// Moves the setting into a list: `list_item` is such as AccountingStoreFlags=job_comment.
void mend_by_moving(const Config& config, const std::string& list_item, Span pair, Finding& finding) {
  const std::string list = list_item.substr(0, list_item.find('='));
  const std::string item = list_item.substr(list.size() + 1);
  const Setting* existing = config.slurm.settings.find(list);
  if (config.option(list, item.substr(0, item.find('=')))) return mend_by_deleting(config, pair, finding);
  finding.remedy = existing == nullptr ? fmt::format("Write `{}` instead.", list_item)
                                       : fmt::format("Delete it, and add `{}` to `{}`.", item, list);
  finding.fix = Fix{"use " + list_item, {{pair, list_item}}, true};
  if (existing != nullptr) {
    finding.fix->edits = {remove_pair(config, pair), replace_value(*existing, existing->value + "," + item)};
  }
}

}  // namespace

void mend_retired(const Config& config, const Key& key, std::string_view value, Span pair, Finding& finding) {
  const bool is_off = parse_boolean(value) == false;
  const Choice* choice = find_choice(key, is_plugin(key) ? plugin_name(key, value, config.release) : value);
  if (choice == nullptr && is_off) choice = find_choice(key, "no");

  if (choice != nullptr && !choice->replacement.empty()) {
    mend_by_moving(config, std::string(choice->replacement), pair, finding);
  } else if (key.replacement.ends_with('=')) {
    const auto number = parse_number(value, key.bits);
    finding.remedy = fmt::format("Write `{}N` instead.", key.replacement);
    if (number && *number != unlimited) {
      mend_by_moving(config, fmt::format("{}{}", key.replacement, *number), pair, finding);
    }
  } else if (key.replacement.find('=') != std::string_view::npos) {
    if (is_off) return mend_by_deleting(config, pair, finding);
    mend_by_moving(config, std::string(key.replacement), pair, finding);
  } else if (!key.replacement.empty()) {
    mend_by_renaming(config, key, pair, finding);
  } else if (key.advice.empty() || choice != nullptr) {
    mend_by_deleting(config, pair, finding);
  } else {
    finding.remedy = key.advice;
  }
}

bool is_tolerated(const Setting& setting, Release release) {
  if (!setting.key->refused.contains(release)) return false;
  const auto number = parse_number(setting.value);
  const Choice* choice = number ? find_choice(*setting.key, std::to_string(*number)) : nullptr;
  return choice != nullptr && choice->deprecated.contains(release);
}

ReleaseSet working_releases(const Key& key) {
  return {key.parsed.bits & ~(key.deprecated.bits | key.ignored.bits | key.refused.bits)};
}

}  // namespace confc::lint
