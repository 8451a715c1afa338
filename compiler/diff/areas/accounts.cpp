#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/diff/accounting.h"
#include "compiler/diff/areas/attribute_changes.h"
#include "compiler/diff/risks.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

using accounting::Accounting;
using accounting::Association;
using accounting::AssociationTree;
using accounting::Attribute;
using accounting::AttributeChange;
using accounting::AttributeValues;
using accounting::Entity;
using accounting::EntityChange;

constexpr Change::Area in_database = Change::Area::accounting;
constexpr std::string_view at_once = "slurmdbd passes it to the controller at once. Running jobs go on.";
constexpr std::string_view same_in_force = "The value in force stays the same; only where it is set changes.";

std::size_t count_distinct(std::vector<std::string_view> names) {
  std::ranges::sort(names);
  return static_cast<std::size_t>(std::unique(names.begin(), names.end()) - names.begin());
}

bool lowers(const AttributeChange& change) {
  if (!change.before || !change.after) return change.after.has_value();
  if (const auto* number = std::get_if<std::uint64_t>(&*change.after))
    return *number < std::get<std::uint64_t>(*change.before);
  return std::ranges::any_of(
      std::get<accounting::TresAmounts>(*change.after), [&](const accounting::TresAmount& amount) {
        return amount.count <
               amount_of(std::get<accounting::TresAmounts>(*change.before), amount.name).value_or(unlimited);
      });
}

// The names that the list has afterwards and had not before.
bool gains_a_name(const std::optional<accounting::AttributeValue>& from,
                  const std::optional<accounting::AttributeValue>& to) {
  return to && (!from || !std::ranges::includes(std::get<accounting::NameList>(*from),
                                                std::get<accounting::NameList>(*to)));
}

bool has_relative_flag(const std::optional<accounting::AttributeValue>& flags) {
  return flags && std::ranges::count(std::get<accounting::NameList>(*flags),
                                     to_string(accounting::QosFlag::relative)) > 0;
}

Change costed_change(const AttributeChange& change, Entity entity, const Cluster* cluster) {
  Change shown = change_of(change, in_database, entity);
  shown.why = at_once;
  const Attribute attribute = change.attribute;
  const bool is_budget = attribute == Attribute::grp_tres_mins || attribute == Attribute::grp_wall ||
                         attribute == Attribute::max_tres_mins_per_job;
  if (facts_of(attribute).is_limit && cluster != nullptr && !cluster->flags.enforce.limits) {
    shown.why = "It has no effect while AccountingStorageEnforce lacks `limits`.";
  } else if (is_budget && lowers(change) && (cluster == nullptr || ends_jobs_over_budget(*cluster))) {
    shown.may_lose_jobs = true;
    shown.victims = Victims::past_budget;
    shown.why =
        "Running jobs that are over the new limit are ended, unless AccountingStorageEnforce has `safe`.";
  } else if (attribute == Attribute::preempt && gains_a_name(change.before, change.after) &&
             (cluster == nullptr || cluster->plugins.preempt == PreemptPlugin::qos)) {
    shown.may_lose_jobs = true;
    shown.victims = Victims::preemptable;
    shown.why = "Pending jobs of this QOS may preempt running jobs at once.";
  } else if (attribute == Attribute::qos && gains_a_name(change.after, change.before)) {
    shown.why = "Pending jobs in a QOS that their user loses cannot start. Running jobs go on.";
  } else if (attribute == Attribute::qos_flags &&
             has_relative_flag(change.after) != has_relative_flag(change.before)) {
    shown.needs = Needs::reconfigure;
    shown.why = "The controller works out the limits of a Relative QOS when it reads its files.";
  } else if (facts_of(attribute).is_limit) {
    shown.why = "It holds at once for pending and new jobs. Running jobs go on.";
  }
  return shown;
}

Change costed_entry(bool added, std::string subject, std::string item, std::string values) {
  Change change = whole_change(added, in_database, std::move(subject), std::move(item), std::move(values));
  change.may_lose_jobs = !added;
  change.why = added
                   ? at_once
                   : "Only `apply --prune` deletes it from the database. Its jobs could then no longer run.";
  return change;
}

// "for user ann in physics", or "for 37 users in physics: ann, bob, cy, …"
std::string users_phrase(const std::vector<std::string>& users, std::string_view where) {
  constexpr std::size_t most_named = 8;
  if (users.size() == 1) return fmt::format("user {}{}", users.front(), where);
  return fmt::format("{} users{} ({}{})", users.size(), where,
                     join(std::span(users).first(std::min(users.size(), most_named)), ", "),
                     users.size() > most_named ? ", …" : "");
}

