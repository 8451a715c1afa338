#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/passwords.h"

namespace confc::lint {
namespace {

void check_committed_password(const Context& context, Report& report) {
  for (const Setting* setting : context.config.slurmdbd.settings.find_all("StoragePass")) {
    if (setting->value.empty() || setting->value == password_on_host) continue;
    report
        .warning(setting->key_span, "the database's password would be committed with this file",
                 fmt::format("Write `StoragePass={}`: a rollout then keeps the password that the host has.",
                             password_on_host))
        .stands_alone = true;
  }
}

}  // namespace

extern const Rule committed_password_rule{
    .name = "committed-password",
    .severity = Severity::warning,
    .summary = "slurmdbd.conf holds the database's password, and git does not ignore it.",
    .explanation =
        "Whoever can read the repository or its history could change every account and limit. With the "
        "placeholder, the password stays in the copy on slurmdbd's host. The rule is silent outside a git "
        "repository. The pre-commit hooks refuse such a file outright.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "StoragePass=example\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "StoragePass=(on-host)\n",
    .check = check_committed_password,
};

}  // namespace confc::lint
