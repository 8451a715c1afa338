#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/admission/demand.h"

// The trackable resources: what limits count, priorities weigh and billing charges for.
namespace confc::scheduling {

enum class TresKind : std::uint8_t { cpu, memory, node, billing, gres, license, other };

// These four are always tracked. Those of AccountingStorageTRES follow, in its order.
using TresIndex = std::uint16_t;
inline constexpr TresIndex cpu_tres = 0;
inline constexpr TresIndex memory_tres = 1;
inline constexpr TresIndex node_tres = 2;
inline constexpr TresIndex billing_tres = 3;

using TresCounts = std::vector<Count>;    // by TresIndex; memory is in MB
using TresWeights = std::vector<double>;  // the same

class TresCatalog {
 public:
  explicit TresCatalog(const SiteRules& site);

  TresIndex size() const { return static_cast<TresIndex>(names_.size()); }
  const std::string& name(TresIndex tres) const { return names_[tres]; }
  TresKind kind(TresIndex tres) const;
  std::optional<TresIndex> find(std::string_view name) const;  // in lower case
  // From "CPU=1.0,Mem=0.25G,GRES/gpu=2". Empty for an empty text.
  TresWeights weights_of(std::string_view text) const;

  // The counts are written to `counts`, which spares an allocation for each job.
  void count_request(const Demand& demand, Count nodes, TresCounts& counts) const;
  void count_submission(const Demand& demand, TresCounts& counts) const;
  void count_allocation(const Allocation& allocation, TresCounts& counts) const;
  // All that these nodes have, with the cluster's licenses, billed as in that partition.
  TresCounts capacity(const Bits& nodes, std::optional<std::uint32_t> partition) const;
  // What the other counts come to by the partition's TRESBillingWeights.
  Count billing(const TresCounts& counts, std::uint32_t partition) const;

 private:
  void add_gres(std::uint32_t pool, Count count, TresCounts& counts) const;
  void finish(const std::vector<LicenseShare>& licenses, std::uint32_t partition, TresCounts& counts) const;

  const SiteRules& site_;
  std::vector<std::string> names_;
  std::vector<std::optional<TresIndex>> of_gres_;     // by name: gres/gpu
  std::vector<std::optional<TresIndex>> of_untyped_;  // the same, or else the first type that is tracked
  std::vector<std::optional<TresIndex>> of_pool_;     // gres/gpu:a100
  std::vector<std::uint32_t> pool_names_;
  std::vector<std::optional<TresIndex>> of_license_;
  std::vector<TresWeights> billing_weights_;  // by partition; empty where it bills CPUs
};

// Whether the memory that a job counts as asking for is that of its GPUs.
bool counts_memory_of_gpus(const SiteRules& site, const Demand& demand);

}  // namespace confc::scheduling
