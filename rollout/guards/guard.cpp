#include "rollout/guards/guard.h"

#include <algorithm>
#include <utility>

namespace confc::rollout {
namespace {

bool is_skipped(const Guard& guard, const Facts& facts) {
  return guard.asks_slurm && !facts.site.asked_slurm;
}

}  // namespace

void Objections::refuse(std::string message, std::string remedy) {
  findings.push_back(
      {.level = Finding::Level::refusal, .message = std::move(message), .remedy = std::move(remedy)});
}

void Objections::warn(std::string message, std::string remedy) {
  findings.push_back(
      {.level = Finding::Level::warning, .message = std::move(message), .remedy = std::move(remedy)});
}

void ask_for_guards(Hosts& hosts, const Intent& intent, Facts& facts) {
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
  std::vector<Reply> replies = hosts.exchange(orders, reading_limit);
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

void run_guards(const Facts& facts, Plan& plan) {
  std::vector<Finding> findings;
  for (const Guard* guard : all_guards()) {
    if (is_skipped(*guard, facts)) {
      plan.skipped_guards.emplace_back(guard->name);
      continue;
    }
    Objections objections;
    guard->check(facts, plan, objections);
    for (Finding& finding : objections.findings) {
      finding.guard = guard->name;
      if (finding.level == Finding::Level::refusal && !guard->override_flag.empty()) {
        finding.override_flag = guard->override_flag;
        if (plan.allows(guard->override_flag)) finding.level = Finding::Level::overridden;
      }
      findings.push_back(std::move(finding));
    }
  }
  // The worst comes last, where it is read.
  std::ranges::stable_sort(findings, std::greater{}, &Finding::level);
  plan.findings = std::move(findings);
}

}  // namespace confc::rollout
