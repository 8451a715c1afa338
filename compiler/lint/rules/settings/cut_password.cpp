#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_cut_password(const Context& context, Report& report) {
  for_each_setting(context.config, [&](const Setting& setting) {
    if (!setting.key->secret) return;
    const std::string& bytes = context.config.files[setting.value_span.file].source.bytes();
    if (bytes[setting.value_span.end] != '#') return;
    report.warning(setting.key_span,
                   fmt::format("a `#` in `{}` begins a comment, so Slurm uses only what stands before it",
                               setting.key->name),
                   "Choose a password without that character. Quotes do not protect it.");
  });
}

}  // namespace

extern const Rule cut_password_rule{
    .name = "cut-password",
    .severity = Severity::warning,
    .stage = Stage::values,
    .summary = "A password holds `#`.",
    .explanation =
        "Slurm reads the rest of the line as a comment, even inside quotes. The database then refuses the "
        "password, and slurmdbd only says that access is denied.",
    .bad = "--- slurmdbd.conf\nDbdHost=db1\nStorageType=accounting_storage/mysql\nStoragePass=an#example\n",
    .good = "--- slurmdbd.conf\nDbdHost=db1\nStorageType=accounting_storage/mysql\nStoragePass=an-example\n",
    .check = check_cut_password,
};

}  // namespace confc::lint
