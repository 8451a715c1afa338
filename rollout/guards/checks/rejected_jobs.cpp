#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

// "a plain job in partition a, a plain job in partition b: Invalid qos", with one line for each answer.
std::string rejections(const Rehearsal& rehearsal, TestJobResult::Verdict verdict) {
  constexpr std::size_t most = 5;
  std::map<std::string, std::vector<std::string>> labels;
  for (const TestJobResult& job : rehearsal.test_jobs) {
    if (job.verdict == verdict) labels[job.words].push_back(job.label);
  }
  std::string text;
  for (auto& [words, jobs] : labels) {
    if (const std::size_t count = jobs.size(); count > most) {
      jobs.resize(most);
      jobs.push_back(fmt::format("and {} more", count - most));
    }
    text += fmt::format("\n{}: {}", join(jobs, ", "), words);
  }
  return text;
}

void check_test_jobs(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const Rehearsal& rehearsal = facts.rehearsal;
  if (plan.method == Method::none) return;
  const std::string user = printable(rehearsal.test_user);
  if (const std::string lines = rejections(rehearsal, TestJobResult::Verdict::rejected); !lines.empty())
    objections.refuse(fmt::format("jobs that user {} can submit now would be rejected:{}", user, lines));
  if (const std::string lines = rejections(rehearsal, TestJobResult::Verdict::stranded); !lines.empty())
    objections.warn(fmt::format("these jobs of user {} would be accepted, and never start:{}", user, lines));
  if (const std::string lines = rejections(rehearsal, TestJobResult::Verdict::not_compared); !lines.empty())
    objections.warn(fmt::format("the new files reject these jobs of user {}:{}", user, lines));
}

}  // namespace

extern const Guard rejected_jobs_guard{
    .name = "test-jobs",
    .override_flag = "--allow-rejected-jobs",
    .override_help = "Make a change under which test jobs are no longer accepted",
    .asks_slurm = true,
    .check = check_test_jobs,
};

}  // namespace confc::rollout
