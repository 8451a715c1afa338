#include "scheduler/accounting/fair_share.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace confc::scheduling {
namespace {

// The tree in which shares compete. An account with Fairshare=parent drops out of it, and its children
// compete with its siblings.
struct ShareTree {
  explicit ShareTree(const AccountRules& rules, const std::vector<UsageCounts>& usage);

  bool defers(AssociationId id) const { return nodes[id].shares == accounting::parent_shares; }
  // Its part of the shares of itself and its siblings.
  double part(AssociationId id) const {
    const double all = shares_below[parent[id]];
    return all == 0 ? 0 : static_cast<double>(nodes[id].shares) / all;
  }
  double usage_within(AssociationId id, AssociationId whole) const {
    return counts[whole].raw == 0 ? 0 : counts[id].raw / counts[whole].raw;
  }

  const std::vector<AssociationRules>& nodes;
  const std::vector<UsageCounts>& counts;
  std::vector<AssociationId> parent;
  std::vector<std::vector<AssociationId>> children;
  std::vector<double> shares_below;
};

ShareTree::ShareTree(const AccountRules& rules, const std::vector<UsageCounts>& usage)
    : nodes(rules.associations),
      counts(usage),
      parent(nodes.size()),
      children(nodes.size()),
      shares_below(nodes.size()) {
  for (AssociationId id = 1; id < nodes.size(); ++id) {
    const AssociationId above = nodes[id].parent;
    parent[id] = defers(above) ? parent[above] : above;
    children[parent[id]].push_back(id);
    if (!defers(id)) shares_below[parent[id]] += static_cast<double>(nodes[id].shares);
  }
}

double level_of(const ShareTree& tree, AssociationId id, const AssociationShare& share) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  if (tree.defers(id)) return tree.nodes[id].is_user() ? endless : std::numeric_limits<double>::max();
  if (share.normalized_shares == 0) return 0;
  return share.effective_usage == 0 ? endless : share.normalized_shares / share.effective_usage;
}

// Fair Tree ranks the users as a walk meets them that takes the best served sibling last. A user who ties
// with the sibling before shares the last rank given, and so does the first user of an account that ties.
void rank_users(const ShareTree& tree, std::vector<AssociationShare>& shares) {
  const auto users = static_cast<double>(std::ranges::count_if(tree.nodes, &AssociationRules::is_user));
  double rank = users;
  double unranked = users;
  std::vector<std::pair<AssociationId, bool>> stack{{root_association, false}};
  while (!stack.empty()) {
    const auto [id, is_tied] = stack.back();
    stack.pop_back();
    if (tree.nodes[id].is_user()) {
      if (!is_tied) rank = unranked;
      shares[id].factor = rank / users;
      --unranked;
      continue;
    }
    std::vector<AssociationId> order = tree.children[id];
    std::ranges::stable_sort(order, {}, [&](AssociationId child) {
      return std::pair(-shares[child].level, !tree.nodes[child].is_user());
    });
    for (std::size_t at = order.size(); at-- > 0;)
      stack.emplace_back(order[at],
                         at == 0 ? is_tied : shares[order[at]].level == shares[order[at - 1]].level);
  }
}

std::vector<AssociationShare> fair_tree_shares(const ShareTree& tree) {
  std::vector<AssociationShare> shares(tree.nodes.size());
  for (AssociationId id = 1; id < shares.size(); ++id) {
    AssociationShare& share = shares[id];
    share.normalized_shares = tree.defers(id) ? shares[tree.parent[id]].normalized_shares : tree.part(id);
    share.effective_usage = tree.usage_within(id, tree.parent[id]);
    share.level = level_of(tree, id, share);
  }
  rank_users(tree, shares);
  for (std::size_t id = shares.size() - 1; id > 0; --id) {
    double& above = shares[tree.nodes[id].parent].factor;
    above = std::max(above, shares[id].factor);
  }
  return shares;
}

// DEPTH_OBLIVIOUS: an association's own ratio of usage to shares counts less, the further its parent is off
// target in the other direction.
double oblivious_usage(double usage, double siblings_usage, const AssociationShare& own,
                       const AssociationShare& parent) {
  if (usage == 0 || siblings_usage == 0 || own.normalized_shares == 0 || parent.effective_usage == 0)
    return usage;
  const double parents_ratio = parent.effective_usage / parent.normalized_shares;
  const double local_ratio = (usage / own.normalized_shares) / (siblings_usage / parent.normalized_shares);
  const bool agree = std::log(parents_ratio) * std::log(local_ratio) >= 0;
  const double exponent = agree ? 1 : 1 / (1 + std::pow(5 * std::log(parents_ratio), 2));
  return parents_ratio * std::pow(local_ratio, exponent) * own.normalized_shares;
}

std::vector<AssociationShare> classic_shares(const ShareTree& tree, bool is_oblivious, double dampening) {
  std::vector<double> usage_below(tree.nodes.size());
  for (AssociationId id = 1; id < tree.nodes.size(); ++id) {
    if (!tree.defers(id)) usage_below[tree.parent[id]] += tree.usage_within(id, root_association);
  }
  std::vector<AssociationShare> shares(tree.nodes.size());
  shares[root_association] = {
      .normalized_shares = 1, .effective_usage = 1, .factor = std::exp2(-1 / dampening)};
  for (AssociationId id = 1; id < shares.size(); ++id) {
    const AssociationShare& parent = shares[tree.parent[id]];
    const double usage = std::min(tree.usage_within(id, root_association), 1.0);
    AssociationShare& share = shares[id];
    if (tree.defers(id)) {
      share = parent;
      if (tree.parent[id] == root_association) share.effective_usage = usage;
      continue;
    }
    share.normalized_shares = parent.normalized_shares * tree.part(id);
    if (tree.parent[id] == root_association) {
      share.effective_usage = usage;
    } else if (is_oblivious) {
      share.effective_usage = oblivious_usage(usage, usage_below[tree.parent[id]], share, parent);
    } else {
      const double pull = tree.shares_below[tree.parent[id]] == 0 ? 1 : tree.part(id);
      share.effective_usage = usage + (parent.effective_usage - usage) * pull;
    }
    if (share.normalized_shares > 0)
      share.factor = std::exp2(-share.effective_usage / share.normalized_shares / dampening);
  }
  return shares;
}

}  // namespace

std::vector<AssociationShare> fair_shares(const Cluster& cluster, const AccountRules& rules,
                                          const std::vector<UsageCounts>& usage) {
  if (!rules.is_known()) return {};
  const ShareTree tree(rules, usage);
  const PriorityFlags& flags = cluster.flags.priority;
  if (flags.fair_tree) return fair_tree_shares(tree);
  const auto dampening = std::max<std::uint64_t>(cluster.config->number("FairShareDampeningFactor"), 1);
  return classic_shares(tree, flags.depth_oblivious, static_cast<double>(dampening));
}

}  // namespace confc::scheduling
