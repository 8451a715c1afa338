#include <vector>

#include "compiler/accounting/read.h"
#include "compiler/lint/support/accounts.h"

namespace confc::lint {
namespace {

void report_mistakes(const std::vector<accounting::InputMistake>& mistakes, FileId file, Report& report) {
  for (const accounting::InputMistake& mistake : mistakes) {
    report.error({file, mistake.span.begin, mistake.span.end}, {}, mistake.message,
                 mistake.remedy.empty() ? "docs/accounts.md has the format." : mistake.remedy);
  }
}

void check_accounts_syntax(const Context& context, Report& report) {
  if (const auto& file = context.config.accounts_file)
    report_mistakes(file->mistakes, accounts_file_id, report);
  if (const auto& file = context.config.reservations_file)
    report_mistakes(file->mistakes, reservations_file_id, report);
}

}  // namespace

extern const Rule accounts_syntax_rule{
    .name = "accounts-syntax",
    .severity = Severity::error,
    .stage = Stage::keys,
    .summary = "Part of accounts.cfg or reservations.cfg cannot be read.",
    .explanation =
        "accounts.cfg has the format of `sacctmgr dump`, and reservations.cfg the arguments of `scontrol "
        "create reservation`. A limit that cannot be read would be taken for one that was removed, so no "
        "other command goes on with such a file.",
    .bad =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics':MaxJbos=10\n",
    .good =
        "--- accounts.cfg\n"
        "Cluster - 'demo'\n"
        "Account - 'physics':MaxJobs=10\n",
    .check = check_accounts_syntax,
};

}  // namespace confc::lint
