#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Association;
using accounting::Attribute;
using accounting::AttributeValues;
using accounting::Qos;

// One number of a limit: the limit itself, or one TRES of it.
struct LimitPart {
  Attribute attribute;
  std::string_view tres;
  std::uint64_t amount = 0;

  std::optional<std::uint64_t> in(const AttributeValues& values, Attribute other) const {
    return tres.empty() ? values.number(other) : amount_of(values.tres(other), tres);
  }
  std::string quoted(Attribute as, std::uint64_t number) const {
    return tres.empty() ? quote_field(as, number)
                        : quote_field(as, accounting::TresAmounts{{std::string(tres), number}});
  }
};

std::vector<LimitPart> limit_parts(const AttributeValues& values) {
  std::vector<LimitPart> parts;
  for (const auto& [attribute, value] : values) {
    if (!facts_of(attribute).is_limit) continue;
    if (const auto* number = std::get_if<std::uint64_t>(&value)) parts.push_back({attribute, {}, *number});
    for (const accounting::TresAmount& amount : values.tres(attribute))
      parts.push_back({attribute, amount.name, amount.count});
  }
  return parts;
}

// The first of a pair can never be above the second.
constexpr auto bounded_limits = [] {
  using enum Attribute;
  return std::array<std::pair<Attribute, Attribute>, 18>{
      {{max_jobs, max_submit_jobs},
       {max_jobs, grp_jobs},
       {max_submit_jobs, grp_submit_jobs},
       {grp_jobs, grp_submit_jobs},
       {max_jobs_per_user, max_submit_jobs_per_user},
       {max_jobs_per_user, grp_jobs},
       {max_jobs_per_account, max_submit_jobs_per_account},
       {max_jobs_per_account, grp_jobs},
       {max_submit_jobs_per_user, grp_submit_jobs},
       {max_submit_jobs_per_account, grp_submit_jobs},
       {max_tres_per_node, max_tres_per_job},
       {max_tres_per_job, max_tres_per_user},
       {max_tres_per_job, max_tres_per_account},
       {max_tres_per_job, grp_tres},
       {max_tres_per_user, grp_tres},
       {max_tres_per_account, grp_tres},
       {max_tres_run_mins_per_user, grp_tres_run_mins},
       {max_tres_run_mins_per_account, grp_tres_run_mins}}};
}();

class OverrideCheck {
 public:
  OverrideCheck(const Context& context, const accounting::Accounting& declared, Report& report)
      : context_(context), declared_(declared), tree_(declared), report_(report) {
    for (const Partition& partition : context.cluster.partitions)
      longest_ = std::max(longest_.value_or(0), partition.max_time);
    if (!knows_slurm_conf(context) || !declared.lists_qos) longest_.reset();
    for (const Qos& qos : declared.qos) {
      if (qos.has(accounting::QosFlag::partition_time_limit)) longest_.reset();
    }
  }

  void check_qos(const Qos& qos) {
    if (qos.has(accounting::QosFlag::relative)) return;
    const Declaration declaration = declaration_of(qos);
    const std::vector<LimitPart> parts = limit_parts(qos.values);
    const auto partitions = parts.empty() || !knows_slurm_conf(context_)
                                ? std::vector<const Partition*>{}
                                : partitions_using(context_.cluster, qos.name);
    for (const LimitPart& part : parts) {
      if (is_bounded(declaration, part, declaration) || partitions.empty()) continue;
      const auto is_replaced = [&](const Partition* partition) {
        const Qos* own = declared_.find_qos(to_lower(partition->settings.text("QOS")));
        return own != nullptr && own != &qos &&
               part.in(own->values, part.attribute).value_or(part.amount) != part.amount;
      };
      const auto is_shorter = [&](const Partition* partition) { return partition->max_time < part.amount; };
      if (!qos.has(accounting::QosFlag::over_part_qos) && std::ranges::all_of(partitions, is_replaced)) {
        warn(declaration, part,
             "the QOS of each partition that admits it has this limit too, and that one counts",
             "Give this QOS the flag OverPartQOS, or take the limit out.");
      } else if (part.attribute == Attribute::max_wall &&
                 !qos.has(accounting::QosFlag::partition_time_limit) &&
                 std::ranges::all_of(partitions, is_shorter)) {
        warn(declaration, part, "each partition in which it is used has a shorter `MaxTime`",
             "Give this QOS the flag PartitionTimeLimit, or raise `MaxTime`.");
      }
    }
  }

  void check_associations() {
    // A QOS limit can only replace another where some QOS has one.
    const bool qos_have_limits =
        std::ranges::any_of(declared_.qos, [](const Qos& qos) { return !limit_parts(qos.values).empty(); });
    if (qos_have_limits) find_usable_qos();
    for (const Association& association : declared_.associations) {
      for (const LimitPart& part : limit_parts(association.values)) check_part(association, part);
    }
  }

 private:
  void warn(const Declaration& declaration, const LimitPart& part, std::string_view why, std::string remedy) {
    report_.warning(place_of(context_, declaration, part.attribute),
                    fmt::format("{} of {} never takes effect: {}", part.quoted(part.attribute, part.amount),
                                declaration.title(), why),
                    std::move(remedy));
  }

