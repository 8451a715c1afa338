#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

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

void check_shared_settings(const Context& context, const TopLevel& top, const TopLevel& dbd, Report& report) {
  const std::string_view ours = top.value("SlurmUser");
  const std::string_view theirs = dbd.value("SlurmUser");
  // slurmdbd trusts root too, and a number cannot be compared with a name.
  if (!ours.empty() && !theirs.empty() && ours != theirs && ours != "root" && ours != "0" &&
      is_digit(ours.front()) == is_digit(theirs.front())) {
    report.warning(top.where("SlurmUser"),
                   "slurmdbd.conf has another `SlurmUser`, so slurmdbd will not trust the controller",
                   "Use the same user, with the same UID, in both files.");
  }
  if (context.release >= Release::v24_05) {
    const std::string_view offered = top.plugin("TLSType");
    const std::string_view expected = dbd.plugin("TLSType");
    if (!offered.empty() && !expected.empty() && offered != expected) {
      report.warning(offered == "none" ? dbd.where("TLSType") : top.where("TLSType"),
                     "only one of slurm.conf and slurmdbd.conf turns TLS on",
                     "Use the same `TLSType` in both files.");
    }
  }
  const bool tracks = top.is_on("TrackWCKey") || top.has("AccountingStorageEnforce", "wckeys");
  if (tracks && parse_boolean(dbd.value("TrackWCKey")) == false) {
    report.warning(top.where(top.is_on("TrackWCKey") ? "TrackWCKey" : "AccountingStorageEnforce"),
                   "slurmdbd.conf does not track WCKeys, so sreport has no usage for them",
                   "Set `TrackWCKey=yes` in both files.");
  } else if (dbd.is_on("TrackWCKey") && !tracks && !top.has("AccountingStorageEnforce", "all") &&
             parse_boolean(top.value("TrackWCKey")) == false) {
    report.note(dbd.where("TrackWCKey"), "slurm.conf does not track WCKeys, so jobs get no default one",
                "Set `TrackWCKey=yes` in both files.");
  }
  for (const std::string_view kind : {"accounts", "usage", "users", "jobs"}) {
    if (!top.has("PrivateData", kind) || !dbd.is_sound("PrivateData") || dbd.has("PrivateData", kind) ||
        dbd.has("PrivateData", "all"))
      continue;
    report.note(
        top.where("PrivateData"),
        fmt::format("`{}` is not private in slurmdbd.conf, so sacct, sacctmgr and sreport still show it",
                    kind),
        "Set `PrivateData` in both files.");
    break;
  }
}

void check_database_name(const TopLevel& dbd, Report& report) {
  if (dbd.value("StorageLoc").find_first_of("./") == std::string_view::npos) return;
  report.warning(dbd.where("StorageLoc"),
                 "`StorageLoc` holds a dot or a slash, so slurmdbd silently uses slurm_acct_db",
                 "Give the name of the database, not a path.");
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
  if (top.plugin("AccountingStorageType") == "slurmdbd") {
    check_connection(top, dbd, report);
    check_shared_settings(context, top, dbd, report);
  }
  check_database_name(dbd, report);
  check_archives(dbd, report);
}

}  // namespace

extern const Rule slurmdbd_settings_rule{
    .name = "slurmdbd-settings",
    .severity = Severity::warning,
    .summary = "slurmdbd.conf does not match slurm.conf, or archives nothing.",
    .explanation =
        "The controller must call slurmdbd on its port, and with a kind of authentication that it accepts. "
        "SlurmUser, TLSType, TrackWCKey and PrivateData belong in both files. "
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
