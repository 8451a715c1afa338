#include "rollout/guards/guard.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

bool is_skipped(const Guard& guard, const FleetFacts& facts) {
  return guard.asks_slurm && !facts.site.asked_slurm;
}

}  // namespace

void Objections::refuse(std::string message, std::string remedy) {
  findings.push_back(
      {.level = GuardFinding::Level::refusal, .message = std::move(message), .remedy = std::move(remedy)});
}

void Objections::warn(std::string message, std::string remedy) {
  findings.push_back(
      {.level = GuardFinding::Level::warning, .message = std::move(message), .remedy = std::move(remedy)});
}

bool is_out_of_use(const FleetFacts& facts, const std::string& node) {
  const LiveNode* live = facts.slurm ? facts.slurm->node(node) : nullptr;
  // A FUTURE node that the new files bring in is about to be used.
  return live != nullptr && (live->rejected() || (live->down() && !live->state.future));
}

bool is_out_of_use(const FleetFacts& facts, const HostFacts& host) {
  return !host.controller() && !host.nodes.empty() &&
         std::ranges::all_of(host.nodes, [&](const std::string& node) {
           return is_out_of_use(facts, node) && !facts.slurm->node(node)->state.busy;
         });
}

std::string program_of(const HostFacts& host, Daemon daemon) {
  const std::string& command = host.services[daemon].command;
  const std::string program = command.substr(0, command.find(' '));
  const bool plausible = program.starts_with('/') && file_name_of(program).starts_with(daemon_names[daemon]);
  return plausible ? program : std::string(daemon_names[daemon]);
}

std::string listed_jobs(std::vector<std::string> ids) {
  const std::string count = ids.size() == 1 ? "job" : counted(ids.size(), "job") + ":";
  if (ids.size() > 10) {
    ids.resize(10);
    ids.emplace_back("...");
  }
  return fmt::format("{} {}", count, join(ids, ", "));
}

void ask_for_guards(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  std::vector<Order> orders;
  std::vector<std::pair<HostFacts*, std::vector<std::string_view>>> askers;
  for (HostFacts& host : facts.hosts) {
    if (!host.reached()) continue;
    Order order{host.name};
    std::vector<std::string_view> guards;
    for (const Guard* guard : all_guards()) {
      if (guard->probe == nullptr || is_skipped(*guard, facts)) continue;
      for (Op& op : guard->probe(facts, intent, host)) {
        op.may_fail = true;
        order.ops.push_back(std::move(op));
        guards.push_back(guard->name);
      }
    }
    if (order.ops.empty()) continue;
    orders.push_back(std::move(order));
    askers.emplace_back(&host, std::move(guards));
  }
  std::vector<Reply> replies = put_questions(hosts, orders);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    auto& [host, guards] = askers[i];
    if (!replies[i].ok()) {
      host->presence = Presence::unreachable;
      host->problem = replies[i].problem;
      continue;
    }
    for (std::size_t k = 0; k < guards.size(); ++k) {
      host->probes[std::string(guards[k])].push_back(std::move(replies[i].answers[k]));
    }
  }
}

void run_guards(const FleetFacts& facts, Plan& plan) {
  std::vector<GuardFinding> findings;
  for (const Guard* guard : all_guards()) {
    if (is_skipped(*guard, facts)) {
      plan.skipped_guards.emplace_back(guard->name);
      continue;
    }
    Objections objections;
    guard->check(facts, plan, objections);
    for (GuardFinding& finding : objections.findings) {
      finding.guard = guard->name;
      if (finding.level == GuardFinding::Level::refusal && !guard->override_flag.empty()) {
        finding.override_flag = guard->override_flag;
        if (plan.allows(guard->override_flag)) finding.level = GuardFinding::Level::overridden;
      }
      findings.push_back(std::move(finding));
    }
  }
  // The worst comes last, where it is read.
  std::ranges::stable_sort(findings, std::greater{}, &GuardFinding::level);
  plan.findings = std::move(findings);
}

}  // namespace confc::rollout
