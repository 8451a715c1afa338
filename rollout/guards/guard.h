#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rollout/observe/facts.h"
#include "rollout/plan/plan.h"

namespace confc::rollout {

// What a guard has to say about one plan.
class Objections {
 public:
  // A refusal's remedy need not name the guard's override: that is added.
  void refuse(std::string message, std::string remedy = {});
  void warn(std::string message, std::string remedy = {});

  std::vector<GuardFinding> findings;
};

// A guard is one file in checks/: disk_space.cpp defines `extern const Guard disk_space_guard`.
struct Guard {
  std::string_view name;
  std::string_view override_flag;  // such as --allow-low-disk; empty when it only warns or has no flag
  std::string_view override_help;
  bool asks_slurm = false;  // --no-health-check skips it
  // The plan is complete but for its findings.
  void (*check)(const FleetFacts&, const Plan&, Objections&) = nullptr;
  // Further questions for a host. They must change nothing. The answers go to HostFacts::probes.
  std::vector<Op> (*probe)(const FleetFacts&, const Intent&, const HostFacts&) = nullptr;
};

std::span<const Guard* const> all_guards();

// Puts each guard's further questions to the hosts. run_guards needs their answers.
void ask_for_guards(Hosts& hosts, const Intent& intent, FleetFacts& facts);

// Whether Slurm gives the node no jobs as it is: it is down, or the controller has rejected it.
bool is_out_of_use(const FleetFacts& facts, const std::string& node);
// Whether a host is no controller, and has only such nodes, on which no job is left.
bool is_out_of_use(const FleetFacts& facts, const HostFacts& host);

// The program that a restart would run: the one that the unit started, which need not be the one on PATH.
std::string program_of(const HostFacts& host, Daemon daemon);

// "job 7", or "12 jobs: 1, 2, ..."
std::string listed_jobs(std::vector<std::string> ids);

// Fills in the plan's findings and skipped guards.
void run_guards(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
