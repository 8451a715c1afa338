#include "scheduler/explain/shortage.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/select/filters.h"
#include "scheduler/select/nodes/choice.h"
#include "scheduler/select/topology.h"

namespace confc::scheduling {
namespace {

// It only finds words and numbers. Which nodes are out, and why, is for trace_filters() to say.
class ShortageReport {
 public:
  explicit ShortageReport(const Prospect& prospect)
      : prospect_(prospect),
        demand_(prospect.demand),
        is_now_(prospect.view.kind != View::Taken::idle),
        left_(is_now_ ? *demand_.eligible : demand_.rules->nodes),
        ill_fitting_(left_.size()),
        partition_(fmt::format("`{}`", demand_.rules->partition->name)) {}

  std::vector<std::string> write() && {
    if (const Bits* required = demand_.goal.required; required && !demand_.rules->nodes.contains(*required))
      return {fmt::format("-w names {}, outside {}", fold(*required - demand_.rules->nodes), partition_)};
    if (demand_.topology && demand_.goal.max_nodes > 1) {
      if (std::string objection = demand_.topology->objection(demand_); !objection.empty())
        return {objection};
    }
    for (const Rejection& rejection : trace_filters(prospect_)) tell(rejection);
    if (!is_now_) tell_oversized_slices();
    rule_out(ill_fitting_, "the layout of its tasks on cores");
    if (left_.any() || sentences_.empty()) say(joint_shortage());
    return std::move(sentences_);
  }

 private:
  using NodeMeasure = std::function<Count(NodeId)>;

  void tell(const Rejection& rejection) {
    const Bits& nodes = rejection.nodes;
    switch (rejection.filter) {
      case NodeFilter::constraint:
        return rule_out(nodes, fmt::format("the constraint `{}`", constraint()));
      case NodeFilter::excluded:
        return rule_out(nodes, "-x");
      case NodeFilter::unusable:
        return rule_out(nodes, "being down or drained");
      case NodeFilter::sharing:
        return rule_out(nodes, demand_.sharing == NodeSharing::whole_node ? "needing nodes to itself"
                                                                          : "how other jobs share nodes");
      case NodeFilter::other_users:
        return rule_out(nodes, demand_.bars_other_users ? "sharing no node with other users' jobs"
                                                        : "another user's --exclusive=user or ExclusiveUser");
      case NodeFilter::held_blocks:
        return rule_out(nodes, demand_.holds_blocks ? "needing blocks to itself"
                                                    : "another job's --exclusive=topo or ExclusiveTopo");
      case NodeFilter::cpus:
        ill_fitting_ |= too_few(nodes, node_cpus(), node_cpus() == 1 ? "CPU" : "CPUs",
                                [&](NodeId node) { return unused_cpus(prospect_, node); });
        return;
      case NodeFilter::memory:
        return tell_memory(nodes);
      case NodeFilter::gres:
        return tell_gres(nodes, demand_.gres[rejection.gres]);
      case NodeFilter::tmp_disk:
        too_few(nodes, bounded(demand_.asked->tmp_disk.value_or(0)), "MB of TmpDisk",
                [&](NodeId node) { return shape(node).tmp_disk; });
        return;
      case NodeFilter::node_layout:
        return rule_out(nodes, "the number of sockets, cores or threads");
      case NodeFilter::partition_cpus:
        return rule_out(nodes, fmt::format("MaxCPUsPerNode={}", demand_.rules->max_cpus_per_node));
      case NodeFilter::task_layout:
      case NodeFilter::none:
        ill_fitting_ |= nodes;
    }
  }

  void tell_memory(const Bits& nodes) {
    const bool is_counted = demand_.rules->counts_memory;
    if (is_counted && demand_.least_memory == 0)
      return rule_out(nodes, "needing all of a node's memory, for want of --mem or a default,");
    const Count memory = demand_.memory.per_cpu
                             ? times(demand_.memory.megabytes, is_counted ? node_cpus() : 1)
                             : demand_.least_memory;
    const Bits rest = too_few(nodes, memory, "MB of memory", [&](NodeId node) {
      return is_counted ? prospect_.free_memory(node) : shape(node).real_memory;
    });
    rule_out(rest, "needing memory for every CPU or GPU that it would hold there");
  }

