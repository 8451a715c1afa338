#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/select/offer/gres_offer.h"
#include "scheduler/select/offer/offer.h"
#include "scheduler/select/offer/offer_memo.h"

namespace confc::scheduling {

// Neighbouring nodes that each make the same offer. Idle nodes of one model are one run however many they
// are, unless the job can tell their memory sizes apart. That keeps the cost of a choice from growing with
// the cluster.
struct NodeRun {
  NodeId first = 0;
  NodeId end = 0;
  Count cpus = 0;      // that the job can use on each; 0 when its GRES rules the nodes out
  Count all_cpus = 0;  // before narrowing to the GRES
  Count gres = 0;      // toward a count per job
  Count rank = 0;      // lower is preferred: power state, then Weight, then GPUs near free cores

  Count size() const { return end - first; }
};

// What some nodes add up to.
struct Supply {
  Count nodes = 0;
  Count cpus = 0;
  Count gres = 0;

  void add(const NodeRun& run) {
    nodes += run.size();
    cpus += run.size() * run.cpus;
    gres += run.size() * run.gres;
  }
};

struct Pick {
  Pick(NodeId of, const Offer& given)
      : node(of), offer(given) {}  // NOLINT(modernize-pass-by-value): it is large

  NodeId node;
  Offer offer;       // with `cpus` cut to the node's part of the job
  Count cut_to = 0;  // the CPUs that it was cut to; 0 if the job took all that it offered
};

// Takes nodes toward a goal and keeps count of what is still missing. Strategies decide the order.
class Picker {
 public:
  Picker(const Prospect& prospect, const Goal& goal, bool near_only);

  const Prospect& prospect() const { return prospect_; }
  const Goal& goal() const { return goal_; }
  Count cpus_missing() const { return cpus_missing_; }
  Count nodes_wanted() const { return nodes_wanted_; }
  Count nodes_allowed() const { return nodes_allowed_; }

  // The nodes from `first`, which is in `pool`, that are alike there; `all_cpus` is 0 when they offer
  // nothing.
  NodeRun run_at(const Bits& pool, NodeId first) {
    if (!is_plain(first)) return work_out_run(pool, first);
    return {first,       pool.common_until(prospect_.occupancy.idle, first, plain_.end),
            plain_.cpus, plain_.all_cpus,
            0,           plain_.rank};
  }
  std::vector<NodeRun> survey(const Bits& pool);
  Count rank_of(NodeId node, Count near_gpus) const;

  // The most CPUs that the job would have of this node, were it taken next.
  Count share_of(NodeId node) const;
  // False when the node adds nothing. It takes no more than `most_cpus` there.
  bool take(NodeId node, Count most_cpus = boundless);
  // Takes a node as if it had offered `cpus`.
  bool take_as(NodeId node, Count cpus);
  // Takes the run's nodes in order, and tells whether the choice has come to an end.
  bool take_all(const NodeRun& run);
  // Makes later offers allow for the GRES found so far. Slurm's strategies do so only at certain points.
  void review();
  // Forgets the nodes taken, but not the GRES that they supplied.
  void drop_nodes();
  // Keeps the nodes taken, and goes on to a further part of the job, with the fewest nodes of that goal.
  void aim_at_part(const Goal& part, bool spares_cpus);
  // As in Slurm, a node that a failed attempt took only some CPUs of, or none, offers no more to later
  // attempts.
  void remember_cuts(const Picker& failed);

  bool is_done() const;        // with every node that it wants
  bool is_acceptable() const;  // with at least the fewest
  bool has_ended() const { return is_done() || nodes_allowed_ <= 0; }
  bool has_enough_nodes(Count more) const {
    return more >= nodes_wanted_ - std::max<Count>(goal_.wanted_nodes - goal_.min_nodes, 0);
  }
  bool would_suffice(const Supply& supply) const {
    return supply.cpus >= cpus_missing_ && has_enough_nodes(supply.nodes) &&
           (found_.empty() || !lacks_gres(supply.gres));
  }

  const std::vector<Pick>& taken() const { return picks_; }
  std::vector<Pick> picks() &&;

 private:
  bool is_plain(NodeId node) const {
    return node >= plain_.first && node < plain_.end && prospect_.occupancy.idle.test(node);
  }
  void start_counting(bool wants_fewest);
  NodeId end_of_idle_run(const Bits& pool, NodeId first) const;
  NodeRun work_out_run(const Bits& pool, NodeId first);
  NodeRun run_of(NodeId first, NodeId end);
  const Offer& narrowed_offer(NodeId node);
  bool add(NodeId node, const Offer& given, Count most_cpus);
  bool count_gres(Offer& offer, Count& cpus);
  bool lacks_gres(Count more) const;

  const Prospect& prospect_;
  Goal goal_;
  std::optional<std::size_t> per_job_;  // the first need with a count per job
  Count cpus_missing_ = 0;
  Count cpu_budget_ = 0;
  Count task_budget_ = 0;
  Count nodes_missing_ = 0;
  Count nodes_wanted_ = 0;
  Count nodes_allowed_ = 0;
  std::vector<Count> found_;
  GresProgress reviewed_;
  std::vector<Pick> picks_;
  std::vector<NodeId> refused_;  // as they could not run the tasks of their GRES
  std::map<NodeId, Count> cuts_;

  NodeRun plain_;  // those of its nodes that are idle all make `idle_offer_`, with one rank
  // What `idle_offer_` is for.
  std::optional<std::uint32_t> idle_model_;
  AmountBand idle_memory_;
  Offer idle_offer_;
  Offer busy_offer_;
  OfferMemo memo_{prospect_};
};

}  // namespace confc::scheduling
