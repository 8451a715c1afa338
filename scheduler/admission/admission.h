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
#include "scheduler/admission/partitions.h"
#include "scheduler/scheduler.h"
#include "scheduler/state/occupancy.h"

namespace confc::scheduling {

// A job's resources in one partition.
struct Application {
  const Demand* demand = nullptr;
  std::uint32_t demand_id = 0;
  std::optional<Breach> breach;
  bool can_choose = false;  // whether nodes could be found with none busy
};

// The first limit that the job breaks there, its time limit included.
std::optional<Breach> breach_of(const Application& application, const JobRequest& request);

// Judges requests as slurmctld does on submission. Each distinct set of resources is worked out once.
class Admission {
 public:
  Admission(const SiteRules& site, const Occupancy& occupancy) : site_(site), occupancy_(occupancy) {}

  Result<AdmittedJob> admit(const JobRequest& request);
  // For each partition that the job names, the highest tier first. It fails where the request is wrong in
  // itself.
  const Result<std::vector<Application>>& applications(const Resources& asked);

 private:
  struct Hash {
    std::size_t operator()(const Bits& bits) const { return bits.hash(); }
    std::size_t operator()(const Resources& asked) const;
  };

  Result<std::vector<Application>> apply(const Resources& asked);
  Result<Demand> common_demand(const Resources& asked, const std::vector<std::uint32_t>& partitions);
  Application apply_to(Demand demand, std::uint32_t partition, const Bits& excluded,
                       const FeatureRule* preferred);
  const Bits* eligible_nodes(const Demand& demand, const Bits& excluded);
  const FeatureRule* feature_rule(const std::string& expression);
  const Bits* intern(Bits nodes) { return &*node_sets_.insert(std::move(nodes)).first; }

  const SiteRules& site_;
  const Occupancy& occupancy_;
  std::unordered_map<Resources, Result<std::vector<Application>>, Hash> known_;
  std::deque<Demand> demands_;
  std::unordered_set<Bits, Hash> node_sets_;
  std::map<std::string, std::optional<FeatureRule>> feature_rules_;
};

}  // namespace confc::scheduling
