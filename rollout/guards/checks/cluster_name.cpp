#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_cluster_name(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.versions.before) return;
  const std::string_view old_name = facts.slurm ? facts.slurm->settings.value("ClusterName")
                                                : facts.versions.before->config->value("ClusterName");
  const std::string_view new_name = plan.after.config->value("ClusterName");
  if (old_name.empty() || iequals(old_name, new_name)) return;
  objections.refuse(
      fmt::format(
          "ClusterName changes from {} to {}, and slurmctld refuses the saved state of another cluster",
          old_name, new_name),
      fmt::format("Check that these files are meant for {}. To rename it, first remove the file "
                  "clustername from StateSaveLocation.",
                  facts.site.head));
}

}  // namespace

extern const Guard cluster_name_guard{
    .name = "cluster-name",
    .override_flag = "--allow-cluster-rename",
    .override_help = "Change ClusterName",
    .check = check_cluster_name,
};

}  // namespace confc::rollout