  // A limit of 0 locks an account for a while, and the others are kept for later.
  bool is_bounded(const Declaration& declaration, const LimitPart& part, const Declaration& by) {
    const bool is_own = &by.values == &declaration.values;
    const auto is_below = [&](Attribute bound) {
      const auto most = part.in(by.values, bound);
      if (!most || *most == 0 || *most >= part.amount) return false;
      warn(declaration, part, fmt::format("{} has {}", is_own ? "it" : by.title(), part.quoted(bound, *most)),
           "Lower it, or raise the other.");
      return true;
    };
    for (const auto& [limit, bound] : bounded_limits) {
      // What is inherited can be set anew below, so only a Grp limit binds everybody there.
      const bool binds = !facts_of(bound).inherited || declaration.key == nullptr ||
                         (is_own && !declaration.key->user.empty());
      if (limit == part.attribute && binds && is_below(bound)) return true;
    }
    return !is_own && !facts_of(part.attribute).inherited && is_below(part.attribute);
  }

  void find_usable_qos() {
    std::unordered_map<const Association*, AttributeValues> in_force;
    for (const Association* association : tree_.top_down()) {
      if (association->is_user() && !association->values.has(Attribute::qos)) continue;
      AttributeValues values = inherit(in_force[tree_.parent(*association)], *association);
      for (const std::string& name : values.names(Attribute::qos))
        own_qos_[association].insert(declared_.find_qos(name));
      if (!association->is_user()) in_force[association] = std::move(values);
    }
    usable_ = own_qos_;
    const auto all = tree_.top_down();
    for (auto at = all.rbegin(); at != all.rend(); ++at) {
      const auto own = usable_.find(*at);
      if (own == usable_.end() || tree_.parent(**at) == nullptr) continue;
      const std::set<const Qos*>& below = own->second;
      usable_[tree_.parent(**at)].insert(below.begin(), below.end());
    }
  }

  bool is_replaced_by_qos(const Association& association, const LimitPart& part) {
    const auto& lists = association.is_user() ? own_qos_ : usable_;
    const auto usable = lists.find(association.is_user() && !association.values.has(Attribute::qos)
                                       ? tree_.parent(association)
                                       : &association);
    if (usable == lists.end()) return false;
    const auto replaces = [&](const Qos* qos) {
      return qos != nullptr &&
             part.in(qos->values, qos_counterpart(part.attribute)).value_or(part.amount) != part.amount;
    };
    if (!std::ranges::all_of(usable->second, replaces)) return false;
    const Qos& first = **usable->second.begin();
    const Attribute theirs = qos_counterpart(part.attribute);
    warn(declaration_of(association), part,
         fmt::format("QOS {} has {}, which counts instead{}", printable(first.name),
                     part.quoted(theirs, *part.in(first.values, theirs)),
                     usable->second.size() == 1 ? "" : ", and so has every other that may be used"),
         "Move the QOS's limit to the Cluster line, where accounts and users can override it.");
    return true;
  }

  void check_part(const Association& association, const LimitPart& part) {
    constexpr int most_levels = 64;  // keeps the cost linear in a tree of any depth
    const Declaration declaration = declaration_of(association);
    if (is_replaced_by_qos(association, part)) return;
    const Association* above = &association;
    for (int level = 0; above != nullptr && level < most_levels; ++level, above = tree_.parent(*above)) {
      if (is_bounded(declaration, part, declaration_of(*above))) return;
    }
    if (part.attribute == Attribute::max_wall && longest_ && *longest_ < part.amount)
      warn(declaration, part, "every partition has a shorter `MaxTime`", "Lower it, or raise `MaxTime`.");
  }

  const Context& context_;
  const accounting::Accounting& declared_;
  const accounting::AssociationTree tree_;
  Report& report_;
  std::optional<std::uint64_t> longest_;  // that any job may run; empty where that is not known
  // For each account, and each user with a list of their own. A QOS that is not declared is null.
  std::unordered_map<const Association*, std::set<const Qos*>> own_qos_;
  std::unordered_map<const Association*, std::set<const Qos*>> usable_;  // there or anywhere below
};

void check_overridden_limit(const Context& context, Report& report) {
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr) return;
  OverrideCheck check(context, *declared, report);
  for (const Qos& qos : declared->qos) check.check_qos(qos);
  check.check_associations();
}

}  // namespace

extern const Rule overridden_limit_rule{
    .name = "overridden-limit",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "Another limit always decides, so this one has no effect.",
    .explanation =
        "A limit of a partition's QOS replaces the same limit of the job's QOS, unless that has the flag "
        "OverPartQOS, and either replaces the association's, whether it is tighter or not. A limit is also "
        "never reached when one that bounds it is lower: a Grp limit above, or the partitions' `MaxTime`.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'normal':MaxJobsPU=50\n"
        "Cluster - 'demo'\n"
        "User - 'ann':MaxJobs=4\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'normal'\n"
        "Cluster - 'demo':MaxJobs=50\n"
        "User - 'ann':MaxJobs=4\n",
    .check = check_overridden_limit,
};

}  // namespace confc::lint