  void tell_gres(const Bits& nodes, const GresNeed& need) {
    const Count on_node = std::max({Count{1}, need.per_node, times(need.per_task, node_tasks()),
                                    times(need.per_socket, demand_.sockets_per_node),
                                    demand_.goal.max_nodes == 1 ? need.per_job : 0});
    Bits rest = too_few(nodes, on_node, name_of(need), [&](NodeId node) { return free_gres(need, node); });
    if (is_from_one_gpu(need)) {
      rest = too_few(rest, on_node, name_of(need) + " from one GPU",
                     [&](NodeId node) { return largest_slice(need, node); });
    }
    ill_fitting_ |= rest;
  }

  bool is_from_one_gpu(const GresNeed& need) const { return need.slice && !prospect_.site.slices_span_gpus; }

  // The test on submission lets in a job with more slices than any GPU has, so no filter has refused it.
  void tell_oversized_slices() {
    for (const GresNeed& need : demand_.gres) {
      if (is_from_one_gpu(need) && left_.any()) {
        const Bits rest = left_;
        too_few(rest, need.per_node, name_of(need) + " from one GPU",
                [&](NodeId node) { return largest_slice(need, node); });
        if (left_.none())
          say("with MULTIPLE_SHARING_GRES_PJ in SelectTypeParameters, they may come from several GPUs");
      }
    }
  }

  // Tells of the refused nodes that have less than the amount, and returns those that it does not explain.
  Bits too_few(const Bits& refused, Count amount, const std::string& unit, const NodeMeasure& measure) {
    Bits lacking = refused;
    for (const NodeId node : refused) lacking.set(node, measure(node) < amount);
    const std::string need =
        fmt::format("{} {} on {} node", amount, unit, demand_.goal.min_nodes > 1 ? "each" : "one");
    Count largest = 0;
    for (const NodeId node : left_) largest = std::max(largest, measure(node));
    if (largest >= amount) {
      rule_out(lacking, "needing " + need);
    } else if (left_.any()) {
      say(fmt::format("needs {}; the {} {} {} {} {}", need, is_now_ ? "most free" : "largest",
                      left_ == demand_.rules->nodes ? "in" : "on the rest of", partition_,
                      is_now_ ? "is" : "has", largest));
      left_.clear();
    }
    return refused - lacking;
  }

  void rule_out(Bits nodes, const std::string& cause) {
    nodes &= left_;
    if (nodes.none()) return;
    left_ -= nodes;
    say(nodes == demand_.rules->nodes ? fmt::format("{} rules out every node of {}", cause, partition_)
                                      : fmt::format("{} rules out {}", cause, fold(nodes)));
  }

  // What the nodes that no filter refused add up to.
  std::string joint_shortage() const {
    const Goal& goal = demand_.goal;
    const auto short_of = [&](const std::string& need, Count have) {
      return fmt::format("needs {}; {} has {} {}", need, partition_, have,
                         is_now_ ? "free for it" : "for it");
    };
    if (goal.required && !left_.contains(*goal.required))
      return fmt::format("-w requires {}", fold(*goal.required - left_));
    if (left_.count() < goal.min_nodes) return short_of(counted(goal.min_nodes, "node"), left_.count());
    const std::string within =
        most_nodes() < left_.count() ? " on at most " + counted(most_nodes(), "node") : "";
    const Count cpus = best_sum([&](NodeId node) { return cpus_offered(prospect_, node); });
    if (cpus < goal.cpus) return short_of(counted(goal.cpus, "CPU") + within, cpus);
    for (const GresNeed& need : demand_.gres) {
      const Count have = best_sum([&](NodeId node) { return free_gres(need, node); });
      if (have < need.per_job)
        return short_of(fmt::format("{} {}{}", need.per_job, name_of(need), within), have);
    }
    return fmt::format("{} {} enough in all, but not {}", fold(left_), left_.count() == 1 ? "has" : "have",
                       last_obstacle());
  }

