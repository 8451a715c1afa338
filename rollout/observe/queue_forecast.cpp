#include "rollout/observe/queue_forecast.h"

#include <utility>

#include "rollout/observe/capture.h"

namespace confc::rollout {

QueueForecast forecast_queue(Hosts& hosts, const FleetFacts& facts,
                             std::shared_ptr<const accounting::Accounting> accounts,
                             std::shared_ptr<const accounting::Reservations> reservations) {
  if (!facts.slurm || !facts.versions.before) return std::nullopt;
  Cluster before = *facts.versions.before;
  Cluster after = facts.versions.after;
  // Both get the live ones, whatever files lie beside slurm.conf.
  before.accounting = nullptr;
  before.reservations = nullptr;
  after.accounting = std::move(accounts);
  after.reservations = std::move(reservations);
  if (!scheduling::may_affect_queue(before, after, *facts.slurm)) return std::nullopt;
  if (facts.slurm->hides_jobs) return fail("PrivateData hides other users' jobs");
  Snapshot snapshot = *facts.slurm;
  if (auto added = add_queue_facts(hosts, facts.site.head, snapshot); !added) return fail(added.error());
  scheduling::QueueEffect effect = scheduling::queue_effect(before, after, snapshot);
  effect.gaps = std::move(snapshot.gaps);
  return effect;
}

}  // namespace confc::rollout
