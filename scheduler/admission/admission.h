#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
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

using Applications = Result<std::vector<Application>>;

// How a job's user, QOS and reservation change the nodes that it may have.
struct SizeTerms {
  bool is_root = false;
  bool names_reservation = false;
  bool waives_min_nodes = false;  // the QOS flag PartitionMinNodes
  bool waives_max_nodes = false;
  Count most_nodes = boundless;   // by a limit of its association or QOS
  std::uint32_t reservation = 0;  // its id plus one, since jobs that differ in it do not fit alike
  const Bits* within = nullptr;

  auto operator<=>(const SizeTerms&) const = default;
};

struct KnownResources {
  const Resources* asked = nullptr;
  Result<std::vector<std::uint32_t>> partitions;  // the highest tier first
  std::map<SizeTerms, Applications> applications;
};

// slurmctld's message, and what confc can add to it.
inline tl::unexpected<Error> refuse(std::string message, std::string detail = "") {
  return fail(Error{.cause = std::move(message), .remedy = std::move(detail)});
}

// Whether EnforcePartLimits turns a job away when `broken` of its partitions object.
bool is_enforced(EnforcePartLimits enforcement, std::size_t broken, std::size_t partitions);

// Whether this one breach does. Unless they are enforced, RootOnly and its like let a job with several
// partitions pass.
bool is_refused(const Breach& breach, EnforcePartLimits enforcement, const Resources& asked);

// What follows from a job's resources, worked out once for each distinct set of them.
class Admission {
 public:
  Admission(const SiteRules& site, const Occupancy& occupancy, const Limit& limits)
      : site_(site), occupancy_(occupancy), limits_(limits) {}

  KnownResources& know(const Resources& asked);
  // One for each of its partitions. It fails where the request is wrong in itself.
  const Applications& applications(KnownResources& known, const SizeTerms& terms);
  const Applications& applications(const Resources& asked) { return applications(know(asked), {}); }
  // The first limit of the partition that the job breaks, with this time limit or with the one that it asks
  // for.
  std::optional<Breach> breach_of(const Application& application, const JobRequest& request,
                                  std::optional<std::uint64_t> minutes) const;
  std::optional<Breach> breach_of(const Application& application, const JobRequest& request) const {
    return breach_of(application, request, request.time_min ? request.time_min : request.time_limit);
  }
  // How many of these nodes the job would get with none busy; 0 if they would not do.
  Count nodes_on_idle(const Demand& demand, const Bits& nodes) const;
  // Whether `room` leaves out nodes that the job cannot do without, even with none busy.
  bool is_too_little(const Demand& demand, const Bits& room) const {
    return !room.contains(*demand.eligible) && nodes_on_idle(demand, room) == 0;
  }
  // Gives a candidate a changed copy of its demand.
  void vary(PartitionCandidate& job, Demand demand);

 private:
  struct ContentHash {
    std::size_t operator()(const Bits& bits) const { return bits.hash(); }
    std::size_t operator()(const Resources& asked) const;
  };

  using PartitionList = std::vector<const PartitionRules*>;

  Applications apply(const KnownResources& known, const SizeTerms& terms);
  const PartitionRules& rules_under(std::uint32_t partition, const SizeTerms& terms);
  Result<Demand> common_demand(const Resources& asked, const PartitionList& partitions);
  Application apply_to(Demand demand, const SizeTerms& terms, const FeatureRule* preferred);
  const Bits* eligible_nodes(const Demand& demand);
  const FeatureRule* feature_rule(const std::string& expression);
  const Bits* intern(Bits nodes) { return &*node_sets_.insert(std::move(nodes)).first; }

  const SiteRules& site_;
  const Occupancy& occupancy_;
  const Limit& limits_;
  std::unordered_map<Resources, KnownResources, ContentHash> known_;
  std::map<std::pair<std::uint32_t, SizeTerms>, PartitionRules> eased_rules_;
  std::deque<Demand> demands_;
  std::unordered_set<Bits, ContentHash> node_sets_;
  std::map<std::string, std::optional<FeatureRule>> feature_rules_;
};

}  // namespace confc::scheduling