// Changes on users' own lines. Those that say the same of several users of an account become one.
class UserChanges {
 public:
  // Until `move_to`, a change's item is only the account and partition.
  void add(Change change, const accounting::AssociationKey& key) {
    if (!key.account.empty()) change.item = " in " + key.account;
    if (!key.partition.empty()) change.item += " on partition " + key.partition;
    Change& added = changes_.emplace_back(std::move(change));
    const auto [known, is_new] = distinct_.insert(&added);
    (*known)->users.push_back(key.user);
    if (!is_new) changes_.pop_back();
  }

  // Every user may have changes of their own, so each is freed as it goes.
  void move_to(std::vector<Change>& out) {
    distinct_.clear();
    out.reserve(out.size() + changes_.size());
    for (; !changes_.empty(); changes_.pop_front()) {
      Change& change = out.emplace_back(std::move(changes_.front()));
      change.item = users_phrase(change.users, change.item);
      change.user_count = change.users.size();
      if (change.subject != "User") change.reach = "for " + change.item;
    }
  }

 private:
  struct ByWhatItSays {
    bool operator()(const Change* a, const Change* b) const {
      return std::tie(a->item, a->subject, a->old_value, a->new_value, a->why) <
             std::tie(b->item, b->subject, b->old_value, b->new_value, b->why);
    }
  };

  std::deque<Change> changes_;
  std::set<Change*, ByWhatItSays> distinct_;
};

class AccountsComparison {
 public:
  AccountsComparison(const Accounting& before, const Accounting& after, const Cluster* cluster)
      : before_(before),
        after_(after),
        cluster_(cluster),
        own_(changes_between(before, after)),
        new_tree_(after) {}

  std::vector<Change> changes() && {
    if (own_.empty()) return {};
    const AssociationTree old_tree(before_);
    old_values_ = values_of_accounts(old_tree);
    new_values_ = values_of_accounts(new_tree_);
    compare_qos();
    for (const auto& change : own_.associations) compare_association(change);
    for (const auto& change : own_.accounts) {
      for (const AttributeChange& attribute : change.attributes)
        add(costed_change(attribute, Entity::account, cluster_), "account " + change.entry().name, "of");
    }
    for (const auto& change : own_.users) {
      for (const AttributeChange& attribute : change.attributes)
        of_users_.add(costed_change(attribute, Entity::user, cluster_), {.user = change.entry().name});
    }
    compare_inherited();
    own_ = {};  // two copies of each entry that changed
    of_users_.move_to(out_);
    return std::move(out_);
  }

 private:
  // By account, with what it inherits.
  using AccountValues = std::unordered_map<std::string_view, AttributeValues>;
  // By field, the nearest association whose own change, or move, shows in it.
  using Causes = std::map<Attribute, const Association*>;

  struct Reach {
    Change change;
    const Association* cause = nullptr;
    std::vector<std::string_view> users;
  };

  static AccountValues values_of_accounts(const AssociationTree& tree) {
    AccountValues values;
    for (const Association* association : tree.top_down()) {
      if (association->is_user()) continue;
      const Association* above = tree.parent(*association);
      AttributeValues inherited =
          inherit(above == nullptr ? AttributeValues{} : values[above->key.account], *association);
      values[association->key.account] = std::move(inherited);
    }
    return values;
  }

  static AttributeValues in_force(AccountValues& accounts, const Association& association) {
    const AttributeValues& values = accounts[association.key.account];
    return association.is_user() ? inherit(values, association) : values;
  }

  void add(Change change, std::string item, std::string_view preposition, std::string_view more = {}) {
    change.reach = fmt::format("{} {}{}", preposition, item, more);
    change.item = std::move(item);
    out_.push_back(std::move(change));
  }

