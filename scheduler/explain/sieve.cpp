#include "scheduler/explain/sieve.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/select/offer/offer.h"
#include "scheduler/select/search.h"

namespace confc::scheduling {
namespace {

class Sieve {
 public:
  Sieve(const SiteRules& site, const Occupancy& occupancy, const Demand& demand, View::Taken view)
      : prospect_{site, occupancy, demand, {view}},
        demand_(demand),
        left_(demand.rules->nodes),
        partition_(fmt::format("`{}`", demand.rules->partition->name)),
        is_now_(view != View::Taken::idle) {}

  void by_hardware() {
    if (const Bits* required = demand_.goal.required; required && !left_.contains(*required)) {
      say(fmt::format("-w names {}, outside {}", fold(*required - left_), partition_));
      left_.clear();
    }
    const std::string& features = demand_.preferred || demand_.asked->prefer.empty()
                                      ? demand_.asked->constraint
                                      : demand_.asked->prefer;
    keep(demand_.features->allowed, fmt::format("the constraint `{}`", features));
    keep_where(
        [&](NodeId node) {
          return demand_.eligible->test(node) || lack_of(demand_, shape(node)) != Lack::none;
        },
        "-x");
    by_amounts();
    at_least(bounded(demand_.asked->tmp_disk.value_or(0)), "MB of TmpDisk",
             [&](NodeId node) { return shape(node).tmp_disk; });
    keep(*demand_.eligible, "the number of sockets, cores or threads");
  }

  void by_load() {
    left_ = *demand_.eligible;
    keep(prospect_.occupancy.usable, "being down or drained");
    keep(open_nodes(prospect_.site, prospect_.occupancy, demand_, left_),
         demand_.sharing == NodeSharing::whole_node ? "needing nodes to itself"
                                                    : "how other jobs share nodes");
    by_amounts();
  }

  // What the nodes that are left add up to.
  std::vector<std::string> conclude() && {
    keep_where([&](NodeId node) { return cpus_offered(prospect_, node) > 0; },
               demand_.rules->max_cpus_per_node != boundless
                   ? fmt::format("MaxCPUsPerNode={}", demand_.rules->max_cpus_per_node)
                   : "the layout of its tasks on cores");
    if (left_.none() && !sentences_.empty()) return std::move(sentences_);
    const Goal& goal = demand_.goal;
    const auto short_of = [&](const std::string& need, Count have) {
      say(fmt::format("needs {}; {} has {} {}", need, partition_, have, is_now_ ? "free for it" : "for it"));
    };
    if (goal.required && !left_.contains(*goal.required)) {
      say(fmt::format("-w requires {}", fold(*goal.required - left_)));
    } else if (left_.count() < goal.min_nodes) {
      short_of(counted(goal.min_nodes, "node"), left_.count());
    } else if (const Count cpus = best_sum([&](NodeId node) { return cpus_offered(prospect_, node); });
               cpus < goal.cpus) {
      short_of(counted(goal.cpus, "CPU") + on_most_nodes(), cpus);
    } else if (!std::ranges::any_of(demand_.gres, [&](const GresNeed& need) {
                 const Count have = best_sum([&](NodeId node) { return free_gres(need, node); });
                 if (have < need.per_job)
                   short_of(fmt::format("{} {}{}", need.per_job, name_of(need), on_most_nodes()), have);
                 return have < need.per_job;
               })) {
      say(fmt::format("{} {} enough in all, but not {}", fold(left_), left_.count() == 1 ? "has" : "have",
                      last_obstacle()));
    }
    return std::move(sentences_);
  }

 private:
  using Measure = std::function<Count(NodeId)>;

  const NodeShape& shape(NodeId node) const { return prospect_.site.hardware.shape_of(node); }
  void say(std::string sentence) { sentences_.push_back(std::move(sentence)); }

  std::string fold(const Bits& nodes) const {
    constexpr std::size_t longest = 60;
    const std::string list = prospect_.site.cluster.fold(nodes.members());
    return list.size() <= longest ? list : counted(nodes.count(), "node");
  }

  std::string name_of(const GresNeed& need) const {
    const std::string& name = prospect_.site.hardware.gres_names[need.name];
    const auto typed = std::ranges::find_if(demand_.asked->gres, [&](const GresRequest& request) {
      return request.name == name && !request.type.empty() &&
             prospect_.site.hardware.find_pool(name, request.type)
                     .value_or(prospect_.site.hardware.pools.size()) == need.pool;
    });
    return typed == demand_.asked->gres.end() ? name : fmt::format("{}:{}", name, typed->type);
  }

  Count free_gres(const GresNeed& need, NodeId node) const {
    Count count = 0;
    for (std::size_t at = 0; at < shape(node).devices.size(); ++at) {
      if (need.matches(shape(node).devices[at])) count += prospect_.free_of_device(node, at);
    }
    return count;
  }

