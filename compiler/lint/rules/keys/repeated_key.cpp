#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/schema/key.h"

namespace confc::lint {
namespace {

Finding& report_repeat(const Context& context, Report& report, const Setting& earlier, const Setting& later) {
  const Key& key = *later.key;
  if (earlier.key != later.key) {
    const std::string message =
        fmt::format("`{}` and `{}` are the same setting", key.name, earlier.key->name);
    Finding& finding = report.warning(later.key_span, message,
                                      fmt::format("Slurm uses `{}`. Keep one of the two.", later.name));
    if (earlier.value == later.value) finding.severity = Severity::note;
  } else if (earlier.value == later.value) {
    // An included file may be read twice, or by another cluster too, so its lines must stay.
    const bool is_safe = earlier.key_span.file == later.key_span.file && earlier.key_span != later.key_span;
    report.warning(later.key_span, fmt::format("`{}` is already set", key.name), "Delete one of the two.")
        .with_fix({"delete the repeat", {remove_pair(context.config, later.span())}, is_safe});
  } else {
    const bool is_list =
        key.type == ValueType::list || key.type == ValueType::flags || key.type == ValueType::options;
    std::string remedy = is_list ? "Slurm uses only the last list. Join the two." : "Delete one of the two.";
    if (!is_list && !key.secret)
      remedy = fmt::format("Slurm uses `{}`, not `{}`. {}", later.value.substr(0, 80),
                           earlier.value.substr(0, 80), remedy);
    Finding& finding =
        report.warning(later.key_span, fmt::format("`{}` overrides an earlier value", key.name), remedy);
    if (!key.repeats.empty()) finding.accepted_by(key.repeats);
  }
  return report.findings.back();
}

void check_repeats(const Context& context, Report& report, const Settings& settings) {
  std::vector<const Setting*> latest;
  latest.reserve(std::min<std::size_t>(settings.all.size(), 256));
  for (const Setting& setting : settings.all) {
    if (setting.key->repeats.contains(context.release) || setting.key->ignored.contains(context.release))
      continue;
    const auto earlier = std::ranges::find(latest, setting.name, &Setting::name);
    if (earlier == latest.end()) {
      latest.push_back(&setting);
    } else {
      report_repeat(context, report, **earlier, setting)
          .with_related((*earlier)->key_span, "The earlier setting");
      *earlier = &setting;
    }
  }
}

void check_repeated_key(const Context& context, Report& report) {
  for (const Section* section : context.config.sections()) {
    check_repeats(context, report, section->settings);
    for (const Record& record : section->records) check_repeats(context, report, record.settings);
  }
}

}  // namespace

extern const Rule repeated_key_rule{
    .name = "repeated-key",
    .severity = Severity::warning,
    .stage = Stage::keys,
    .summary = "A key is set twice.",
    .explanation =
        "Slurm logs an error and uses the last value; it never joins the values of a list. Only a few keys, "
        "such as SlurmctldHost, may repeat.",
    .bad =
        "StateSaveLocation=/var/spool/slurmctld\n"
        "StateSaveLocation=/shared/slurm/state\n",
    .good = "StateSaveLocation=/shared/slurm/state\n",
    .check = check_repeated_key,
};

}  // namespace confc::lint
