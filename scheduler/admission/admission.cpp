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

tl::unexpected<Error> refuse(std::string message, std::string detail = "") {
  return fail(Error{.cause = std::move(message), .remedy = std::move(detail)});
}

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

// Whether EnforcePartLimits turns the job away when `broken` of its partitions object.
bool is_enforced(EnforcePartLimits enforcement, std::size_t broken, std::size_t partitions) {
  return enforcement == EnforcePartLimits::all
             ? broken > 0
             : enforcement == EnforcePartLimits::any && broken == partitions;
}

// Checks the size as it was asked, and then raises it to the lowest MinNodes.
Result<void> meet_partitions(const SiteRules& site, const Limit& limits,
                             const std::vector<std::uint32_t>& partitions, Size& size) {
  std::vector<Breach> breaches;
  Count min_nodes = boundless;
  for (const std::uint32_t id : partitions) {
    min_nodes = std::min(min_nodes, site.partitions[id].min_nodes);
    std::optional<Breach> breach = limits.check_size(site.partitions[id], size);
    if (!breach) continue;
    if (breach->refuses) return refuse(breach->message, breach->detail);
    breaches.push_back(std::move(*breach));
  }
  if (is_enforced(site.cluster.flags.part_limits, breaches.size(), partitions.size())) {
    return refuse(breaches.front().message, breaches.front().detail);
  }
  if (or_else(size.max_nodes, boundless) >= min_nodes) size.min_nodes = std::max(size.min_nodes, min_nodes);
  size.min_nodes = or_else(size.min_nodes, 1);
  return {};
}

bool passes_node_test(const SiteRules& site, const Occupancy& occupancy, const Demand& demand) {
  const Bits& nodes = *demand.eligible;
  if (nodes.none() || (demand.goal.required && !nodes.contains(*demand.goal.required))) return false;
  // With -N5 under MaxNodes=3 there is no size to try. That is a breach of a limit, and no fault of the
  // nodes.
  return demand.goal.min_nodes > demand.goal.max_nodes || could_choose(site, occupancy, demand, nodes);
}

// Whether a job that breaks a limit must still have nodes that suit it in order to be queued.
bool is_tested_despite(const SiteRules& site, PendingReason reason, std::size_t partitions) {
  const Policy& policy = site.policy;
  if (reason == PendingReason::partition_config && policy.excuses_cpu_count) return false;
  if (reason == PendingReason::partition_node_limit && policy.excuses_node_count) return false;
  return policy.tests_over_any_limit || partitions > 1;
}

std::uint64_t default_time(const PartitionRules& rules) {
  return rules.partition->default_time.value_or(rules.partition->max_time);
}

}  // namespace

