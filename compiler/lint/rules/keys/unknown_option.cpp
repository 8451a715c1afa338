#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Slurm searches the whole value for a name, so a longer word that holds it works too.
bool holds_an_option(std::span<const std::string_view> names, std::string_view word) {
  return std::ranges::any_of(names, [&](std::string_view name) { return icontains(word, name); });
}

const Key* list_with_option(const Key& own, std::string_view word, Release release) {
  for (const Key& key : keys_of(own.scope)) {
    if (key.type != ValueType::options || !key.parsed.contains(release)) continue;
    const Choice* choice = find_choice(key, word);
    if (choice != nullptr && choice->releases.contains(release)) return &key;
  }
  return nullptr;
}

void check_option_name(const Context& context, Report& report, const Setting& setting,
                       std::string_view word) {
  const Key& key = *setting.key;
  const std::string_view name = word.substr(0, std::min<std::size_t>(word.find('='), 80));
  const Choice* choice = find_choice(key, word);
  if (choice != nullptr && choice->releases.contains(context.release)) return;
  if (iequals(name, "max_job_bf")) return;  // not ignored but fatal: see invalid-option
  const Span span = item_span(context.config, setting, word);
  if (choice != nullptr) {
    const std::string message = fmt::format("the option `{}` of `{}` {}", name, key.name,
                                            describe_absence(choice->releases, context.release));
    const std::string remedy =
        choice->replacement.empty()
            ? "Delete it."
            : fmt::format("Move it to `{}`.", choice->replacement.substr(0, choice->replacement.find('=')));
    const bool can_go = choice->replacement.empty() && !comes_later(choice->releases, context.release);
    report.warning(span, message, remedy)
        .accepted_by(choice->releases)
        .with_fix({"delete it", {remove_item(context.config, setting, word)}, can_go});
    return;
  }
  std::vector<std::string_view> names = choice_names(key, context.release);
  if (holds_an_option(names, word)) return;
  for (std::string_view& known : names) known = known.substr(0, known.find('='));
  const std::string message =
      fmt::format("`{}` is not an option of `{}`, so Slurm ignores it", name, key.name);
  if (const Key* other = list_with_option(key, word, context.release)) {
    report.warning(span, message, fmt::format("Move it to `{}`.", other->name));
  } else if (const std::string_view meant = nearest(name, names); !meant.empty()) {
    report.warning(span, message, fmt::format("Did you mean `{}`?", meant))
        .with_fix({fmt::format("write {}", meant), {replace_item(context.config, setting, name, meant)}});
  } else {
    report.note(span, message, fmt::format("`confc explain {}` lists the options.", key.name));
  }
}

void check_unknown_option(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    if (setting.key->type != ValueType::options) return;
    for (const std::string_view word : split(setting.value, ", "))
      check_option_name(context, report, setting, word);
  });
}

}  // namespace

extern const Rule unknown_option_rule{
    .name = "unknown-option",
    .severity = Severity::warning,
    .stage = Stage::values,
    .summary = "An option in a list such as SchedulerParameters has no effect.",
    .explanation =
        "Slurm looks in these lists for the options that it knows and says nothing about the rest, so a "
        "misspelt option, or one of another release, is lost in silence. An option that resembles none of "
        "Slurm's is only noted, since a site's plugin may read it.",
    .bad = "SchedulerParameters=bf_continu\n",
    .good = "SchedulerParameters=bf_continue\n",
    .check = check_unknown_option,
};

}  // namespace confc::lint
