#include "scheduler/state/gres_text.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// For a job that names no type, scontrol lists every type of the node, also those of which it has none. It
// deals the job's indices to them in that order, whichever type each device has.
std::vector<GresShare> with_every_type(const NodeHardware& hardware, const NodeShare& share,
                                       const GresShare& first) {
  const auto is_alike = [&](std::uint32_t pool) {
    return hardware.pools[pool].name == hardware.pools[first.pool].name;
  };
  Bits indices(first.devices.size());
  for (const GresShare& gres : share.gres) {
    if (is_alike(gres.pool) && gres.devices.size() == indices.size()) indices |= gres.devices;
  }
  std::vector<GresShare> listed;
  for (const std::uint32_t pool : hardware.shape_of(share.node).declared_pools) {
    if (!is_alike(pool)) continue;
    const auto held = std::ranges::find(share.gres, pool, &GresShare::pool);
    GresShare& gres =
        listed.emplace_back(GresShare{pool, held == share.gres.end() ? 0 : held->count, indices});
    gres.devices.keep_first(static_cast<std::uint32_t>(gres.count), 0, indices.size());
    indices -= gres.devices;
  }
  return indices.any() ? std::vector<GresShare>() : listed;
}

std::string item_text(const SiteRules& site, NodeId node, const GresShare& gres) {
  const auto& [name, type] = site.hardware.pools[gres.pool];
  const std::string kind = type.empty() ? name : name + ':' + type;
  if (gres.devices.size() == 0) return fmt::format("{}(CNT:{})", kind, gres.count);
  if (gres.slices.empty() || !site.policy.shows_slices_by_device)
    return fmt::format("{}:{}(IDX:{})", kind, gres.count, gres.devices.ranges());
  std::vector<std::string> by_device;
  for (const NodeDevice& device : site.hardware.shape_of(node).devices) {
    if (device.index.value_or(UINT32_MAX) < gres.slices.size() &&
        site.hardware.gres_names[device.name] == name)
      by_device.push_back(fmt::format("{}/{}", gres.slices[*device.index], device.count));
  }
  return fmt::format("{}:{}({})", kind, gres.count, join(by_device));
}

}  // namespace

std::string gres_text(const SiteRules& site, const NodeShare& share) {
  std::vector<std::string> items;
  std::string_view listed_name;
  for (const GresShare& gres : share.gres) {
    const std::string& name = site.hardware.pools[gres.pool].name;
    if (name == listed_name) continue;
    const bool lists_types = gres.of_any_type && gres.devices.size() > 0 && gres.slices.empty();
    const auto types = lists_types ? with_every_type(site.hardware, share, gres) : std::vector<GresShare>();
    for (const GresShare& type : types) items.push_back(item_text(site, share.node, type));
    if (types.empty()) {
      items.push_back(item_text(site, share.node, gres));
    } else {
      listed_name = name;
    }
  }
  return join(items);
}

}  // namespace confc::scheduling
