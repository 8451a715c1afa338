#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"
#include "compiler/schema/choice.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The daemons that stop for want of the key's plugin; none when they start without it.
std::optional<Stops> stopped_by(const Context& context, const Key& key) {
  const TopLevel top(context);
  if (key.scope == Scope::slurmdbd) return stops_slurmdbd;
  if (key.lenient.contains(context.release) || key.plugin_kind == "job_submit") return std::nullopt;
  if (key.plugin_kind == "topology" && context.config.topology_yaml && context.release >= Release::v25_05)
    return std::nullopt;
  if (key.plugin_kind == "site_factor" && context.release >= Release::v23_11 &&
      top.plugin("PriorityType") != "multifactor")
    return std::nullopt;
  if (key.name == "JobContainerType" && top.find("NamespaceType") != nullptr) return std::nullopt;
  if (key.loader == Loader::commands) return std::nullopt;
  return Stops{.slurmctld = key.loader != Loader::slurmd, .slurmd = key.loader != Loader::slurmctld};
}

bool is_site_plugin(const Context& context, const Key& key, std::string_view name) {
  return std::ranges::any_of(context.site_plugins, [&](const std::string& listed) {
    return listed == name || listed == spell_plugin(key, name);
  });
}

// `choice` is the plugin of that name in any release and case.
void mend_plugin(const Context& context, const Setting& setting, std::string_view word, const Choice* choice,
                 Finding& finding) {
  const Key& key = *setting.key;
  const bool is_shipped = choice != nullptr && choice->releases.contains(context.release);
  std::string_view meant;
  if (choice == nullptr) {
    meant = nearest(word.substr(word.find('/') + 1), choice_names(key, context.release));
  } else {
    meant = is_shipped ? choice->name : !choice->replacement.empty() ? choice->replacement : choice->alias_of;
  }
  if (meant.empty()) return;
  const std::string text = spell_plugin(key, meant);
  finding.remedy =
      choice == nullptr ? fmt::format("Did you mean `{}`?", text) : fmt::format("Write `{}`.", text);
  if (!is_shipped && choice != nullptr && choice->name == "cons_res")
    finding.remedy += " This is the one change of SelectType that keeps jobs.";
  finding.with_fix({"write " + text, {replace_item(context.config, setting, word, text)}, choice != nullptr});
}

void check_plugin(const Context& context, Report& report, const Setting& setting, std::string_view word) {
  const Key& key = *setting.key;
  const std::string_view name = plugin_name(key, word, context.release);
  const Choice* choice = find_choice(key, name.empty() ? word.substr(word.find('/') + 1) : name);
  const bool is_exact = choice != nullptr && choice->name == name;
  const Span span = item_span(context.config, setting, word);
  if (is_exact && choice->deprecated.contains(context.release)) {
    report
        .warning(span, fmt::format("`{}={}` is obsolete", key.name, word),
                 fmt::format("Write `{}`.", choice->alias_of))
        .with_fix(
            {fmt::format("write {}", choice->alias_of), {replace_value(setting, choice->alias_of)}, true});
  }
  if ((is_exact && choice->releases.contains(context.release)) || is_site_plugin(context, key, name)) return;

  const std::string message =
      is_exact ? fmt::format("the plugin `{}` {}", word, describe_absence(choice->releases, context.release))
               : fmt::format("Slurm ships no plugin `{}` for `{}`", word.substr(0, 80), key.name);
  const std::string remedy = fmt::format("Write {}, or list the site's own plugin in .confc.yaml.",
                                         describe_value(key, context.release));
  // A plugin loads only into the release that it was built for, so PluginDir cannot bring back one of
  // Slurm's.
  const Section& section = key.scope == Scope::slurmdbd ? context.config.slurmdbd : context.config.slurm;
  const bool may_be_sites = choice == nullptr && section.settings.find("PluginDir") != nullptr;
  const auto stops = may_be_sites ? std::nullopt : stopped_by(context, key);
  Finding& finding =
      stops ? report.error(span, *stops, message, remedy) : report.warning(span, message, remedy);
  if (is_exact) finding.accepted_by(choice->releases);
  if (choice != nullptr && choice->name == word) finding.accepted_by(key.kind_optional);
  mend_plugin(context, setting, word, choice, finding);
}

void check_unknown_plugin(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    const Key& key = *setting.key;
    if (!is_plugin(key) || (key.plugin_kind == "power" && setting.value.empty())) return;
    const auto words = plugin_words(key, setting.value);
    if (!turns_plugins_off(key, setting.value, context.release)) {
      for (const std::string_view word : words) check_plugin(context, report, setting, word);
    } else if (words.size() > 1) {
      report
          .warning(setting.value_span, fmt::format("`none` turns off every plugin of `{}`", key.name),
                   "Delete it, or the others.")
          .accepted_by(ReleaseSet::before(Release::v23_11));
    }
  });
}

}  // namespace

extern const Rule unknown_plugin_rule{
    .name = "unknown-plugin",
    .stage = Stage::values,
    .summary = "A plugin is not one that this release ships.",
    .explanation =
        "A daemon that cannot load a plugin stops. Names are case-sensitive, and most need their kind "
        "before them, as in `select/cons_tres`. List the site's own plugins in `.confc.yaml`. When "
        "PluginDir is set, a name that Slurm never used may be the site's, and only draws a warning; so do "
        "job-submit and CLI-filter plugins.",
    .bad = "SelectType=select/cons_res\n",
    .good = "SelectType=select/cons_tres\n",
    .check = check_unknown_plugin,
};

}  // namespace confc::lint
