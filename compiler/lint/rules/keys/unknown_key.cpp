#include <string>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/lint/support/unknown_keys.h"
#include "compiler/schema/describe.h"

namespace confc::lint {
namespace {

void check_unknown_key(const Context& context, Report& report) {
  for (const FaultyKey& faulty : faulty_keys(context.config, KeyFault::misspelt)) {
    const auto& [pair, scope] = *faulty.unknown;
    const std::string meant(meant_key(*faulty.unknown, context.release));
    Finding& finding =
        refuse(context, report, scope, pair.key_span,
               fmt::format("unknown key `{}` {}", pair.key.substr(0, 80), describe_place(scope)),
               meant.empty() ? "Delete it, or look up its name in Slurm's manual."
                             : fmt::format("Did you mean `{}`?", meant));
    if (!meant.empty()) finding.with_fix({"write " + meant, {{pair.key_span, meant}}});
  }
}

}  // namespace

extern const Rule unknown_key_rule{
    .name = "unknown-key",
    .stage = Stage::keys,
    .summary = "A key is not one of Slurm's.",
    .explanation =
        "Slurm refuses the whole file when it meets a key that it does not know. The case of a key does not "
        "matter.",
    .bad = "KilWait=30\n",
    .good = "KillWait=30\n",
    .check = check_unknown_key,
};

}  // namespace confc::lint
