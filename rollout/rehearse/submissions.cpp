#include "rollout/rehearse/submissions.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "compiler/source/text.h"
#include "rollout/rehearse/log.h"

namespace confc::rollout {
namespace {

// A setting whose purpose is to turn jobs away, and how sbatch reports that it did.
struct AccessKey {
  std::string_view key;
  std::string_view words;
};

constexpr std::array partition_access_keys{
    AccessKey{"State", "partition not available"},
    AccessKey{"AllowAccounts", "Invalid account"},
    AccessKey{"DenyAccounts", "Invalid account"},
    AccessKey{"AllowQos", "Invalid qos"},
    AccessKey{"DenyQos", "Invalid qos"},
    AccessKey{"AllowGroups", "group not permitted"},
    AccessKey{"AllocNodes", "denied"},
    AccessKey{"RootOnly", "denied"},
    AccessKey{"ReqResv", "denied"},
};

// A partition that has no node, or none in service, is meant to take no job.
bool has_no_usable_node(const Cluster& cluster, const Partition& partition) {
  return std::ranges::all_of(partition.nodes,
                             [&](NodeId node) { return is_unusable(cluster.nodes[node].state); });
}

bool partition_shuts_out(const Cluster& before, const Cluster& after, const std::string& name,
                         std::string_view words, bool plain) {
  const Partition* then = name.empty() ? before.default_partition() : before.find_partition(name);
  const Partition* now = name.empty() ? after.default_partition() : after.find_partition(name);
  if (now == nullptr || has_no_usable_node(after, *now)) return true;
  if (then == nullptr) return false;
  const auto changed = [&](std::string_view key) {
    return then->settings.text(key) != now->settings.text(key);
  };
  if (plain && changed("MinNodes") && icontains(words, "Node count")) return true;
  return std::ranges::any_of(partition_access_keys, [&](const AccessKey& access) {
    return changed(access.key) && icontains(words, access.words);
  });
}

bool change_says_so(const Versions& versions, const TestJob& job, std::string_view words) {
  const Cluster& before = *versions.before;
  const Cluster& after = versions.after;
  const AccountingEnforce& then = before.flags.enforce;
  const AccountingEnforce& now = after.flags.enforce;
  if ((now.associations && !then.associations && icontains(words, "Invalid account")) ||
      (now.wckeys && !then.wckeys && icontains(words, "wckey")))
    return true;
  const bool plain = job.options.size() <= job.partitions.size() && job.script.empty();
  if (job.partitions.empty()) return partition_shuts_out(before, after, "", words, plain);
  return std::ranges::any_of(job.partitions, [&](const std::string& name) {
    return partition_shuts_out(before, after, name, words, plain);
  });
}

std::string words_of_sbatch(const Answer& answer, const FleetFacts& facts) {
  constexpr std::size_t most = 4;
  std::vector<std::string> lines;
  for (std::string_view line : split(answer.text, "\n")) {
    for (const std::string_view prefix : {"sbatch: ", "error: ", "Batch job submission failed: "}) {
      if (line.starts_with(prefix)) line.remove_prefix(prefix.size());
    }
    lines.push_back(shown_words(line, facts));
  }
  if (lines.size() > most) lines.erase(lines.begin() + most - 1, lines.end() - 1);
  return lines.empty() ? gist(answer) : join(lines, "; ");
}

// Null unless it was accepted, and was seen waiting.
const CopiedJob* submitted_job(const SealedCopy& copy, std::size_t index) {
  if (index >= copy.submissions.size() || copy.submissions[index].status != 0) return nullptr;
  const std::string& text = copy.submissions[index].text;
  const auto found = copy.waiting.find(text.substr(text.find_last_of(" \n") + 1));
  return found == copy.waiting.end() ? nullptr : &found->second;
}

}  // namespace

std::vector<TestJob> jobs_to_submit(const Cluster& after, const SiteJobs& site) {
  std::vector<TestJob> jobs;
  // A submit plugin sees such a job without a partition, which is where many a script fails.
  if (after.default_partition() != nullptr) jobs.push_back({.label = "a job that names no partition"});
  const bool filtered = !after.plugins.job_submit.empty() || !after.plugins.cli_filter.empty();
  for (const Partition& partition : after.partitions) {
    if (partition.is_default && !filtered) {
      jobs.front().label = "a plain job in partition " + partition.name;
      continue;
    }
    jobs.push_back({.label = "a plain job in partition " + partition.name,
                    .options = {"--partition=" + partition.name},
                    .partitions = {partition.name}});
  }
  jobs.insert(jobs.end(), site.typical.begin(), site.typical.end());
  return jobs;
}

std::vector<TestJobResult> judge_submissions(std::span<const TestJob> jobs, const Transcript& transcript,
                                             const FleetFacts& facts) {
  using enum TestJobResult::Verdict;
  const SealedCopy* before =
      transcript.before && transcript.before->answered() ? &*transcript.before : nullptr;
  std::vector<TestJobResult> results;
  for (std::size_t i = 0; i < std::min(jobs.size(), transcript.after.submissions.size()); ++i) {
    const Answer& answer = transcript.after.submissions[i];
    // The test jobs before this one have filled the queue.
    if (icontains(answer.text, "retrying") &&
        std::ranges::count(results, accepted, &TestJobResult::verdict) != 0)
      continue;
    TestJobResult& result = results.emplace_back(TestJobResult{.label = shown_words(jobs[i].label, facts)});
    if (answer.status == 0) {
      const CopiedJob* now = submitted_job(transcript.after, i);
      const CopiedJob* then = before != nullptr ? submitted_job(*before, i) : nullptr;
      if (now != nullptr && now->stranded() && before != nullptr && (then == nullptr || !then->stranded()))
        result = {result.label, stranded, "it waits with the reason " + shown_words(now->reason, facts)};
      continue;
    }
    result.words = words_of_sbatch(answer, facts);
    if (icontains(answer.text, "retrying")) result.words += " (as when the queue holds MaxJobCount jobs)";
    if (before == nullptr || i >= before->submissions.size()) {
      result.verdict = not_compared;
    } else if (before->submissions[i].status != 0) {
      const bool is_new = std::ranges::any_of(jobs[i].partitions, [&](const std::string& name) {
        return facts.versions.before->find_partition(name) == nullptr;
      });
      result.verdict = is_new ? not_compared : never_accepted;
    } else {
      result.verdict = change_says_so(facts.versions, jobs[i], answer.text) ? shut_out : rejected;
    }
  }
  return results;
}

}  // namespace confc::rollout
