#include "scheduler/admission/admission.h"

#include <algorithm>
#include <bit>
#include <functional>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "scheduler/admission/gres_needs.h"
#include "scheduler/admission/lookup.h"
#include "scheduler/select/filters.h"
#include "scheduler/select/search.h"

namespace confc::scheduling {
namespace {

Result<Bits> named_nodes(const SiteRules& site, const std::string& list) {
  Bits nodes(site.node_count());
  if (list.empty()) return nodes;
  const Result<std::vector<std::string>> names = expand_hosts(list);
  if (!names) return refuse("Invalid node name specified", names.error().cause);
  for (const std::string& name : *names) {
    const auto set = std::ranges::find(site.cluster.node_sets, name, &NodeSet::name);
    if (const std::optional<NodeId> node = site.cluster.find_node(name)) {
      nodes.set(*node);
    } else if (set != site.cluster.node_sets.end()) {
      nodes |= Bits::of(nodes.size(), set->nodes);
    } else {
      return refuse("Invalid node name specified", fmt::format("there is no node `{}`", name));
    }
  }
  return nodes;
}

Size size_asked(const Resources& asked) {
  return {.min_nodes = asked.min_nodes.value_or(0),
          .max_nodes = asked.max_nodes.value_or(0),
          .tasks = asked.tasks.value_or(0),
          .cpus_per_task = asked.cpus_per_task.value_or(0),
          .tasks_per_node = asked.tasks_per_node.value_or(0),
          .tasks_per_socket = asked.tasks_per_socket.value_or(0),
          .sockets_per_node = asked.sockets_per_node.value_or(0),
          .min_cpus = std::max(asked.min_cpus, 1U),
          .cpus_per_node = std::max(asked.min_cpus_per_node.value_or(1), 1U)};
}

// Checks the size as it was asked, and then raises it to the lowest MinNodes.
Result<void> meet_partitions(const SiteRules& site, const Limit& limits, const Resources& asked,
                             const std::vector<const PartitionRules*>& partitions, Size& size) {
  std::vector<Breach> breaches;
  Count min_nodes = boundless;
  for (const PartitionRules* rules : partitions) {
    const PartitionRules& own = site.partitions[rules->partition - site.cluster.partitions.data()];
    min_nodes =
        std::min(min_nodes, site.policy.waived_min_nodes_adds_none ? rules->min_nodes : own.min_nodes);
    std::optional<Breach> breach = limits.check_size(*rules, size);
    if (!breach) continue;
    if (is_refused(*breach, site.cluster.flags.part_limits, asked))
      return refuse(breach->message, breach->detail);
    breaches.push_back(std::move(*breach));
  }
  if (is_enforced(site.cluster.flags.part_limits, breaches.size(), partitions.size())) {
    return refuse(breaches.front().message, breaches.front().detail);
  }
  if (or_else(size.max_nodes, boundless) >= min_nodes) size.min_nodes = std::max(size.min_nodes, min_nodes);
  size.min_nodes = or_else(size.min_nodes, 1);
  return {};
}

// The first fit can fail for the GPUs that it has seen on smaller nodes. Slurm's test then begins with the
// largest of the lightest Weight.
bool fits_on_a_larger_node(const SiteRules& site, const Occupancy& occupancy, const Demand& demand) {
  if (!site.policy.one_node_first_fit || demand.goal.max_nodes != 1 ||
      std::ranges::none_of(demand.gres, &GresNeed::per_job))
    return false;
  const Bits& nodes = *demand.eligible;
  for (const SparseBits& tier : site.by_weight.for_pool(nodes)) {
    if (!tier.intersects(nodes)) continue;
    const Bits lightest = nodes & tier;
    return std::ranges::any_of(site.hardware.models, [&](const NodeModel& model) {
      return could_choose(site, occupancy, demand, lightest & model.nodes);
    });
  }
  return false;
}

bool passes_node_test(const SiteRules& site, const Occupancy& occupancy, const Demand& demand) {
  const Bits& nodes = *demand.eligible;
  if (nodes.none() || (demand.goal.required && !nodes.contains(*demand.goal.required))) return false;
  // With -N5 under MaxNodes=3 there is no size to try. That is a breach of a limit, and no fault of the
  // nodes.
  return demand.goal.min_nodes > demand.goal.max_nodes || could_choose(site, occupancy, demand, nodes) ||
         fits_on_a_larger_node(site, occupancy, demand);
}

}  // namespace

bool is_enforced(EnforcePartLimits enforcement, std::size_t broken, std::size_t partitions) {
  return enforcement == EnforcePartLimits::all
             ? broken > 0
             : enforcement == EnforcePartLimits::any && broken == partitions;
}

bool is_refused(const Breach& breach, EnforcePartLimits enforcement, const Resources& asked) {
  const bool may_go_elsewhere = asked.partitions.size() > 1;
  return breach.refuses && !(breach.reason == PendingReason::partition_config && may_go_elsewhere &&
                             enforcement == EnforcePartLimits::no);
}

std::optional<Breach> Admission::breach_of(const Application& application, const JobRequest& request,
                                           std::optional<std::uint64_t> minutes) const {
  if (application.size_breach) return application.size_breach;
  if (minutes) {
    if (auto breach = limits_.check_time(*application.demand->rules, *minutes)) return breach;
  }
  return limits_.check_submission(request, *application.demand);
}

std::size_t Admission::ContentHash::operator()(const Resources& asked) const {
  std::uint64_t mixed = 0;
  const auto mix = [&](std::uint64_t value) { mixed = std::rotl((mixed ^ value) * 0x9e3779b97f4a7c15U, 29); };
  const std::hash<std::string> text;
  for (const std::string& name : asked.partitions) mix(text(name));
  for (const std::string* list :
       {&asked.required_nodes, &asked.excluded_nodes, &asked.constraint, &asked.licenses}) {
    if (!list->empty()) mix(text(*list));
  }
  for (const auto& count :
       {asked.min_nodes, asked.max_nodes, asked.tasks, asked.cpus_per_task, asked.tasks_per_node}) {
    mix(count.value_or(0));
  }
  for (const auto& size :
       {asked.memory_per_node, asked.memory_per_cpu, asked.memory_per_gpu, asked.tmp_disk}) {
    mix(size.value_or(0));
  }
  for (const GresRequest& gres : asked.gres) mix(gres.count);
  mix(asked.min_cpus);
  return mixed;
}

const FeatureRule* Admission::feature_rule(const std::string& expression) {
  auto known = feature_rules_.find(expression);
  if (known == feature_rules_.end())
    known = feature_rules_.emplace(expression, match_features(site_, expression)).first;
  return known->second ? &*known->second : nullptr;
}

const Bits* Admission::eligible_nodes(const Demand& demand) {
  Bits nodes = demand.rules->nodes;
  filter_nodes(FilterStage::hardware, {site_, occupancy_, demand, {View::Taken::idle}}, nodes);
  return intern(std::move(nodes));
}

// The part of a demand that is the same in every partition.
Result<Demand> Admission::common_demand(const Resources& asked, const PartitionList& partitions) {
  Demand demand;
  Size& size = demand;
  size = size_asked(asked);
  demand.asked = &asked;
  if (site_.policy.one_node_by_default) size.min_nodes = or_else(size.min_nodes, 1);
  size.tasks = or_else(size.tasks, times(size.min_nodes, size.tasks_per_node));

  Result<Bits> required = named_nodes(site_, asked.required_nodes);
  if (!required) return fail(required.error());
  if (asked.distribution.nodes == Distribution::Pattern::arbitrary) {
    demand.listed_tasks = listed_tasks(site_, asked);
  }
  if (site_.policy.node_list_may_be_longer && required->count() > size.min_nodes && asked.min_nodes) {
    demand.excluded = intern(Bits(required->size(), true) - *required);
  } else if (required->any()) {
    if (asked.contiguous) required->set_range(required->next(0), required->members().back());
    size.min_nodes = std::max<Count>(size.min_nodes, required->count());
    size.min_cpus = std::max<Count>(size.min_cpus, required->count());
    demand.goal.required = intern(std::move(*required));
  }
  if (size.min_nodes > or_else(size.max_nodes, boundless)) {
    return refuse("Node count specification invalid", "-w names more nodes than -N allows");
  }
  if (auto met = meet_partitions(site_, limits_, asked, partitions, size); !met) return fail(met.error());

  auto licenses = licenses_for(site_, asked);
  if (!licenses) return fail(licenses.error());
  demand.licenses = std::move(*licenses);
  auto needs = gres_needs_of(site_, asked, size);
  if (!needs) return fail(needs.error());
  demand.gres = std::move(*needs);
  demand.features = feature_rule(asked.constraint);
  return demand;
}

// The partition as the job finds it, less what its terms set aside.
const PartitionRules& Admission::rules_under(std::uint32_t partition, const SizeTerms& terms) {
  const PartitionRules& rules = site_.partitions[partition];
  const SizeTerms easing{terms.is_root, terms.names_reservation, terms.waives_min_nodes,
                         terms.waives_max_nodes};
  if (easing == SizeTerms()) return rules;
  PartitionRules& eased = eased_rules_.try_emplace({partition, easing}, rules).first->second;
  if (terms.is_root) {
    const Setting* own = rules.partition->settings.find("DisableRootJobs");
    eased.bars_owner =
        parse_boolean(own ? own->value : site_.cluster.config->value("DisableRootJobs")).value_or(false);
    eased.needs_root = false;
  }
  if (terms.names_reservation) eased.needs_reservation = false;
  if (terms.waives_min_nodes) eased.min_nodes = 0;
  if (terms.waives_max_nodes) eased.max_nodes = boundless;
  return eased;
}

Application Admission::apply_to(Demand demand, const SizeTerms& terms, const FeatureRule* preferred) {
  const PartitionRules& rules = *demand.rules;
  Size size = demand;
  if (site_.policy.tasks_bound_nodes) size.max_nodes = or_else(size.max_nodes, size.tasks);
  Application application{.size_breach = limits_.check_size(rules, size)};
  fit_to_partition(site_, demand);
  // PartitionMaxNodes waives the limit only for a job that says how many nodes it takes at most.
  const Count most = std::min(
      terms.most_nodes, demand.max_nodes == 0 ? site_.partitions[demand.partition].max_nodes : boundless);
  if (most < demand.goal.max_nodes) {
    demand.goal.max_nodes = most;
    demand.goal.wanted_nodes = std::max(std::min(demand.goal.wanted_nodes, most), demand.goal.min_nodes);
  }
  demand.eligible = eligible_nodes(demand);
  application.can_choose = passes_node_test(site_, occupancy_, demand);
  if (!application.can_choose)
    application.obstacle = obstacle_on_idle(site_, occupancy_, demand, *demand.eligible);
  if (preferred) {
    Demand& first_try = demands_.emplace_back(demand);
    first_try.features = preferred;
    first_try.eligible = eligible_nodes(first_try);
    demand.preferred = &first_try;
    if (!site_.cluster.config->option("SchedulerParameters", "ignore_prefer_validation")) {
      application.can_choose = passes_node_test(site_, occupancy_, first_try);
    }
  }
  application.demand_id = static_cast<std::uint32_t>(demands_.size());
  application.demand = &demands_.emplace_back(std::move(demand));
  return application;
}

Applications Admission::apply(const KnownResources& known, const SizeTerms& terms) {
  if (!known.partitions) return fail(known.partitions.error());
  const Resources& asked = *known.asked;
  PartitionList partitions;
  for (const std::uint32_t id : *known.partitions) partitions.push_back(&rules_under(id, terms));
  Result<Demand> demand = common_demand(asked, partitions);
  if (!demand) return fail(demand.error());
  Result<Bits> excluded = named_nodes(site_, asked.excluded_nodes);
  if (!excluded) return fail(excluded.error());
  if (demand->goal.required && demand->goal.required->intersects(*excluded)) {
    return refuse("Invalid node name specified", "-w and -x name the same node");
  }
  if (demand->excluded) *excluded |= *demand->excluded;
  if (terms.within) *excluded |= Bits(site_.node_count(), true) - *terms.within;
  if (excluded->any()) demand->excluded = intern(std::move(*excluded));
  const FeatureRule* preferred = asked.prefer.empty() ? nullptr : feature_rule(asked.prefer);
  if (!demand->features || (!asked.prefer.empty() && !preferred)) {
    return refuse("Invalid feature specification",
                  fmt::format("`{}` is malformed or names a feature that no node has",
                              demand->features ? asked.prefer : asked.constraint));
  }
  std::vector<Application> applications;
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    demand->partition = (*known.partitions)[at];
    demand->rules = partitions[at];
    applications.push_back(apply_to(*demand, terms, preferred));
  }
  return applications;
}

Count Admission::nodes_on_idle(const Demand& demand, const Bits& nodes) const {
  return count_chosen(site_, occupancy_, demand, nodes & *demand.eligible);
}

void Admission::vary(PartitionCandidate& job, Demand demand) {
  job.demand_id = static_cast<std::uint32_t>(demands_.size());
  job.demand = &demands_.emplace_back(std::move(demand));
}

KnownResources& Admission::know(const Resources& asked) {
  const auto [entry, is_new] = known_.try_emplace(asked);
  if (is_new) entry->second = {&entry->first, partitions_for(site_, asked), {}};
  return entry->second;
}

const Applications& Admission::applications(KnownResources& known, const SizeTerms& terms) {
  const auto [entry, is_new] = known.applications.try_emplace(terms);
  if (is_new) entry->second = apply(known, terms);
  return entry->second;
}

}  // namespace confc::scheduling
