#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_foreign_hosts(const FleetFacts& /*facts*/, const Plan& plan, Objections& objections) {
  std::vector<std::string> names;
  for (const HostPlan& host : plan.hosts) {
    if (host.foreign && !host.served) names.push_back(host.name);
  }
  if (names.empty()) return;
  objections.refuse(fmt::format("the slurm.conf on {} has another ClusterName", fold_host_set(names)),
                    "Check that these hosts belong to this cluster.");
}

}  // namespace

extern const Guard foreign_hosts_guard{
    .name = "foreign-hosts",
    .override_flag = "--allow-foreign-hosts",
    .override_help = "Overwrite a slurm.conf that names another cluster",
    .check = check_foreign_hosts,
};

}  // namespace confc::rollout
