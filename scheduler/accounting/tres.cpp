#include "scheduler/accounting/tres.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/source/text.h"
#include "scheduler/admission/gres_needs.h"

namespace confc::scheduling {
namespace {

// With Mem=0.25G the weight is that of a gigabyte. Memory is counted in megabytes, and all else in ones.
double weight_of_one(std::string_view text, bool is_memory) {
  double weight = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), weight);
  if (failure != std::errc() || !std::isfinite(weight)) return 0;
  const std::string unit = to_lower(text.substr(static_cast<std::size_t>(rest - text.data()), 1));
  const std::size_t power = unit.empty() ? unit.npos : std::string_view("kmgtp").find(unit);
  if (power == unit.npos) return weight;
  return weight / std::pow(1024.0, std::max(static_cast<double>(power) + (is_memory ? -1 : 1), 0.0));
}

// --mem=0 counts as the memory of the partition's first node.
Count memory_in_all(const SiteRules& site, const Demand& demand, MemorySize size, Count cpus, Count nodes) {
  if (size.per_cpu) return times(size.megabytes, cpus);
  const Bits& members = demand.rules->nodes;
  const Count all = members.none() ? 0 : site.hardware.shape_of(members.next(0)).memory;
  return times(or_else(size.megabytes, all), nodes);
}

Count memory_of_gpus(const Demand& demand, Count nodes) {
  Count memory = 0;
  for (const GresNeed& need : demand.gres)
    memory += times(need.memory_each, total_of(need, nodes, demand.sockets_per_node, demand.tasks));
  return memory;
}

Count memory_requested(const SiteRules& site, const Demand& demand, Count nodes) {
  if (counts_memory_of_gpus(site, demand)) return memory_of_gpus(demand, nodes);
  return memory_in_all(site, demand, demand.memory_follows_gpus ? demand.submitted_memory : demand.memory,
                       demand.min_cpus, nodes);
}

}  // namespace

// Earlier releases also overlook --mem-per-gpu once they have given a job all the GRES of its nodes.
bool counts_memory_of_gpus(const SiteRules& site, const Demand& demand) {
  return demand.memory_follows_gpus && (site.policy.counts_default_gpu_memory ||
                                        (demand.asked->memory_per_gpu && !demand.takes_whole_nodes));
}

TresCatalog::TresCatalog(const SiteRules& site) : site_(site), names_{"cpu", "mem", "node", "billing"} {
  for (const std::string_view item : split(site.cluster.config->value("AccountingStorageTRES"))) {
    std::string name = to_lower(trim(item));
    if (!find(name)) names_.push_back(std::move(name));
  }
  for (const std::string& name : site.hardware.gres_names) {
    const std::string full = "gres/" + to_lower(name);
    of_untyped_.push_back(of_gres_.emplace_back(find(full)));
    for (TresIndex tres = 0; tres < size() && !of_untyped_.back(); ++tres) {
      if (names_[tres].starts_with(full + ":")) of_untyped_.back() = tres;
    }
  }
  for (const GresName& pool : site.hardware.pools) {
    of_pool_.push_back(find(to_lower("gres/" + pool.name + ":" + pool.type)));
    pool_names_.push_back(site.hardware.find_gres(pool.name).value_or(~0U));
  }
  for (const License& license : site.licenses)
    of_license_.push_back(find("license/" + to_lower(license.name)));
  for (const Partition& partition : site.cluster.partitions)
    billing_weights_.push_back(weights_of(partition.settings.text("TRESBillingWeights")));
}

TresKind TresCatalog::kind(TresIndex tres) const {
  if (tres <= billing_tres) return static_cast<TresKind>(tres);
  if (names_[tres].starts_with("gres/")) return TresKind::gres;
  return names_[tres].starts_with("license/") ? TresKind::license : TresKind::other;
}

std::optional<TresIndex> TresCatalog::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? std::nullopt : std::optional(static_cast<TresIndex>(found - names_.begin()));
}

TresWeights TresCatalog::weights_of(std::string_view text) const {
  TresWeights weights(text.empty() ? 0 : size());
  for (const std::string_view item : split(text)) {
    const std::size_t sign = item.find('=');
    if (const auto tres = find(to_lower(trim(item.substr(0, sign)))); tres && sign != item.npos)
      weights[*tres] = weight_of_one(item.substr(sign + 1), *tres == memory_tres);
  }
  return weights;
}