  void compare_qos() {
    std::unordered_map<std::string_view, std::vector<std::string_view>> users;
    for (const auto& change : own_.qos) {
      if (!change.attributes.empty()) users.try_emplace(change.entry().name);
    }
    for (const Association& association : after_.associations) {
      if (users.empty() || !association.is_user()) continue;
      const AttributeValues own =
          association.values.has(Attribute::qos) ? in_force(new_values_, association) : AttributeValues{};
      const AttributeValues& values =
          association.values.has(Attribute::qos) ? own : new_values_[association.key.account];
      for (const std::string& name : values.names(Attribute::qos)) {
        if (const auto found = users.find(name); found != users.end())
          found->second.push_back(association.key.user);
      }
    }
    for (const auto& change : own_.qos) {
      const accounting::Qos& qos = change.entry();
      if (!change.before || !change.after) {
        out_.push_back(costed_entry(!change.before, "QOS", "QOS " + qos.name,
                                    summary_of(qos.values, Entity::qos, qos.name)));
        continue;
      }
      const std::size_t count = count_distinct(users[qos.name]);
      for (const AttributeChange& attribute : change.attributes) {
        add(costed_change(attribute, Entity::qos, cluster_), "QOS " + qos.name, "of",
            partitions_with(qos.name) +
                (count == 0 ? "" : fmt::format(", which {} may use", counted(count, "user"))));
        out_.back().user_count = count;
      }
    }
  }

  std::string partitions_with(std::string_view qos) const {
    std::vector<std::string> names;
    for (const Partition& partition :
         cluster_ != nullptr ? std::span(cluster_->partitions) : std::span<const Partition>{}) {
      if (iequals(partition.settings.text("QOS"), qos)) names.push_back(partition.name);
    }
    return names.empty()
               ? ""
               : fmt::format(", the QOS of partition{} {}", names.size() == 1 ? "" : "s", join(names, ", "));
  }

  void compare_entry(const EntityChange<Association>& change) {
    const Association& association = change.entry();
    const accounting::AssociationKey& key = association.key;
    const Accounting& side = change.after ? after_ : before_;
    std::vector<std::string> values;
    if (const accounting::User* user = association.is_user() ? side.find_user(key.user) : nullptr) {
      // The fields of a user who is on both sides have changes of their own.
      if ((change.after ? before_ : after_).find_user(key.user) == nullptr)
        values.push_back(summary_of(user->values, Entity::user, key.account));
    } else if (const accounting::Account* account = side.find_account(key.account)) {
      values = {"Parent=" + association.parent, summary_of(account->values, Entity::account, key.account)};
    }
    values.push_back(summary_of(association.values, Entity::association));
    std::erase(values, "");
    Change shown = costed_entry(!change.before, association.is_user() ? "User" : "Account", to_string(key),
                                join(values, " "));
    association.is_user() ? of_users_.add(std::move(shown), key) : out_.push_back(std::move(shown));
  }

  // All but the fields that are inherited.
  void compare_association(const EntityChange<Association>& change) {
    if (!change.before || !change.after) return compare_entry(change);
    const accounting::AssociationKey& key = change.after->key;
    modified_.emplace(after_.find_association(key.account, key.user, key.partition), &change);
    if (change.before->parent != change.after->parent) {
      add({.area = in_database,
           .subject = "Parent",
           .old_value = change.before->parent,
           .new_value = change.after->parent,
           .needs = Needs::nothing,
           .why = "Its usage and its jobs count towards the Grp limits and the shares of the new parent."},
          to_string(key), "of");
    }
    std::optional<std::size_t> users;
    for (const AttributeChange& attribute : change.attributes) {
      if (facts_of(attribute.attribute).inherited) continue;
      Change shown = costed_change(attribute, Entity::association, cluster_);
      if (!key.user.empty()) {
        of_users_.add(std::move(shown), key);
        continue;
      }
      if (!users) users = users_below(*after_.find_association(key.account));
      shown.user_count = attribute.attribute == Attribute::comment ? 0 : *users;
      const std::string shared = shown.user_count < 2 ? "" : ", shared by " + counted(*users, "user");
      add(std::move(shown), to_string(key), "of", shared);
    }
  }

  std::size_t users_below(const Association& top) const {
    std::vector<std::string_view> users;
    for (std::vector<const Association*> pending{&top}; !pending.empty();) {
      const Association* next = pending.back();
      pending.pop_back();
      for (const Association* child : new_tree_.children(*next))
        child->is_user() ? users.push_back(child->key.user) : pending.push_back(child);
    }
    return count_distinct(std::move(users));
  }

