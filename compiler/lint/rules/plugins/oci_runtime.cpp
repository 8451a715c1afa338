#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_runtime_commands(const Context& context, const Section& section, Report& report) {
  const TopLevel oci(context.config, section);
  const auto is_broken = [](const syntax::Line& line) { return !line.strays.empty(); };
  if (oci.is_on("IgnoreFileConfigJson") ||
      std::ranges::any_of(context.config.files[*section.root].document.lines, is_broken))
    return;
  const bool runs = oci.find("RunTimeRun") != nullptr;
  for (const std::string_view key : {"RunTimeCreate", "RunTimeStart"}) {
    if (!runs || oci.find(key) == nullptr) continue;
    report.error(oci.find(key)->key_span, {}, fmt::format("`{}` cannot be combined with `RunTimeRun`", key),
                 "Keep `RunTimeRun` alone, or `RunTimeCreate` and `RunTimeStart`.");
    return;
  }
  std::vector<std::string_view> missing{"RunTimeKill", "RunTimeDelete"};
  if (!runs) missing.insert(missing.begin(), {"RunTimeCreate", "RunTimeStart", "RunTimeQuery"});
  std::erase_if(missing, [&](std::string_view key) { return !oci.lacks(key); });
  if (missing.empty() || (!runs && !oci.lacks("RunTimeRun"))) return;
  report
      .error({*section.root, 0, 0}, {}, fmt::format("oci.conf has no `{}`", fmt::join(missing, "`, `")),
             "It needs RunTimeKill, RunTimeDelete, and either RunTimeRun or RunTimeCreate, RunTimeStart and "
             "RunTimeQuery.")
      .stands_alone = true;
}

void check_oci_runtime(const Context& context, Report& report) {
  const Section* section = plugin_section(context.config, Scope::oci);
  if (section == nullptr) return;
  check_runtime_commands(context, *section, report);
  if (const Setting* setting = section->settings.find("CreateEnvFile")) {
    const bool is_new = context.release >= Release::v23_02;
    const std::string words = "null,newline,disabled,true,false,yes,no,y,n,1,0";
    if (is_new ? std::ranges::count(split(words), to_lower(setting->value)) == 0
               : !parse_boolean(setting->value)) {
      report.error(setting->value_span, {},
                   fmt::format("`{}` is not a value of `CreateEnvFile`", setting->value.substr(0, 80)),
                   is_new ? "Write null, newline or disabled." : "Write true or false.");
    }
  }
  if (const Setting* setting = section->settings.find("DebugFlags")) {
    for (const std::string_view flag : split(setting->value)) {
      const Choice* choice = find_choice(*find_key(Scope::slurm, "DebugFlags"), flag);
      if (choice != nullptr && choice->releases.contains(context.release)) continue;
      report.error(item_span(context.config, *setting, flag), {},
                   fmt::format("`{}` is not a debug flag", flag.substr(0, 80)),
                   "`confc explain DebugFlags` lists them.");
    }
  }
}

}  // namespace

extern const Rule oci_runtime_rule{
    .name = "oci-runtime",
    .severity = Severity::warning,
    .summary = "oci.conf does not describe a whole container runtime.",
    .explanation =
        "A runtime either runs a container with one command, or creates, starts and queries it with three. "
        "Both kinds need commands to kill and to delete it. The daemons start whatever the file says, and "
        "only jobs with `--container` fail.",
    .bad = "--- oci.conf\nRunTimeRun=\"crun run -b %b %n.%j.%s.%t\"\n",
    .good =
        "--- oci.conf\n"
        "RunTimeRun=\"crun run -b %b %n.%j.%s.%t\"\n"
        "RunTimeKill=\"crun kill -a %n.%j.%s.%t\"\n"
        "RunTimeDelete=\"crun delete --force %n.%j.%s.%t\"\n",
    .check = check_oci_runtime,
};

}  // namespace confc::lint