  void by_amounts() {
    const Count tasks = demand_.asked->overcommit ? 1 : demand_.least_tasks;
    const Count cpus =
        std::max({demand_.cpus_per_node, times(tasks, demand_.cpus_per_task), demand_.gres_cpus_per_node});
    if (!is_now_ || demand_.sharing != NodeSharing::shared_cores) {
      at_least(cpus, cpus == 1 ? "CPU" : "CPUs", [&](NodeId node) { return unused_cpus(prospect_, node); });
    }
    const bool is_counted = demand_.rules->counts_memory;
    if (is_counted && is_now_ && demand_.least_memory == 0) {
      keep_where([&](NodeId node) { return prospect_.free_memory(node) == shape(node).memory; },
                 "needing all of a node's memory, for want of --mem or a default,");
    }
    const Count memory = demand_.memory.per_cpu ? times(demand_.memory.megabytes, is_counted ? cpus : 1)
                                                : demand_.least_memory;
    at_least(memory, "MB of memory",
             [&](NodeId node) { return is_counted ? prospect_.free_memory(node) : shape(node).real_memory; });
    for (const GresNeed& need : demand_.gres) {
      const Count on_node = std::max({Count{1}, need.per_node, times(need.per_task, tasks),
                                      times(need.per_socket, demand_.sockets_per_node),
                                      demand_.goal.max_nodes == 1 ? need.per_job : 0});
      at_least(on_node, name_of(need), [&](NodeId node) { return free_gres(need, node); });
    }
  }

  void keep(const Bits& nodes, const std::string& constraint) {
    const Bits removed = left_ - nodes;
    if (removed.none()) return;
    left_ -= removed;
    say(removed == demand_.rules->nodes ? fmt::format("{} rules out every node of {}", constraint, partition_)
                                        : fmt::format("{} rules out {}", constraint, fold(removed)));
  }

  void keep_where(const std::function<bool(NodeId)>& passes, const std::string& constraint) {
    Bits nodes = left_;
    for (const NodeId node : left_) nodes.set(node, passes(node));
    keep(nodes, constraint);
  }

  void at_least(Count amount, const std::string& unit, const Measure& measure) {
    if (left_.none()) return;
    Count largest = 0;
    for (const NodeId node : left_) largest = std::max(largest, measure(node));
    const std::string need =
        fmt::format("{} {} on {} node", amount, unit, demand_.goal.min_nodes > 1 ? "each" : "one");
    if (largest >= amount)
      return keep_where([&](NodeId node) { return measure(node) >= amount; }, "needing " + need);
    say(fmt::format("needs {}; the {} {} {} {} {}", need, is_now_ ? "most free" : "largest",
                    left_ == demand_.rules->nodes ? "in" : "on the rest of", partition_,
                    is_now_ ? "is" : "has", largest));
    left_.clear();
  }

  // Over as many of the best nodes as the job may have.
  Count best_sum(const Measure& measure) const {
    std::vector<Count> amounts;
    for (const NodeId node : left_) amounts.push_back(measure(node));
    std::ranges::sort(amounts, std::greater());
    amounts.resize(std::min<Count>(std::ssize(amounts), demand_.goal.max_nodes));
    return std::accumulate(amounts.begin(), amounts.end(), Count{0});
  }

  std::string on_most_nodes() const {
    return demand_.goal.max_nodes < left_.count() ? " on at most " + counted(demand_.goal.max_nodes, "node")
                                                  : "";
  }

  std::string_view last_obstacle() const {
    if (!demand_.features->alternatives.empty())
      return "among the nodes of one alternative in the constraint";
    if (!demand_.features->quotas.empty()) return "with the counts in the constraint";
    if (demand_.asked->contiguous) return "side by side, as --contiguous asks";
    if (demand_.asked->enforce_binding) return "on the sockets of the GPUs, as enforce-binding asks";
    if (demand_.rules->tree && demand_.goal.max_nodes > 1) return "below one switch";
    return "once its CPUs are rounded up to whole cores or sockets";
  }

  Prospect prospect_;
  const Demand& demand_;
  Bits left_;
  std::string partition_;
  bool is_now_;
  std::vector<std::string> sentences_;
};

}  // namespace

std::vector<std::string> sift_hardware(const SiteRules& site, const Occupancy& occupancy,
                                       const Demand& demand) {
  Sieve sieve(site, occupancy, demand, View::Taken::idle);
  sieve.by_hardware();
  return std::move(sieve).conclude();
}

std::vector<std::string> sift_load(const SiteRules& site, const Occupancy& occupancy, const Demand& demand) {
  Sieve sieve(site, occupancy, demand, View::Taken::every_job);
  sieve.by_load();
  return std::move(sieve).conclude();
}

}  // namespace confc::scheduling
