#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void suggest_word(const Context& context, const Setting& setting, std::string_view word, Finding& finding) {
  const auto names = choice_names(*setting.key, context.release);
  std::string_view meant = nearest(word, names);
  for (const std::string_view name : names) {
    if (meant.empty() && word.size() > 3 && icontains(name, word)) meant = name;
  }
  if (meant.empty()) return;
  finding.remedy = fmt::format("Did you mean `{}`?", meant);
  finding.with_fix({fmt::format("write {}", meant), {replace_item(context.config, setting, word, meant)}});
}

void check_word(const Context& context, Report& report, const Setting& setting, std::string_view word) {
  const Key& key = *setting.key;
  const Choice* choice = find_choice(key, word);
  const Span span = item_span(context.config, setting, word);
  if (choice != nullptr && choice->deprecated.contains(context.release)) {
    Finding& finding = report.warning(
        span, fmt::format("`{}` no longer has an effect in `{}`", word, key.name), "Delete it.");
    if (choice->replacement.empty()) {
      finding.with_fix({"delete it", {remove_item(context.config, setting, word)}, true});
    } else {
      finding.remedy = fmt::format("Write `{}`.", choice->replacement);
    }
  }
  if (choice != nullptr && choice->releases.contains(context.release)) return;
  const auto names = choice_names(key, context.release);
  const std::string remedy = names.size() <= 12
                                 ? fmt::format("Write {}.", either_of(names))
                                 : fmt::format("`confc explain {}` lists the values.", key.name);
  if (choice == nullptr) {
    const std::string message = fmt::format("`{}` is not a value of `{}`", word.substr(0, 80), key.name);
    suggest_word(context, setting, word, refuse_or_warn(context, report, key, span, message, remedy));
    return;
  }
  const std::string message =
      fmt::format("`{}={}` {}", key.name, word, describe_absence(choice->releases, context.release));
  Finding& finding =
      refuse_or_warn(context, report, key, span, message, remedy).accepted_by(choice->releases);
  if (key.type != ValueType::flags) return;
  // A flag can go if it did nothing before it was removed, or only added to the log.
  const bool was_idle = !choice->deprecated.empty() || key.name == "DebugFlags";
  finding.remedy = "Delete it.";
  finding.with_fix({"delete it",
                    {remove_item(context.config, setting, word)},
                    was_idle && !comes_later(choice->releases, context.release)});
}

void check_unknown_value(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    const ValueType type = setting.key->type;
    if (type == ValueType::flags) {
      for (const std::string_view word : split(setting.value)) check_word(context, report, setting, word);
    } else if (type == ValueType::level && !setting.value.empty() && is_digit(setting.value.front())) {
      if (leading_integer(setting.value) <= 10) return;
      report.warning(setting.value_span,
                     fmt::format("`{}` is above the highest log level", setting.value.substr(0, 80)),
                     "Write `debug5`.");
    } else if (type == ValueType::choice || type == ValueType::level) {
      check_word(context, report, setting, setting.value);
    }
  });
}

}  // namespace

extern const Rule unknown_value_rule{
    .name = "unknown-value",
    .stage = Stage::values,
    .summary = "A value, or a flag in it, is not one that the key takes in this release.",
    .explanation =
        "Keys such as DebugFlags, PrologFlags and SelectTypeParameters take words from a fixed list, which "
        "changes between releases. For most of them another word is fatal. `confc explain KEY` gives the "
        "list.",
    .bad = "SelectTypeParameters=CR_Cores\n",
    .good = "SelectTypeParameters=CR_Core\n",
    .check = check_unknown_value,
};

}  // namespace confc::lint
