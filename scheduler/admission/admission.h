#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"
#include "scheduler/state/occupancy.h"

namespace confc::scheduling {

// A job's resources in one partition. Nothing in it depends on whose job it is, or on what runs.
struct Application {
  const Demand* demand = nullptr;
  std::uint32_t demand_id = 0;
  std::optional<Breach> size_breach;
  bool can_choose = false;             // whether nodes could be found with none busy
  Obstacle obstacle = Obstacle::none;  // if not
};

// Judges requests as slurmctld does on submission. What follows from a job's resources alone is worked out
// once for each distinct set of them; the limits are asked about every job.
class Admission {
 public:
  Admission(const SiteRules& site, const Occupancy& occupancy, const Limit& limits)
      : site_(site), occupancy_(occupancy), limits_(limits) {}

  Result<AdmittedJob> admit(const JobRequest& request);
  // For each partition that the job names, the highest tier first. It fails where the request is wrong in
  // itself.
  const Result<std::vector<Application>>& applications(const Resources& asked);
  // The first limit that the job breaks there.
  std::optional<Breach> breach_of(const Application& application, const JobRequest& request) const;
  // Gives a candidate a changed copy of its demand.
  void vary(PartitionCandidate& job, Demand demand);

 private:
  struct ContentHash {
    std::size_t operator()(const Bits& bits) const { return bits.hash(); }
    std::size_t operator()(const Resources& asked) const;
  };

  Result<std::vector<Application>> apply(const Resources& asked);
  Result<Demand> common_demand(const Resources& asked, const std::vector<std::uint32_t>& partitions);
  Application apply_to(Demand demand, std::uint32_t partition, const FeatureRule* preferred);
  const Bits* eligible_nodes(const Demand& demand);
  const FeatureRule* feature_rule(const std::string& expression);
  const Bits* intern(Bits nodes) { return &*node_sets_.insert(std::move(nodes)).first; }

  const SiteRules& site_;
  const Occupancy& occupancy_;
  const Limit& limits_;
  std::unordered_map<Resources, Result<std::vector<Application>>, ContentHash> known_;
  std::deque<Demand> demands_;
  std::unordered_set<Bits, ContentHash> node_sets_;
  std::map<std::string, std::optional<FeatureRule>> feature_rules_;
};

}  // namespace confc::scheduling
