#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_lua_buffer_settings(const TopLevel& buffer, Report& report) {
  for (const std::string_view key : {"DefaultPool", "GetSysState", "GetSysStatus", "ValidateTimeout"}) {
    if (const Setting* setting = buffer.find(key))
      report.warning(setting->key_span, fmt::format("burst_buffer/lua ignores `{}`", key), "Delete it.");
  }
  for (const std::string_view flag : {"EmulateCray", "EnablePersistent"}) {
    if (buffer.has("Flags", flag))
      report.warning(buffer.where("Flags", flag), fmt::format("burst_buffer/lua ignores `{}`", flag),
                     "Delete it.");
  }
}

void check_burst_buffer(const Context& context, Report& report) {
  const Section* section = plugin_section(context.config, Scope::burst_buffer);
  if (section == nullptr) return;
  const TopLevel top(context);
  const TopLevel buffer(context.config, *section);
  if (buffer.find("AllowUsers") != nullptr && buffer.find("DenyUsers") != nullptr) {
    report.warning(buffer.find("DenyUsers")->key_span, "`AllowUsers` and `DenyUsers` exclude each other",
                   "Keep one of the two.");
  }
  if (buffer.value("Directive").starts_with('#')) {
    report.warning(buffer.where("Directive"), "`Directive` holds the `#` that Slurm adds by itself",
                   "Write only the word that follows it.");
  }
  const auto timeout = top.number("MessageTimeout");
  if (!top.has_plugin("BurstBufferType", "datawarp")) {
    if (top.has_plugin("BurstBufferType", "lua")) check_lua_buffer_settings(buffer, report);
  } else if (buffer.find("ValidateTimeout") != nullptr && timeout &&
             buffer.number("ValidateTimeout") >= timeout) {
    report.warning(
        buffer.where("ValidateTimeout"),
        fmt::format("`ValidateTimeout` is not below `MessageTimeout` ({}), so sbatch may time out", *timeout),
        "Lower it, or raise `MessageTimeout` in slurm.conf.");
  }
}

}  // namespace

extern const Rule burst_buffer_rule{
    .name = "burst-buffer",
    .severity = Severity::warning,
    .summary = "A setting of burst_buffer.conf contradicts another, or does not fit the plugin.",
    .explanation =
        "Some keys are for DataWarp alone, and the Lua plugin drops them. Under DataWarp a request must be "
        "checked before sbatch gives up waiting.",
    .bad = "--- burst_buffer.conf\nAllowUsers=root\nDenyUsers=nobody\n",
    .good = "--- burst_buffer.conf\nAllowUsers=root\n",
    .check = check_burst_buffer,
};

}  // namespace confc::lint
