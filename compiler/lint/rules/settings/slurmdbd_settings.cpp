#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_connection(const TopLevel& top, const TopLevel& dbd, Report& report) {
  const auto place = [&](std::string_view ours, std::string_view theirs) {
    return top.find(ours) != nullptr ? top.where(ours) : dbd.where(theirs);
  };
  const std::uint64_t called = top.number("AccountingStoragePort").value_or(0);
  const std::uint64_t open = dbd.number("DbdPort").value_or(0);
  if (called != 0 && open != 0 && called != open) {
    report.warning(place("AccountingStoragePort", "DbdPort"),
                   fmt::format("the controller calls port {}, but slurmdbd listens on {}", called, open),
                   "Give `AccountingStoragePort` and `DbdPort` the same value.");
  }
  const std::string_view offered = top.plugin("AuthType");
  const std::string_view expected = dbd.plugin("AuthType");
  if (!offered.empty() && !expected.empty() && offered != expected &&
      !dbd.has_plugin("AuthAltTypes", offered)) {
    report.warning(
        place("AuthType", "AuthType"),
        fmt::format("the controller uses auth/{}, but slurmdbd expects auth/{}", offered, expected),
        "Use the same `AuthType` in both files.");
  }
}

void check_archives(const TopLevel& dbd, Report& report) {
  static constexpr std::array<std::array<std::string_view, 2>, 7> kinds{{{"ArchiveEvents", "Event"},
                                                                         {"ArchiveJobs", "Job"},
                                                                         {"ArchiveResvs", "Resv"},
                                                                         {"ArchiveSteps", "Step"},
                                                                         {"ArchiveSuspend", "Suspend"},
                                                                         {"ArchiveTXN", "TXN"},
                                                                         {"ArchiveUsage", "Usage"}}};
  for (const auto& [archive, kind] : kinds) {
    const std::string purge = fmt::format("Purge{}After", kind);
    if (!dbd.is_on(archive) || !dbd.lacks(purge) || !dbd.lacks(fmt::format("Purge{}Months", kind)) ||
        !dbd.lacks(fmt::format("{}Purge", kind)))
      continue;
    report.note(dbd.where(archive), fmt::format("`{}` archives nothing without `{}`", archive, purge),
                fmt::format("Set `{}`, and likewise for each other kind of record.", purge));
    return;
  }
}

void check_slurmdbd_settings(const Context& context, Report& report) {
  const TopLevel top(context);
  const TopLevel dbd(context.config, context.config.slurmdbd);
  if (top.plugin("AccountingStorageType") == "slurmdbd") check_connection(top, dbd, report);
  check_archives(dbd, report);
}

}  // namespace

extern const Rule slurmdbd_settings_rule{
    .name = "slurmdbd-settings",
    .severity = Severity::warning,
    .summary = "slurmdbd.conf does not match slurm.conf, or archives nothing.",
    .explanation =
        "The controller must call slurmdbd on its port, and with a kind of authentication that it accepts. "
        "Records are archived only as they are purged.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "DbdPort=7031\n"
        "StorageType=accounting_storage/mysql\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStoragePort=7031\n"
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "DbdPort=7031\n"
        "StorageType=accounting_storage/mysql\n",
    .check = check_slurmdbd_settings,
};

}  // namespace confc::lint