void TresCatalog::add_gres(std::uint32_t pool, Count count, TresCounts& counts) const {
  if (const auto typed = of_pool_[pool]) counts[*typed] += count;
  if (pool_names_[pool] >= of_gres_.size()) return;
  if (const auto any = of_gres_[pool_names_[pool]]) counts[*any] += count;
}

void TresCatalog::finish(const std::vector<LicenseShare>& licenses, std::uint32_t partition,
                         TresCounts& counts) const {
  for (const LicenseShare& share : licenses) {
    if (const auto tres = of_license_[share.license]) counts[*tres] += bounded(share.count);
  }
  counts[billing_tres] = billing(counts, partition);
}

void TresCatalog::count_request(const Demand& demand, Count nodes, TresCounts& counts) const {
  counts.assign(size(), 0);
  counts[cpu_tres] = demand.min_cpus;
  counts[memory_tres] = memory_requested(site_, demand, nodes);
  counts[node_tres] = nodes;
  for (const GresNeed& need : demand.gres) {
    const Count count = total_of(need, demand.min_nodes, demand.sockets_per_node, demand.tasks);
    if (need.pool && *need.pool < of_pool_.size()) {
      add_gres(*need.pool, count, counts);
    } else if (const auto tres = of_untyped_[need.name]) {
      counts[*tres] += count;
    }
  }
  finish(demand.licenses, demand.partition, counts);
}

void TresCatalog::count_submission(const Demand& demand, TresCounts& counts) const {
  count_request(demand, demand.min_nodes, counts);
  counts[cpu_tres] = demand.submitted_cpus;
  counts[memory_tres] =
      demand.asked->memory_per_gpu || counts_memory_of_gpus(site_, demand)
          ? memory_of_gpus(demand, demand.min_nodes)
          : memory_in_all(site_, demand, demand.submitted_memory, demand.submitted_cpus, demand.min_nodes);
  counts[billing_tres] = billing(counts, demand.partition);
}

void TresCatalog::count_allocation(const Allocation& allocation, TresCounts& counts) const {
  counts.assign(size(), 0);
  counts[node_tres] = std::ssize(allocation.nodes);
  for (const NodeShare& share : allocation.nodes) {
    counts[cpu_tres] += share.cpus;
    counts[memory_tres] += bounded(share.memory);
    for (const GresShare& gres : share.gres) add_gres(gres.pool, bounded(gres.count), counts);
  }
  finish(allocation.licenses, allocation.partition, counts);
}

TresCounts TresCatalog::capacity(const Bits& nodes, std::optional<std::uint32_t> partition) const {
  TresCounts counts(size());
  for (const Segment& segment : site_.hardware.segments) {
    const NodeShape& shape = site_.hardware.shapes[segment.shape];
    const Count count = nodes.count(segment.first, segment.end);
    counts[node_tres] += count;
    counts[cpu_tres] += count * shape.usable_core_count() * shape.cpus_per_core;
    counts[memory_tres] += times(count, shape.real_memory);
    for (const NodeDevice& device : shape.devices) add_gres(device.pool, times(count, device.count), counts);
  }
  for (std::size_t license = 0; license < of_license_.size(); ++license) {
    if (const auto tres = of_license_[license]) counts[*tres] = site_.licenses[license].count;
  }
  counts[billing_tres] = counts[cpu_tres];
  if (partition) finish({}, *partition, counts);
  return counts;
}

Count TresCatalog::billing(const TresCounts& counts, std::uint32_t partition) const {
  const TresWeights& weights = billing_weights_[partition];
  if (weights.empty()) return counts[cpu_tres];
  const PriorityFlags& flags = site_.cluster.flags.priority;
  double dearest = 0;
  double sum = 0;
  for (TresIndex tres = 0; tres < size(); ++tres) {
    if (tres == billing_tres || weights[tres] == 0) continue;
    const double cost = weights[tres] * static_cast<double>(counts[tres]);
    // Under MAX_TRES only the dearest of a node's resources is paid for. MAX_TRES_GRES adds GRES to that.
    const bool competes = tres < billing_tres
                              ? flags.max_tres || flags.max_tres_gres
                              : flags.max_tres && !flags.max_tres_gres && kind(tres) == TresKind::gres;
    if (competes) {
      dearest = std::max(dearest, cost);
    } else {
      sum += cost;
    }
  }
  return dearest + sum > 0 ? static_cast<Count>(std::min<double>(dearest + sum, boundless)) : 0;
}

}  // namespace confc::scheduling
