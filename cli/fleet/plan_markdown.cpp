#include "cli/fleet/plan_markdown.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "cli/fleet/plan_view.h"
#include "cli/fleet/rehearsal_view.h"
#include "cli/live/effect_view.h"
#include "cli/render/changes.h"
#include "cli/render/markdown.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

// GitHub takes 65,536 characters in a comment.
constexpr std::size_t max_markdown_jobs = 50;
constexpr std::size_t max_folded_text = 30'000;

std::string verdict_of(const rollout::Plan& plan) {
  if (plan.refused()) return "confc would refuse this change";
  if (plan.waves.empty()) return "Nothing to do";
  if (plan.method == rollout::Method::accounts_only)
    return "Ready to change accounts or reservations, with no restart";
  const auto hosts =
      static_cast<std::uint64_t>(std::ranges::count_if(plan.hosts, &rollout::HostPlan::is_changed));
  return fmt::format("Ready to roll out to {} ({}{})", counted(hosts, "host"), to_string(plan.method),
                     plan.last_wave == 0 ? "" : ", " + counted(plan.last_wave + 1, "wave"));
}

std::string findings_markdown(const rollout::Plan& plan) {
  std::string text;
  for (const rollout::GuardFinding& finding : plan.findings) {
    text += fmt::format("\n**{}** ({})\n\n{}", finding_label(finding), finding.guard,
                        code_block(finding.message + "\n" + finding.remedy));
    if (finding.level == rollout::GuardFinding::Level::refusal && !finding.override_flag.empty())
      text += fmt::format("\nTo go ahead anyway: `{}`\n", finding.override_flag);
  }
  return text;
}

std::string jobs_markdown(std::string_view title, std::span<const rollout::JobRisk> risks) {
  if (risks.empty()) return {};
  std::string text =
      fmt::format("\n### {}\n\n| Job | User | Name | State | Why |\n|---|---|---|---|---|\n", title);
  for (const auto& [job, why, can_drain] : risks.first(std::min(risks.size(), max_markdown_jobs))) {
    text += fmt::format("| {} | {} | {} | {} | {} |\n", code_cell(job.shown_id), code_cell(job.user),
                        code_cell(job.name), code_cell(job.state_name), code_cell(why));
  }
  if (risks.size() > max_markdown_jobs)
    text += fmt::format("\nAnd {} more.\n", risks.size() - max_markdown_jobs);
  return text;
}

std::string whole_plan(const rollout::Plan& plan) {
  std::istringstream in;
  std::ostringstream out;
  print_plan({in, out, out}, plan);
  std::string text = out.str();
  if (text.size() > max_folded_text)
    text = text.substr(0, text.rfind('\n', max_folded_text)) + "\n(cut short)";
  return "\n<details><summary>The whole plan</summary>\n\n" + code_block(text) + "\n</details>\n";
}

}  // namespace

std::string plan_markdown(const rollout::Plan& plan) {
  std::string text =
      fmt::format("## {}\n\nCluster {}, Slurm {}.\n", verdict_of(plan),
                  code_cell(plan.after.config->value("ClusterName")), to_string(plan.after.release()));
  text += findings_markdown(plan) + "\n### Changes\n\n" + changes_markdown(plan.changes);
  text += jobs_markdown(jobs_at_risk_title(plan), plan.at_risk);
  if (plan.last_end) text += "\n" + plan.last_end->describe() + "\n";
  text += jobs_markdown(stranded_jobs_title, plan.stranded);
  text += jobs_markdown(held_jobs_title, plan.held);
  if (plan.queue) {
    std::ostringstream forecast;
    print_queue_forecast(forecast, plan.queue);
    text += "\n### Queue\n\n" + code_block(forecast.str());
  }
  if (const auto lines = rehearsal_lines(plan.rehearsal); !lines.empty())
    text += "\n### Rehearsal\n\n" + code_block(join(lines, "\n"));
  return text + whole_plan(plan);
}

}  // namespace confc::cli
