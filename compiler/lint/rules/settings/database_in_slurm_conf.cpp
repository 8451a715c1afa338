#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_database_in_slurm_conf(const Context& context, Report& report) {
  const TopLevel top(context);
  if (!context.cluster.plugins.slurmdbd) return;
  const std::string_view pass = top.value("AccountingStoragePass");
  if (!pass.empty() && !pass.starts_with('/') && !icontains(pass, "socket=") && pass != "(null)") {
    report.warning(top.where("AccountingStoragePass"),
                   "`AccountingStoragePass` is not the path of a MUNGE socket, so it is probably the "
                   "database's password, which every user can read here",
                   "Delete it, set `StoragePass` in slurmdbd.conf, and change the password.");
  }
  constexpr std::uint64_t mysql_port = 3306;
  // With a slurmdbd.conf, slurmdbd-settings compares the two ports.
  if (top.number("AccountingStoragePort") == mysql_port && !context.config.slurmdbd.root) {
    report.warning(top.where("AccountingStoragePort"),
                   "3306 is the port of MySQL, and the controller must call slurmdbd",
                   "Give the `DbdPort` of slurmdbd.conf, which is 6819 by default.");
  }
}

}  // namespace

extern const Rule database_in_slurm_conf_rule{
    .name = "database-in-slurm-conf",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "slurm.conf holds what belongs to slurmdbd's own database.",
    .explanation =
        "The controller talks to slurmdbd, and only slurmdbd to MySQL. In slurm.conf, which every user can "
        "read, `AccountingStoragePass` names a MUNGE socket, and `AccountingStoragePort` is the port of "
        "slurmdbd. The database's password and port are `StoragePass` and `StoragePort` in slurmdbd.conf.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStoragePort=3306\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStoragePort=6819\n"
        "AccountingStoragePass=/run/munge/global.socket.2\n",
    .check = check_database_in_slurm_conf,
};

}  // namespace confc::lint