  // Walks down the tree, and charges each value in force that differs to the association that caused it.
  void compare_inherited() {
    std::unordered_map<const Association*, Causes> causes;
    for (const Association* account : new_tree_.top_down()) {
      if (account->is_user()) {
        if (new_tree_.parent(*account) == nullptr) compare_in_force(*account, {});
        continue;
      }
      const Causes& own = causes[account] = compare_in_force(*account, causes[new_tree_.parent(*account)]);
      const std::vector<std::size_t> of_account = std::exchange(last_reaches_, {});
      for (const Association* user : new_tree_.children(*account)) {
        if (!user->is_user()) break;
        const bool is_modified = modified_.contains(user);
        if (own.empty() && !is_modified) continue;
        const auto overrides = [](const AttributeValues::Item& item) {
          return facts_of(item.attribute).inherited;
        };
        if (is_modified || user->key.account != account->key.account ||
            std::ranges::any_of(user->values, overrides)) {
          compare_in_force(*user, own);
        } else if (counterpart_of(*user) != nullptr) {
          for (const std::size_t index : of_account) reaches_[index].users.push_back(user->key.user);
        }
      }
    }
    for (Reach& reach : reaches_) add_reach(reach);
  }

  const Association* counterpart_of(const Association& association) const {
    return before_.find_association(association.key.account, association.key.user, association.key.partition);
  }

  Causes compare_in_force(const Association& association, const Causes& above) {
    last_reaches_.clear();
    const auto modified = modified_.find(&association);
    const EntityChange<Association>* own = modified == modified_.end() ? nullptr : modified->second;
    const Association* was = own != nullptr ? &*own->before : counterpart_of(association);
    if (was == nullptr || (own == nullptr && above.empty())) return {};
    std::vector<AttributeChange> stated = own != nullptr ? own->attributes : std::vector<AttributeChange>{};
    Causes causes;
    for (const AttributeChange& change :
         changes_between(old_in_force(*was), in_force(new_values_, association))) {
      if (!facts_of(change.attribute).inherited) continue;
      const bool is_own = std::erase_if(stated, [&](const AttributeChange& each) {
                            return each.attribute == change.attribute;
                          }) > 0;
      const auto inherited = above.find(change.attribute);
      const bool starts_here = is_own || was->parent != association.parent || inherited == above.end();
      const Association* cause = causes[change.attribute] = starts_here ? &association : inherited->second;
      charge(costed_change(change, Entity::association, cluster_), *cause, association);
    }
    for (const AttributeChange& change : stated) {
      if (!facts_of(change.attribute).inherited) continue;
      Change shown = change_of(change, in_database, Entity::association);
      shown.why = same_in_force;
      association.is_user() ? of_users_.add(std::move(shown), association.key)
                            : add(std::move(shown), to_string(association.key), "of");
    }
    return causes;
  }

  // A side may leave root out, and then has no values for it.
  AttributeValues old_in_force(const Association& was) {
    return was.is_root() ? inherit({}, was) : in_force(old_values_, was);
  }

  void charge(Change change, const Association& cause, const Association& reached) {
    if (cause.is_user()) return of_users_.add(std::move(change), cause.key);
    const auto [known, is_new] = reach_places_.try_emplace(
        {&cause, change.subject, change.old_value, change.new_value}, reaches_.size());
    if (is_new) reaches_.push_back({std::move(change), &cause});
    if (reached.is_user()) reaches_[known->second].users.push_back(reached.key.user);
    last_reaches_.push_back(known->second);
  }

  void add_reach(Reach& reach) {
    Change& change = reach.change;
    change.item = to_string(reach.cause->key);
    change.user_count = count_distinct(std::move(reach.users));
    const bool is_first = shown_causes_.emplace(reach.cause, change.subject).second;
    // An account further down, with no users, adds nothing to the change of its cause.
    if (change.user_count == 0 && !is_first) return;
    change.reach = change.user_count == 0 ? fmt::format("of {}, which reaches no user", change.item)
                                          : fmt::format("for {} under {}", counted(change.user_count, "user"),
                                                        reach.cause->key.account);
    out_.push_back(std::move(change));
  }

  using Text = std::optional<std::string>;

  const Accounting& before_;
  const Accounting& after_;
  const Cluster* cluster_;
  accounting::AccountingChanges own_;
  const AssociationTree new_tree_;
  AccountValues old_values_;
  AccountValues new_values_;
  std::unordered_map<const Association*, const EntityChange<Association>*> modified_;  // by the new entry
  std::vector<Reach> reaches_;
  std::map<std::tuple<const Association*, std::string, Text, Text>, std::size_t> reach_places_;
  std::vector<std::size_t> last_reaches_;  // those that the last association compared was charged to
  std::set<std::pair<const Association*, std::string>> shown_causes_;
  UserChanges of_users_;
  std::vector<Change> out_;
};

}  // namespace

std::vector<Change> compare_accounting(const Accounting& before, const Accounting& after,
                                       const Cluster* cluster) {
  return AccountsComparison(before, after, cluster).changes();
}

}  // namespace confc::diff
