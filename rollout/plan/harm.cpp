#include "rollout/plan/harm.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace confc::rollout {
namespace {

// What restarting each slurmd adds. Its files need not be the controller's, which may even lack one of them.
void add_host_hazards(const FleetFacts& facts, Plan& plan) {
  const Cluster& before = facts.versions.before ? *facts.versions.before : plan.after;
  std::unordered_map<std::string, const diff::Change*> own_settings;  // by host
  for (const HostGroup& group : plan.drift) {
    const auto harmful = std::ranges::find_if(group.changes, [](const diff::Change& change) {
      return change.victims == diff::Victims::running && change.needs >= diff::Needs::restart;
    });
    if (harmful == group.changes.end()) continue;
    for (const std::string& host : group.hosts) own_settings.emplace(host, &*harmful);
  }
  std::vector<std::string> served;
  for (const HostPlan& host : plan.hosts) {
    if (!host.daemons[slurmd].stops() && host.daemons[slurmd].refresh == Refresh::none) continue;
    if (host.served) served.insert(served.end(), host.nodes.begin(), host.nodes.end());
    std::vector<std::string> files = host.files.removals;
    for (const FileWrite& write : host.files.writes) {
      if (write.old_sum != write.new_sum) files.push_back(write.name);
    }
    for (const std::string& file : files) {
      add_file_hazards(plan.hazards, facts.versions.known_as(file), host.nodes, before);
      add_file_hazards(plan.undo_hazards, facts.versions.known_as(file), host.nodes, plan.after);
    }
    if (!host.deadly_option.empty() && host.daemons[slurmd].stops()) {
      for (const std::string& node : host.nodes)
        plan.hazards.alter_node(
            node, "its slurmd would restart with " + host.deadly_option + ", which ends the node's jobs");
    }
    const auto own = own_settings.find(host.name);
    if (own == own_settings.end() || !host.changes_files()) continue;
    for (const std::string& node : host.nodes) {
      for (Hazards* hazards : {&plan.hazards, &plan.undo_hazards})
        hazards->alter_node(node, "its node has another " + own->second->subject + " than the controller");
    }
  }
  for (const diff::Change& change : plan.changes) {
    if (change.victims != diff::Victims::in_namespaces) continue;
    add_file_hazards(plan.hazards, facts.versions.known_as(change.subject), served, before);
    add_file_hazards(plan.undo_hazards, facts.versions.known_as(change.subject), served, plan.after);
  }
}

// A drain waits for every job that the rules fear, so then only those are spared that no wait would end.
void add_rehearsal(const FleetFacts& facts, Plan& plan) {
  const Rehearsal& rehearsal = facts.rehearsal;
  Hazards& hazards = plan.hazards;
  std::map<std::string, bool> spared = rehearsal.survivors;
  if (plan.intent.options.drain && facts.slurm) {
    for (const JobRisk& risk : jobs_at_risk(hazards, *facts.slurm)) {
      if (risk.can_drain) spared.erase(risk.job.id);
    }
  }
  hazards.spared_jobs = std::make_shared<const std::map<std::string, bool>>(std::move(spared));
  hazards.spared_reservations.insert(rehearsal.kept_reservations.begin(), rehearsal.kept_reservations.end());
  for (const Casualty& job : rehearsal.lost_jobs) hazards.doomed_jobs.emplace(job.name, job.fate);
  for (const Casualty& reservation : rehearsal.lost_reservations)
    hazards.doomed_reservations.emplace(reservation.name, reservation.fate);
}

void add_rehearsed_stranding(const FleetFacts& facts, Plan& plan) {
  std::unordered_map<std::string, std::string> fates;
  for (const Casualty& job : facts.rehearsal.stranded_jobs) fates.emplace(job.name, job.fate);
  for (const JobRisk& risk : plan.stranded) fates.erase(risk.job.id);
  for (const LiveJob& job : facts.slurm->jobs) {
    if (const auto fate = fates.find(job.id); fate != fates.end())
      plan.stranded.push_back({job, "in the rehearsal " + fate->second, false});
  }
}

}  // namespace

void find_harm(const FleetFacts& facts, Plan& plan) {
  const Versions& versions = facts.versions;
  if (plan.method == Method::none) return;
  plan.rehearsal = facts.rehearsal;
  if (plan.reloads_controller() && versions.before) {
    plan.hazards = hazards_of(plan.changes, *versions.before, plan.after);
    plan.undo_hazards = hazards_of(diff::compare(plan.after, *versions.before), plan.after, *versions.before);
  }
  add_host_hazards(facts, plan);
  if (facts.slurm && plan.reloads_controller()) {
    add_live_hazards(plan.hazards, *facts.slurm, plan.after);
    if (!versions.before || versions.before_is_guess)
      add_guessed_hazards(plan.hazards, *facts.slurm, plan.after);
    add_hidden_partitions(plan.hazards, *facts.slurm, facts.unshared_partitions);
  }
  if (plan.reloads_controller()) add_rehearsal(facts, plan);
  if (!facts.slurm) return;
  plan.at_risk = jobs_at_risk(plan.hazards, *facts.slurm);
  if (plan.changes.empty() || !versions.before || !plan.reloads_controller()) return;
  std::set<std::string> doomed;
  for (const JobRisk& risk : plan.at_risk) doomed.insert(risk.job.id);
  plan.stranded = stranded_jobs(*versions.before, plan.after, *facts.slurm);
  add_rehearsed_stranding(facts, plan);
  std::erase_if(plan.stranded, [&](const JobRisk& risk) { return doomed.contains(risk.job.id); });
}

}  // namespace confc::rollout
