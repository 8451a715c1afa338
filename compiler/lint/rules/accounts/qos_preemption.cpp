#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;
using accounting::Qos;

// Depth first, without recursion. Each loop is reported at the QOS that closes it.
void check_preemption_loops(const Context& context, const accounting::Accounting& declared, Report& report) {
  constexpr std::size_t most_named = 8;
  std::unordered_map<const Qos*, bool> is_on_path;
  for (const Qos& start : declared.qos) {
    if (!is_on_path.try_emplace(&start, true).second) continue;
    std::vector<std::pair<const Qos*, std::size_t>> path{{&start, 0}};
    while (!path.empty()) {
      const Qos* qos = path.back().first;
      const accounting::NameList& victims = qos->values.names(Attribute::preempt);
      if (path.back().second == victims.size()) {
        is_on_path[qos] = false;
        path.pop_back();
        continue;
      }
      const Qos* victim = declared.find_qos(victims[path.back().second++]);
      if (victim == nullptr) continue;
      const auto [state, is_new] = is_on_path.try_emplace(victim, true);
      if (is_new) path.emplace_back(victim, 0);
      if (is_new || !state->second) continue;
      std::vector<std::string> loop;
      for (auto at = path.rbegin(); loop.empty() || (at - 1)->first != victim; ++at) {
        loop.insert(loop.begin(), loop.size() == most_named ? "…" : at->first->name);
        if (loop.size() > most_named) break;
      }
      report.error(
          place_of(context, declaration_of(*qos), Attribute::preempt), {},
          printable(fmt::format("preemption goes in a loop: {} → {}", join(loop, " → "), victim->name)),
          victim == qos ? "For jobs of one QOS to preempt each other, add `within` to its `PreemptMode`."
                        : "Take one of them out of a `Preempt` list.");
    }
  }
}

void check_preemption_settings(const Context& context, const accounting::Accounting& declared,
                               Report& report) {
  const TopLevel top(context);
  if (!knows_slurm_conf(context) || !context.cluster.plugins.slurmdbd || !top.is_sound("PreemptType")) return;
  const bool by_qos = context.cluster.plugins.preempt == PreemptPlugin::qos;
  bool preempts = context.cluster.flags.preempt.within;
  for (const Qos& qos : declared.qos) {
    const accounting::NameList& modes = qos.values.names(Attribute::preempt_mode);
    if (!by_qos && !preempts && qos.values.has(Attribute::preempt)) {
      report.warning(place_of(context, declaration_of(qos), Attribute::preempt),
                     "`Preempt` has no effect without `PreemptType=preempt/qos`",
                     "Set that and a `PreemptMode` in slurm.conf, or take the list out.");
    }
    if (by_qos && std::ranges::count(modes, "suspend") > 0 && !context.cluster.flags.preempt.gang) {
      report.warning(place_of(context, declaration_of(qos), Attribute::preempt_mode),
                     "a job that is suspended is never resumed without `GANG`",
                     "Add `GANG` to `PreemptMode` in slurm.conf.");
    }
    preempts = preempts || qos.values.has(Attribute::preempt) || std::ranges::count(modes, "within") > 0;
  }
  if (!by_qos || preempts) return;
  report.warning(top.where("PreemptType"), "no QOS has a `Preempt` list, so nothing is preempted",
                 "Give one a `Preempt` list in accounts.cfg.");
}

void check_qos_preemption(const Context& context, Report& report) {
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr || !declared->lists_qos) return;
  check_preemption_loops(context, *declared, report);
  check_preemption_settings(context, *declared, report);
}

}  // namespace

extern const Rule qos_preemption_rule{
    .name = "qos-preemption",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "QOS preempt one another in a loop, or their preemption cannot work.",
    .explanation =
        "slurmdbd refuses a loop. `Preempt` lists count only with `PreemptType=preempt/qos`, which in turn "
        "preempts nothing without them. Jobs that are suspended need `GANG` in the `PreemptMode` of "
        "slurm.conf to go on again.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "PreemptType=preempt/qos\n"
        "PreemptMode=REQUEUE\n"
        "--- accounts.cfg\n"
        "QOS - 'high':Preempt='low'\n"
        "QOS - 'low':Preempt='high'\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "PreemptType=preempt/qos\n"
        "PreemptMode=REQUEUE\n"
        "--- accounts.cfg\n"
        "QOS - 'high':Preempt='low'\n"
        "QOS - 'low'\n",
    .check = check_qos_preemption,
};

}  // namespace confc::lint
