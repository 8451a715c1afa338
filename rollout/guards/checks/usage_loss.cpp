#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/accounts/jobs.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"

// An entry that is deleted loses its usage for fair share and budgets, and no longer shows in sreport.
namespace confc::rollout {
namespace {

AccountsScope entries_with_history(const FleetFacts& facts) {
  AccountsScope scope = removed_entries(facts.accounts.edit.before, facts.accounts.edit.after);
  scope.reservations.clear();
  return scope;
}

// The database may hold millions of such jobs, so the host boils them down.
Op past_jobs_op(const std::string& cluster, const std::string& filter) {
  return attempt({"sh", "-c", R"({ sacct "$@" && echo end; } | awk '!seen[$0]++')", "sh",
                  "--clusters=" + cluster, "--allusers", "--allocations", "--noheader", "--parsable2",
                  "--starttime=1970-01-02", "--endtime=now", filter, "--format=User,Account,Partition,QOS"});
}

std::vector<Op> ask_usage(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  const AccountsScope leaving = entries_with_history(facts);
  if (host.name != facts.site.head || leaving.empty()) return {};
  std::set<std::string> accounts;
  for (const AssociationKey& key : leaving.associations) accounts.insert(key.account);
  std::vector<Op> ops{attempt({"scontrol", "--oneliner", "show", "assoc_mgr", "flags=assoc,qos"})};
  for (const auto& [option, set] :
       {std::pair{"--accounts=", &std::as_const(accounts)}, std::pair{"--qos=", &leaving.qos}}) {
    const std::vector<std::string> names(set->begin(), set->end());
    for (const auto list : in_lists(names))
      ops.push_back(past_jobs_op(facts.accounts.query.cluster, option + join(list)));
  }
  return ops;
}

void note_past_job(const LiveJob& job, const AccountsScope& leaving, const Accounting& now,
                   AccountsScope& used) {
  if (leaving.qos.contains(job.qos)) used.qos.insert(job.qos);
  // Its user may be long gone.
  if (leaving.associations.contains({job.account})) used.associations.insert({job.account});
  const Association* association =
      association_of(job, job.partitions.empty() ? "" : job.partitions.front(), now);
  if (association != nullptr && leaving.associations.contains(association->key))
    used.associations.insert(association->key);
}

Result<AccountsScope> used_entries(const FleetFacts& facts, std::span<const Answer> answers) {
  const AccountsScope leaving = entries_with_history(facts);
  const Accounting& now = facts.accounts.now.accounting;
  AccountsScope used;
  const auto usage =
      answers[0].status == 0 ? live::read_usage(answers[0].text) : fail(useless("scontrol", answers[0]));
  if (!usage) return fail(usage.error());
  for (const live::LiveUsage& each : *usage) {
    const AssociationKey key{each.account, each.user, each.partition};
    if (each.raw > 0 && leaving.qos.contains(each.qos)) used.qos.insert(each.qos);
    if (each.raw > 0 && each.qos.empty() && leaving.associations.contains(key)) used.associations.insert(key);
  }
  for (const Answer& answer : answers.subspan(1)) {
    if (answer.status != 0 || !("\n" + answer.text).ends_with("\nend\n"))
      return fail(useless("sacct", answer));
    for (const std::string_view line : split(answer.text, "\n")) {
      const auto cells = split_fields(line, '|');
      if (cells.size() != 4) continue;
      note_past_job({.user = std::string(cells[0]),
                     .partitions = {std::string(cells[2])},
                     .account = std::string(cells[1]),
                     .qos = std::string(cells[3])},
                    leaving, now, used);
    }
  }
  // slurmdbd hears of a job some seconds late.
  for (const LiveJob& job : facts.slurm ? facts.slurm->jobs : std::vector<LiveJob>{}) {
    if (!job.pending()) note_past_job(job, leaving, now, used);
  }
  return used;
}

// In hours; 0 for a value that keeps the records for good. A bare number is months.
std::uint64_t purge_hours(std::string_view value) {
  const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const std::uint64_t count =
      std::min<std::uint64_t>(parse_decimal(value.substr(0, digits)).value_or(0), UINT32_MAX);
  const std::string_view unit = value.substr(digits);
  return count * (istarts_with(unit, "h") ? 1 : istarts_with(unit, "d") ? 24 : 24 * 30);
}

void check_purging(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.slurmdbd || !facts.slurmdbd.before) return;
  const Settings& before = facts.slurmdbd.before->slurmdbd.settings;
  const Settings& after = facts.slurmdbd.after->slurmdbd.settings;
  for (const auto& [purge, archive] :
       {std::pair{"PurgeJobAfter", "ArchiveJobs"}, std::pair{"PurgeUsageAfter", "ArchiveUsage"}}) {
    const std::uint64_t was = purge_hours(before.text(purge));
    const std::uint64_t becomes = purge_hours(after.text(purge));
    const bool archives = iequals(after.text(archive), "yes") || iequals(after.text(archive), "true") ||
                          after.text(archive) == "1";
    if (becomes == 0 || (was != 0 && becomes >= was) || archives) continue;
    objections.refuse(printable(fmt::format("with {}={} slurmdbd would delete records that it keeps today",
                                            purge, after.text(purge))),
                      fmt::format("A rollback does not bring them back. {}=yes saves them first.", archive));
  }
}

void check_usage_loss(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  check_purging(facts, plan, objections);
  const std::span<const Answer> answers = facts.host(facts.site.head)->answers("usage-loss");
  if (answers.empty()) return;
  const auto used = used_entries(facts, answers);
  if (!used)
    return objections.refuse("cannot tell whether what would be deleted has any usage: " +
                             used.error().cause);
  if (used->empty()) return;
  objections.refuse(
      "deleting would lose the usage history of " + some_entries(*used, 20),
      "A rollback does not bring it back. To shut an entry out and keep its history, declare it with "
      "MaxSubmitJobs=0 or GrpSubmitJobs=0.");
}

}  // namespace

extern const Guard usage_loss_guard{
    .name = "usage-loss",
    .override_flag = "--allow-usage-loss",
    .override_help =
        "Delete accounts, users or QOS that have run jobs, or have slurmdbd purge records sooner",
    .check = check_usage_loss,
    .probe = ask_usage,
};

}  // namespace confc::rollout
