#include <set>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_services(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.method == Method::none || plan.method == Method::accounts_only) return;
  const std::set<Task> stopped = plan.stopped();
  Tally stray;
  Tally idle;
  for (const HostFacts& host : facts.hosts) {
    for (const Daemon daemon : all_daemons) {
      const Service& service = host.services[daemon];
      const bool hidden =
          daemon == slurmctld && host.name == facts.site.active && host.reached() && !service.running;
      if (!service.problem.empty()) {
        (is_out_of_use(facts, host) ? idle : stray)
            .add(host.name,
                 fmt::format("cannot ask systemd which daemons run: {}. Log in as root, or pass --sudo",
                             service.problem));
      } else if (service.stray || hidden) {
        stray.add(host.name,
                  fmt::format("{0} runs, but not as the unit {1}, so confc cannot stop it. Start it through "
                              "systemd, or name its unit with --{0}-service",
                              daemon_names[daemon], service.unit));
      } else if (service.running && !service.load_fault.empty() &&
                 stopped.contains({host.name, service.unit})) {
        stray.add(host.name,
                  printable(fmt::format(
                      "{0} runs, but would not start again: its unit is {1}. See `systemctl status {2}`",
                      daemon_names[daemon], service.load_fault, service.unit)));
      }
    }
  }
  for (const std::string& line : stray.lines()) objections.refuse(line);
  for (const std::string& line : idle.lines())
    objections.warn(line, "Restart its slurmd before you put the node back in use.");
}

}  // namespace

extern const Guard services_guard{
    .name = "services",
    .asks_slurm = true,
    .check = check_services,
};

}  // namespace confc::rollout