std::optional<Breach> Admission::breach_of(const Application& application, const JobRequest& request) const {
  return application.size_breach ? application.size_breach
                                 : limits_.check_submission(request, *application.demand);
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
Result<Demand> Admission::common_demand(const Resources& asked,
                                        const std::vector<std::uint32_t>& partitions) {
  Demand demand;
  Size& size = demand;
  size = size_asked(asked);
  demand.asked = &asked;
  if (site_.policy.one_node_by_default) size.min_nodes = or_else(size.min_nodes, 1);

  if (site_.policy.counts_tasks_from_nodes)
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
  if (auto met = meet_partitions(site_, limits_, partitions, size); !met) return fail(met.error());

  auto licenses = licenses_for(site_, asked);
  if (!licenses) return fail(licenses.error());
  demand.licenses = std::move(*licenses);
  auto needs = gres_needs_of(site_, asked, size);
  if (!needs) return fail(needs.error());
  demand.gres = std::move(*needs);
  if (site_.policy.needs_task_per_node && size.tasks != 0 && size.tasks < size.min_nodes) {
    return refuse(
        "Task count specification invalid",
        fmt::format("{} cannot use {}", counted(size.tasks, "task"), counted(size.min_nodes, "node")));
  }
  demand.features = feature_rule(asked.constraint);
  return demand;
}

Application Admission::apply_to(Demand demand, std::uint32_t partition, const FeatureRule* preferred) {
  const PartitionRules& rules = site_.partitions[partition];
  demand.partition = partition;
  demand.rules = &rules;
  Size size = demand;
  if (site_.policy.tasks_bound_nodes) size.max_nodes = or_else(size.max_nodes, size.tasks);
  Application application{.size_breach = limits_.check_size(rules, size)};
  fit_to_partition(site_, demand);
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

Result<std::vector<Application>> Admission::apply(const Resources& asked) {
  const Result<std::vector<std::uint32_t>> partitions = partitions_for(site_, asked);
  if (!partitions) return fail(partitions.error());
  Result<Demand> demand = common_demand(asked, *partitions);
  if (!demand) return fail(demand.error());
  Result<Bits> excluded = named_nodes(site_, asked.excluded_nodes);
  if (!excluded) return fail(excluded.error());
  if (demand->goal.required && demand->goal.required->intersects(*excluded)) {
    return refuse("Invalid node name specified", "-w and -x name the same node");
  }
  if (demand->excluded) *excluded |= *demand->excluded;
  if (excluded->any()) demand->excluded = intern(std::move(*excluded));
  const FeatureRule* preferred = asked.prefer.empty() ? nullptr : feature_rule(asked.prefer);
  if (!demand->features || (!asked.prefer.empty() && !preferred)) {
    return refuse("Invalid feature specification",
                  fmt::format("`{}` is malformed or names a feature that no node has",
                              demand->features ? asked.prefer : asked.constraint));
  }
  std::vector<Application> applications;
  for (const std::uint32_t id : *partitions) applications.push_back(apply_to(*demand, id, preferred));
  return applications;
}

void Admission::vary(PartitionCandidate& job, Demand demand) {
  job.demand_id = static_cast<std::uint32_t>(demands_.size());
  job.demand = &demands_.emplace_back(std::move(demand));
}

const Result<std::vector<Application>>& Admission::applications(const Resources& asked) {
  const auto [entry, is_new] = known_.try_emplace(asked);
  if (is_new) entry->second = apply(entry->first);
  return entry->second;
}

Result<AdmittedJob> Admission::admit(const JobRequest& request) {
  if (request.array) {
    if (auto allowed = check_array(site_, *request.array); !allowed) return fail(allowed.error());
  }
  const Result<std::vector<Application>>& all = applications(request.leader());
  if (!all) return fail(all.error());

  AdmittedJob job;
  std::optional<Breach> first_breach;
  std::size_t broken = 0;
  std::size_t hopeless = 0;
  bool has_hope = false;
  for (const Application& application : *all) {
    const Demand& demand = *application.demand;
    const std::uint64_t minutes = request.time_limit.value_or(default_time(*demand.rules));
    const std::optional<Breach> breach = breach_of(application, request);
    PendingReason barred = demand.rules->starts_jobs ? PendingReason::none : PendingReason::partition_down;
    if (breach) {
      if (breach->refuses) return refuse(breach->message, breach->detail);
      barred = breach->reason;
      if (broken++ == 0) first_breach = breach;
      if (!application.can_choose && !request.hold && is_tested_despite(site_, barred, all->size()))
        ++hopeless;
    } else if (!application.can_choose && !request.hold) {
      barred = PendingReason::bad_constraints;
      ++hopeless;
    }
    if (application.can_choose && (!breach || is_tested_despite(site_, barred, all->size()))) has_hope = true;
    job.candidates.push_back(
        {.demand_id = application.demand_id,
         .partition = demand.partition,
         .time_limit = breach ? minutes : std::min(minutes, demand.rules->partition->max_time),
         .barred = barred,
         .demand = &demand,
         .least_nodes = static_cast<std::uint32_t>(demand.goal.min_nodes),
         .least_cpus = static_cast<std::uint64_t>(demand.goal.cpus)});
  }
  if (is_enforced(site_.cluster.flags.part_limits, broken, all->size()))
    return refuse(first_breach->message, first_breach->detail);
  if (hopeless > 0 && (site_.cluster.flags.part_limits == EnforcePartLimits::all || !has_hope)) {
    return refuse(std::string(rejection_text(all->back().obstacle)));
  }
  return job;
}

}  // namespace confc::scheduling
