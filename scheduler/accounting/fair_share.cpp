#include "scheduler/accounting/fair_share.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace confc::scheduling {
namespace {

// sshare's NormShares and EffectvUsage, under the classic algorithm.
struct ClassicShare {
  double shares = 0;
  double usage = 0;
};

// DEPTH_OBLIVIOUS: an association's own ratio of usage to shares counts less, the further its parent is off
// target in the other direction.
double oblivious_usage(const ClassicShare& own, double siblings_usage, const ClassicShare& parent) {
  if (own.usage == 0 || siblings_usage == 0 || own.shares == 0 || parent.usage == 0) return own.usage;
  const double parents_ratio = parent.usage / parent.shares;
  const double local_ratio = (own.usage / own.shares) / (siblings_usage / parent.shares);
  const bool agree = std::log(parents_ratio) * std::log(local_ratio) >= 0;
  const double exponent = agree ? 1 : 1 / (1 + std::pow(5 * std::log(parents_ratio), 2));
  return parents_ratio * std::pow(local_ratio, exponent) * own.shares;
}

}  // namespace

FairShares::FairShares(const Cluster& cluster, const AccountRules& rules,
                       const std::vector<UsageMeter>& usage)
    : usage_(usage),
      is_fair_tree_(cluster.flags.priority.fair_tree),
      is_oblivious_(cluster.flags.priority.depth_oblivious),
      dampening_(std::max(static_cast<double>(cluster.config->number("FairShareDampeningFactor")), 1.0)),
      nodes_(rules.associations.size()),
      factors_(nodes_.size()) {
  for (AssociationId id = 1; id < nodes_.size(); ++id) {
    const AssociationRules& association = rules.associations[id];
    ShareNode& node = nodes_[id];
    node.own_parent = association.parent;
    node.parent = nodes_[association.parent].defers ? nodes_[association.parent].parent : association.parent;
    node.defers = association.shares == accounting::parent_shares;
    node.is_user = association.is_user();
    node.part = node.defers ? 0 : static_cast<double>(association.shares);
    nodes_[node.parent].shares_below += node.part;
    ++nodes_[node.parent].child_count;
    users_ += node.is_user ? 1 : 0;
  }
  std::uint32_t placed = 0;
  for (ShareNode& node : nodes_)
    node.first_child = std::exchange(placed, placed + std::exchange(node.child_count, 0));
  siblings_.resize(placed);
  for (AssociationId id = 1; id < nodes_.size(); ++id) {
    ShareNode& parent = nodes_[nodes_[id].parent];
    if (parent.shares_below > 0) nodes_[id].part /= parent.shares_below;
    siblings_[parent.first_child + parent.child_count++] = {.id = id, .is_user = nodes_[id].is_user};
  }
  update();
}

void FairShares::update() {
  if (!nodes_.empty()) is_fair_tree_ ? update_fair_tree() : update_classic();
}

double FairShares::usage_within(AssociationId id, AssociationId whole) const {
  return usage_[whole].booked <= 0 ? 0 : usage_[id].booked / usage_[whole].booked;
}

bool FairShares::RankedSibling::operator<(const RankedSibling& other) const {
  if (level != other.level) return level > other.level;
  return is_user != other.is_user ? is_user : id < other.id;
}

std::span<const FairShares::RankedSibling> FairShares::ranked_children(AssociationId parent) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  const std::span children =
      std::span(siblings_).subspan(nodes_[parent].first_child, nodes_[parent].child_count);
  for (RankedSibling& child : children) {
    const ShareNode& node = nodes_[child.id];
    const double usage = usage_within(child.id, parent);
    if (node.defers) {
      child.level = node.is_user ? endless : std::numeric_limits<double>::max();
    } else {
      child.level = node.part == 0 ? 0 : usage <= 0 ? endless : node.part / usage;
    }
  }
  if (!std::is_sorted(children.begin(), children.end())) std::sort(children.begin(), children.end());
  return children;
}

// Fair Tree ranks the users as a walk meets them that takes the best served sibling last. A user who ties
// with the sibling before shares the last rank given, and so does the first user of an account that ties.
void FairShares::update_fair_tree() {
  struct TreeStep {
    std::span<const RankedSibling> left;
    bool is_tied = false;  // of the first of them
  };
  double rank = users_;
  double unranked = users_;
  std::vector<TreeStep> path{{ranked_children(root_association)}};
  while (!path.empty()) {
    std::span<const RankedSibling> left = path.back().left;
    bool is_tied = path.back().is_tied;
    path.pop_back();
    const auto second_ties = [&] { return left.size() > 1 && left[1].level == left[0].level; };
    for (; !left.empty() && left[0].is_user; left = left.subspan(1)) {
      if (!is_tied) rank = unranked;
      factors_[left[0].id] = rank / users_;
      --unranked;
      is_tied = second_ties();
    }
    if (left.empty()) continue;
    factors_[left[0].id] = 0;
    path.push_back({left.subspan(1), second_ties()});
    path.push_back({ranked_children(left[0].id), is_tied});
  }
  factors_[root_association] = 0;
  for (std::size_t id = nodes_.size() - 1; id > 0; --id) {
    double& above = factors_[nodes_[id].own_parent];
    above = std::max(above, factors_[id]);
  }
}

void FairShares::update_classic() {
  std::vector<double> usage_below(nodes_.size());
  for (AssociationId id = 1; is_oblivious_ && id < nodes_.size(); ++id) {
    if (!nodes_[id].defers) usage_below[nodes_[id].parent] += usage_within(id, root_association);
  }
  std::vector<ClassicShare> shares(nodes_.size());
  shares[root_association] = {1, 1};
  factors_[root_association] = std::exp2(-1 / dampening_);
  for (AssociationId id = 1; id < shares.size(); ++id) {
    const ShareNode& node = nodes_[id];
    const ClassicShare& parent = shares[node.parent];
    ClassicShare& share = shares[id];
    share = {parent.shares * (node.defers ? 1 : node.part),
             std::min(usage_within(id, root_association), 1.0)};
    if (node.parent != root_association) {
      const double pull = node.defers || nodes_[node.parent].shares_below == 0 ? 1 : node.part;
      share.usage = is_oblivious_ && !node.defers ? oblivious_usage(share, usage_below[node.parent], parent)
                                                  : share.usage + (parent.usage - share.usage) * pull;
    }
    if (node.defers) {
      factors_[id] = factors_[node.parent];
    } else {
      factors_[id] = share.shares > 0 ? std::exp2(-share.usage / share.shares / dampening_) : 0;
    }
  }
}

}  // namespace confc::scheduling
