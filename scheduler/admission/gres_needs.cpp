#include "scheduler/admission/gres_needs.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/model/gres.h"

namespace confc::scheduling {
namespace {

tl::unexpected<Error> bad_gres(std::string detail) {
  return fail(Error{.cause = "Invalid generic resource (gres) specification", .remedy = std::move(detail)});
}

// Sets `count` to whole / part, or checks that it is that already. Nothing follows when either is not given.
bool derive(Count& count, Count whole, Count part) {
  if (whole == 0 || part == 0) return true;
  if (whole % part != 0 || (count != 0 && count != whole / part)) return false;
  count = whole / part;
  return true;
}

Result<void> reconcile(GresNeed& need, Size& size) {
  if (need.per_socket != 0 && size.sockets_per_node == 0) {
    return bad_gres("a count per socket needs --sockets-per-node");
  }
  Count nodes = 0;
  if (!derive(nodes, need.per_job, need.per_node) ||
      (nodes != 0 && (nodes < size.min_nodes || nodes > or_else(size.max_nodes, boundless)))) {
    return bad_gres("the counts per job and per node do not agree with the number of nodes");
  }
  if (nodes != 0) size.min_nodes = size.max_nodes = nodes;
  if (!derive(size.sockets_per_node, need.per_node, need.per_socket) ||
      !derive(size.tasks, need.per_job, need.per_task) ||
      !derive(size.tasks_per_node, need.per_node, need.per_task) ||
      !derive(size.tasks_per_socket, need.per_socket, need.per_task) ||
      !derive(size.cpus_per_task, times(need.cpus_each, need.per_task), 1)) {
    return bad_gres("its counts per job, node, socket and task contradict one another");
  }
  if (need.per_task != 0) {
    if (size.tasks == 0) return bad_gres("a count per task needs --ntasks or --gpus");
    need.per_job = times(size.tasks, need.per_task);
  }
  if (need.per_job == 0) return {};
  if (need.per_job < size.min_nodes) return bad_gres("it asks for fewer GPUs than nodes");
  size.max_nodes = std::min(size.max_nodes, need.per_job);
  return {};
}

Result<std::vector<GresNeed>> gather(const SiteRules& site, const Resources& asked) {
  std::vector<GresNeed> needs;

  for (const GresRequest& request : asked.gres) {
    const std::optional<std::uint32_t> name = site.hardware.find_gres(request.name);
    if (!name) return bad_gres(fmt::format("GresTypes does not list `{}`", request.name));
    if (request.per != GresRequest::Per::node && site.plugin != SelectPlugin::cons_tres) {
      return fail(Error{.cause = "Requested GRES option unsupported by configured SelectType plugin",
                        .remedy = "only select/cons_tres counts GRES per job, socket or task"});
    }
    if (request.count == 0) continue;

    GresNeed kind{.name = *name, .gpu = request.name == "gpu", .slice = is_shared_gres(request.name)};
    kind.count_only = !kind.gpu && !kind.slice && request.name != "nic";
    if (!request.type.empty()) {
      kind.pool = site.hardware.find_pool(request.name, request.type).value_or(site.hardware.pools.size());
    }
    // A count without a type belongs to the kind that another option names.
    auto need = std::ranges::find_if(needs, [&](const GresNeed& other) {
      return other.name == kind.name && (other.pool == kind.pool || !other.pool || !kind.pool);
    });
    if (need == needs.end()) need = needs.insert(need, kind);
    if (kind.pool) need->pool = kind.pool;
    using enum GresRequest::Per;
    (request.per == node     ? need->per_node
     : request.per == job    ? need->per_job
     : request.per == socket ? need->per_socket
                             : need->per_task) = bounded(request.count);
  }
  if (std::ranges::any_of(needs, &GresNeed::slice) && std::ranges::any_of(needs, &GresNeed::gpu)) {
    return bad_gres("a job cannot have both whole GPUs and shares of one");
  }
  return needs;
}

// --ntasks-per-gpu gives the tasks from the GPUs, or else the GPUs from the tasks.
Result<void> tie_tasks_to_gpus(const SiteRules& site, Count tasks_each, std::vector<GresNeed>& needs,
                               Size& size) {
  Count gpus = 0;
  for (const GresNeed& need : needs) {
    if (need.gpu) gpus += total_of(need, or_else(size.min_nodes, 1), size.sockets_per_node, size.tasks);
  }
  const std::optional<std::uint32_t> name = site.hardware.find_gres("gpu");
  if (gpus != 0) {
    size.tasks = times(gpus, tasks_each);
  } else if (size.tasks != 0 && size.tasks < tasks_each) {
    return {};
  } else if (name && size.tasks != 0 && size.tasks % tasks_each == 0) {
    needs.push_back({.name = *name, .gpu = true, .per_job = size.tasks / tasks_each});
  } else {
    return bad_gres("--ntasks-per-gpu needs a number of GPUs, or a number of tasks that it divides");
  }
  return {};
}

}  // namespace

Count total_of(const GresNeed& need, Count nodes, Count sockets_per_node, Count tasks) {
  if (need.per_job != 0) return need.per_job;
  if (need.per_node != 0) return times(need.per_node, nodes);
  if (need.per_socket != 0) return times(need.per_socket, times(nodes, sockets_per_node));
  return times(need.per_task, tasks);
}

Result<std::vector<GresNeed>> gres_needs_of(const SiteRules& site, const Resources& asked, Size& size) {
  Result<std::vector<GresNeed>> needs = gather(site, asked);
  if (!needs) return needs;

  const Count tasks_each = asked.tasks_per_gpu.value_or(0);
  const bool counts_tasks = tasks_each != 0 || std::ranges::any_of(*needs, &GresNeed::per_task);
  // Only sbatch's own count of tasks serves a count per task, and it takes none from a range of nodes.
  if (counts_tasks && tasks_each == 0 && !asked.tasks) size.tasks = 0;
  if (counts_tasks && size.tasks == 0 && size.min_nodes == size.max_nodes) {
    const Count each = or_else(tasks_each, or_else(size.tasks_per_node, size.cpus_per_task == 0 ? 1 : 0));
    size.tasks = times(size.min_nodes, each);
  }
  if (tasks_each != 0) {
    if (auto tied = tie_tasks_to_gpus(site, tasks_each, *needs, size); !tied) return fail(tied.error());
    if (!asked.overcommit && (site.policy.gpu_tasks_always_add_cpus || size.tasks > size.min_cpus))
      size.min_cpus = std::max(size.min_cpus, times(size.tasks, or_else(size.cpus_per_task, 1)));
  }
  if (asked.memory_per_gpu && std::ranges::none_of(*needs, &GresNeed::gpu)) {
    return bad_gres("--mem-per-gpu needs a request for GPUs");
  }
  if (asked.cpus_per_gpu && site.policy.gpu_cpus_need_gpus && std::ranges::none_of(*needs, &GresNeed::gpu))
    return bad_gres("--cpus-per-gpu needs a request for GPUs");
  if (asked.cpus_per_gpu && asked.cpus_per_task) return bad_gres("--cpus-per-gpu excludes --cpus-per-task");

  for (GresNeed& need : *needs) {
    if (need.gpu) {
      need.cpus_each = asked.cpus_per_gpu.value_or(0);
      need.memory_each = bounded(asked.memory_per_gpu.value_or(0));
      need.tasks_each = tasks_each;
    }
    if (auto agreed = reconcile(need, size); !agreed) return fail(agreed.error());
    if (need.per_task != 0 && !asked.overcommit) size.min_cpus = std::max(size.min_cpus, size.tasks);
    if (site.policy.gpu_cpus_are_minimum && (tasks_each == 0 || need.cpus_each != 0)) {
      const Count total = total_of(need, or_else(size.min_nodes, 1), size.sockets_per_node, size.tasks);
      size.min_cpus =
          std::max({size.min_cpus, times(need.cpus_each, total), times(size.cpus_per_task, size.tasks)});
    }
  }
  return needs;
}

}  // namespace confc::scheduling