  Count most_nodes() const { return most_nodes_for(prospect_.site.policy, demand_, demand_.goal); }

  // Over as many of the best nodes as the job may have.
  Count best_sum(const NodeMeasure& measure) const {
    std::vector<Count> amounts;
    for (const NodeId node : left_) amounts.push_back(measure(node));
    std::ranges::sort(amounts, std::greater());
    amounts.resize(std::min<Count>(std::ssize(amounts), most_nodes()));
    return std::accumulate(amounts.begin(), amounts.end(), Count{0});
  }

  std::string last_obstacle() const {
    if (!demand_.features->alternatives.empty())
      return "among the nodes of one alternative in the constraint";
    if (!demand_.features->quotas.empty()) return "with the counts in the constraint";
    if (demand_.topology && demand_.topology->ruled_nodes() && demand_.goal.max_nodes > 1)
      return demand_.topology->obstacle(demand_);
    if (demand_.most_leaves != 0 && is_now_) {
      return fmt::format("below {} leaf {}, on which --switches insists for {}", demand_.most_leaves,
                         demand_.most_leaves == 1 ? "switch" : "switches",
                         counted(demand_.leaf_patience, "second"));
    }
    if (!demand_.node_counts.empty() && !demand_.topology)
      return "on one of the numbers of nodes that -N lists";
    if (demand_.asked->contiguous) return "side by side, as --contiguous asks";
    if (demand_.binds_gres) return "on the sockets of the GPUs, as enforce-binding asks";
    if (demand_.topology && demand_.goal.max_nodes > 1) return demand_.topology->obstacle(demand_);
    return "once its CPUs are rounded up to whole cores or sockets";
  }

  const NodeShape& shape(NodeId node) const { return prospect_.site.hardware.shape_of(node); }
  void say(std::string sentence) { sentences_.push_back(std::move(sentence)); }
  Count node_tasks() const { return demand_.asked->overcommit ? 1 : demand_.least_tasks; }
  Count node_cpus() const {
    return std::max(
        {demand_.cpus_per_node, times(node_tasks(), demand_.cpus_per_task), demand_.gres_cpus_per_node});
  }
  const std::string& constraint() const {
    const Resources& asked = *demand_.asked;
    return demand_.preferred || asked.prefer.empty() ? asked.constraint : asked.prefer;
  }

  std::string fold(const Bits& nodes) const {
    constexpr std::size_t longest = 60;
    const std::string list = prospect_.site.cluster.fold(nodes.members());
    return list.size() <= longest ? list : counted(nodes.count(), "node");
  }

  std::string name_of(const GresNeed& need) const {
    const NodeHardware& hardware = prospect_.site.hardware;
    const std::string& name = hardware.gres_names[need.name];
    const auto typed = std::ranges::find_if(demand_.asked->gres, [&](const GresRequest& request) {
      return request.name == name && !request.type.empty() &&
             hardware.find_pool(name, request.type).value_or(hardware.pools.size()) == need.pool;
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

  Count largest_slice(const GresNeed& need, NodeId node) const {
    Count count = 0;
    for (std::size_t at = 0; at < shape(node).devices.size(); ++at) {
      if (need.matches(shape(node).devices[at])) count = std::max(count, prospect_.free_of_device(node, at));
    }
    return count;
  }

  const Prospect& prospect_;
  const Demand& demand_;
  bool is_now_;
  Bits left_;
  Bits ill_fitting_;  // refused although they have the amounts, as with --ntasks-per-core=1 on threads
  std::string partition_;
  std::vector<std::string> sentences_;
};

}  // namespace

std::vector<std::string> explain_shortage(const Prospect& prospect) {
  return ShortageReport(prospect).write();
}

}  // namespace confc::scheduling
