#include "scheduler/admission/lookup.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/array.h"

namespace confc::scheduling {
namespace {

// A partition that takes no jobs passes them to its Alternate.
const Partition* accepting_partition(const SiteRules& site, const Partition* partition) {
  for (std::size_t hops = 0; partition && hops < site.partitions.size(); ++hops) {
    if (site.partitions[partition - site.cluster.partitions.data()].accepts_jobs) return partition;
    partition = site.cluster.find_partition(partition->settings.text("Alternate"));
  }
  return nullptr;
}

Error unknown_partition(const SiteRules& site, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Partition& partition : site.cluster.partitions) names.push_back(partition.name);
  const std::string_view close = nearest(name, names);
  return {.cause = "Invalid partition name specified",
          .remedy = fmt::format("there is no partition `{}`{}", name,
                                close.empty() ? "" : fmt::format("; did you mean `{}`?", close))};
}

}  // namespace

Result<std::vector<std::uint32_t>> partitions_for(const SiteRules& site, const Resources& asked) {
  std::vector<const Partition*> named;
  for (const std::string& name : asked.partitions) {
    const Partition* partition = site.cluster.find_partition(name);
    if (!partition) return fail(unknown_partition(site, name));
    if (std::ranges::find(named, partition) == named.end()) named.push_back(partition);
  }
  if (named.empty()) named.push_back(site.cluster.default_partition());
  if (!named.front()) {
    return fail(Error{.cause = "No partition specified or system default partition",
                      .remedy = "no partition has Default=YES, so the job must name one with -p"});
  }
  std::vector<std::uint32_t> ids;
  // Two partitions that lead to the same one have the job tried there twice.
  for (const Partition* partition : named) {
    if (const Partition* open = accepting_partition(site, partition))
      ids.push_back(static_cast<std::uint32_t>(open - site.cluster.partitions.data()));
  }
  if (ids.empty()) {
    return fail(Error{
        .cause = "Required partition not available (inactive or drain)",
        .remedy = fmt::format("`{}` has State={}", named.front()->name, to_string(named.front()->state))});
  }
  std::ranges::stable_sort(ids, {}, [&](std::uint32_t id) { return -Count{site.partitions[id].tier}; });
  return ids;
}

Result<void> check_array(const SiteRules& site, const JobArray& array) {
  const Config& config = *site.cluster.config;
  const std::uint64_t size = config.number("MaxArraySize");
  std::string detail;
  if (highest_index(array) >= size) {
    detail = fmt::format("its indices must be below MaxArraySize={}", size);
  } else if (const auto most =
                 parse_decimal(config.option("SchedulerParameters", "max_array_tasks").value_or(""));
             most && array_indices(array).size() > *most) {
    detail = fmt::format("it has more tasks than max_array_tasks={}", *most);
  }
  if (detail.empty()) return {};
  return fail(Error{.cause = "Invalid job array specification", .remedy = detail});
}

Result<std::vector<LicenseShare>> licenses_for(const SiteRules& site, const Resources& asked) {
  std::vector<LicenseShare> shares;
  for (const License& wanted : parse_licenses(asked.licenses)) {
    if (wanted.name.find('@') != std::string::npos) continue;  // Only the accounting database knows those.
    const auto owned = std::ranges::find(site.licenses, wanted.name, &License::name);
    const Count count = owned == site.licenses.end() ? 0 : owned->count;
    if (count <= 0 || wanted.count < 0 || wanted.count > count) {
      return fail(
          Error{.cause = "Invalid license specification",
                .remedy = fmt::format("Licenses has {} of `{}`", std::max<Count>(count, 0), wanted.name)});
    }
    shares.push_back({static_cast<std::uint32_t>(owned - site.licenses.begin()),
                      static_cast<std::uint64_t>(wanted.count)});
  }
  return shares;
}

}  // namespace confc::scheduling
