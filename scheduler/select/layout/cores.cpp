#include "scheduler/select/layout/cores.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

// Block and cyclic picking both decide only how many cores each socket gives. It gives its lowest free ones.
namespace confc::scheduling {
namespace {

bool packs_sockets(const SiteRules& site, const Demand& demand) {
  using enum Distribution::Pattern;
  const Distribution& order = demand.asked->distribution;
  if (demand.rules->unit == ConsumableUnit::cpu || order.nodes == plane) return true;
  return order.sockets == unset ? site.cluster.flags.select.block_by_default : order.sockets == block;
}

// Leaves only the sockets of some boards: as few boards as hold the cores, then as few sockets, then with as
// few cores to spare, then the last.
std::vector<Count> on_fewest_boards(const std::vector<Count>& free, std::uint32_t boards, Count cores) {
  std::vector<Count> best = free;
  std::tuple best_merit(boundless, boundless, boundless);
  // The first board is the highest bit, so a lower number has later boards.
  for (std::uint32_t chosen = (1U << boards) - 1; chosen > 0; --chosen) {
    std::vector<Count> kept = free;
    for (std::size_t socket = 0; socket < kept.size(); ++socket) {
      if ((chosen >> (boards - 1 - socket * boards / kept.size()) & 1U) == 0) kept[socket] = 0;
    }
    std::vector<Count> sums = kept;
    std::ranges::sort(sums, std::greater());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const std::tuple<Count, Count, Count> merit(
        std::popcount(chosen), std::ranges::lower_bound(sums, cores) - sums.begin(), sums.back());
    if (sums.back() < cores || merit > best_merit) continue;
    best = std::move(kept);
    best_merit = merit;
  }
  return best;
}

// The tightest socket that holds them all, else the largest sockets first.
std::vector<Count> pack_sockets(std::vector<Count> free, Count cores) {
  std::vector<Count> taken(free.size());
  const auto misfit = [&](Count count) { return count >= cores ? count : boundless - count; };
  for (Count left = cores; left > 0;) {
    const auto socket = std::ranges::min_element(free, {}, misfit);
    if (*socket == 0) break;
    taken[socket - free.begin()] = std::min(left, *socket);
    left -= std::exchange(*socket, 0);
  }
  return taken;
}

// Under --ntasks-per-socket, leaves out the first sockets that the others can do without.
void spare_sockets(std::vector<Count>& free, Count cpus, Count per_core, Count per_socket) {
  std::vector<Count> useful;
  for (const Count cores : free) useful.push_back(cores * per_core);
  Count total = std::accumulate(useful.begin(), useful.end(), Count{0});
  for (Count& socket_cpus : useful) {
    if (total > cpus && socket_cpus > per_socket)
      total -= std::exchange(socket_cpus, per_socket) - per_socket;
  }
  for (std::size_t socket = 0; socket < free.size() && total > cpus; ++socket) {
    if (useful[socket] > per_socket || total - useful[socket] < cpus) continue;
    total -= useful[socket];
    free[socket] = 0;
  }
}

// Tasks of several CPUs stay on one socket while they can; what remains goes round the sockets.
std::vector<Count> cycle_sockets(const Demand& demand, const CoreUse& use, std::vector<Count> free,
                                 Count cpus) {
  std::vector<Count> taken(free.size());
  if (demand.tasks_per_socket != 0) {
    spare_sockets(free, cpus, use.per_core, times(demand.tasks_per_socket, demand.cpus_per_task));
  } else if (demand.cpus_per_task > 1) {
    Count cores = 0;
    for (std::size_t socket = 0; socket < free.size(); ++socket) {
      Count room = free[socket] * use.per_core / demand.cpus_per_task * demand.cpus_per_task;
      for (; room > 0 && cpus > 0 && taken[socket] < free[socket]; ++taken[socket], ++cores) {
        const Count used = use.cpus_in(cores + 1) - use.cpus_in(cores);
        room -= room < use.per_core ? room : used;
        cpus -= used;
      }
    }
  }
  for (Count before = boundless; cpus > 0 && cpus < before;) {
    before = cpus;
    for (std::size_t socket = 0; socket < free.size() && cpus > 0; ++socket) {
      if (taken[socket] >= free[socket]) continue;
      ++taken[socket];
      cpus -= use.per_core;
    }
  }
  return taken;
}

}  // namespace

std::optional<Bits> pick_cores(const SiteRules& site, const Demand& demand, const NodeShape& shape,
                               Bits offered, Count cpus) {
  const CoreUse use(demand, shape);
  if (offered.count() * use.per_core < cpus && !demand.asked->overcommit) return std::nullopt;
  std::vector<Count> counts = shape.count_by_socket(offered);
  if (shape.boards > 1 && packs_sockets(site, demand))
    counts = on_fewest_boards(counts, shape.boards, use.cores_for(cpus));
  counts = packs_sockets(site, demand) ? pack_sockets(std::move(counts), use.cores_for(cpus))
                                       : cycle_sockets(demand, use, std::move(counts), cpus);
  shape.keep_by_socket(offered, counts);
  for (std::uint32_t socket = 0; demand.rules->unit == ConsumableUnit::socket && socket < shape.sockets;
       ++socket) {
    if (counts[socket] > 0)
      offered.set_range(socket * shape.cores_per_socket, (socket + 1) * shape.cores_per_socket);
  }
  return offered;
}

}  // namespace confc::scheduling
