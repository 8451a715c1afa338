#include "rollout/guards/guard.h"

#include <algorithm>
#include <utility>

namespace confc::rollout {

void Objections::refuse(std::string message, std::string remedy) {
  findings.push_back(
      {.level = Finding::Level::refusal, .message = std::move(message), .remedy = std::move(remedy)});
}

void Objections::warn(std::string message, std::string remedy) {
  findings.push_back(
      {.level = Finding::Level::warning, .message = std::move(message), .remedy = std::move(remedy)});
}

void run_guards(const Facts& facts, Plan& plan) {
  std::vector<Finding> findings;
  for (const Guard* guard : all_guards()) {
    if (guard->asks_slurm && !plan.intent.options.ask_slurm) {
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
