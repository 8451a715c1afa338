#include "scheduler/job/sbatch/sbatch.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "scheduler/job/array.h"
#include "scheduler/job/lines.h"
#include "scheduler/job/sbatch/counts.h"
#include "scheduler/job/sbatch/option_values.h"
#include "scheduler/job/sbatch/options.h"

namespace confc {
namespace {

// Slurm sends counts within a node in 16 bits, and keeps the top values for itself.
constexpr std::uint32_t most_per_node = 0xfffd;

template <typename Field>
struct Named {
  std::string_view option;
  Field field;
};

constexpr Named<std::optional<std::uint32_t> Resources::*> per_node_counts[] = {
    {"cpus-per-task", &Resources::cpus_per_task},       {"ntasks-per-node", &Resources::tasks_per_node},
    {"tasks-per-node", &Resources::tasks_per_node},     {"ntasks-per-socket", &Resources::tasks_per_socket},
    {"ntasks-per-core", &Resources::tasks_per_core},    {"ntasks-per-gpu", &Resources::tasks_per_gpu},
    {"ntasks-per-tres", &Resources::tasks_per_gpu},     {"sockets-per-node", &Resources::sockets_per_node},
    {"cores-per-socket", &Resources::cores_per_socket}, {"threads-per-core", &Resources::threads_per_core},
    {"mincpus", &Resources::min_cpus_per_node},         {"cpus-per-gpu", &Resources::cpus_per_gpu}};
constexpr Named<std::optional<std::uint64_t> Resources::*> sizes[] = {
    {"mem", &Resources::memory_per_node},
    {"mem-per-cpu", &Resources::memory_per_cpu},
    {"mem-per-gpu", &Resources::memory_per_gpu},
    {"tmp", &Resources::tmp_disk}};
constexpr Named<bool Resources::*> flags[] = {{"overcommit", &Resources::overcommit},
                                              {"contiguous", &Resources::contiguous},
                                              {"spread-job", &Resources::spread},
                                              {"use-min-nodes", &Resources::use_min_nodes},
                                              {"spread-segments", &Resources::spread_segments},
                                              {"consolidate-segments", &Resources::consolidate_segments}};
constexpr Named<std::string Resources::*> expressions[] = {{"constraint", &Resources::constraint},
                                                           {"prefer", &Resources::prefer},
                                                           {"licenses", &Resources::licenses},
                                                           {"mcs-label", &Resources::mcs_label}};
constexpr Named<GresRequest::Per> gpu_options[] = {{"gpus", GresRequest::Per::job},
                                                   {"gpus-per-node", GresRequest::Per::node},
                                                   {"gpus-per-socket", GresRequest::Per::socket},
                                                   {"gpus-per-task", GresRequest::Per::task}};
constexpr Named<SharingOption> exclusive_kinds[] = {{"", SharingOption::exclusive},
                                                    {"exclusive", SharingOption::exclusive},
                                                    {"oversubscribe", SharingOption::oversubscribe},
                                                    {"user", SharingOption::user},
                                                    {"mcs", SharingOption::mcs},
                                                    {"topo", SharingOption::topo}};

template <typename Field, std::size_t size>
const Field* field_for(const Named<Field> (&table)[size], std::string_view option) {
  const auto found = std::ranges::find(table, option, &Named<Field>::option);
  return found == std::end(table) ? nullptr : &found->field;
}

// Empty when the value is good, else what it should have been.
using Expected = std::string_view;
constexpr Expected a_count_per_node = "a whole number from 1 to 65533";

template <typename Value>
Expected store(std::optional<Value>& field, const std::optional<Value>& value, Expected expected) {
  field = value;
  return value ? Expected() : expected;
}

template <typename Value>
Expected store(Value& field, const std::optional<Value>& value, Expected expected) {
  if (value) field = *value;
  return value ? Expected() : expected;
}

std::optional<std::uint32_t> positive(std::string_view text, std::uint32_t most = ~0U) {
  const auto count = parse_count(text);
  return count && *count > 0 && *count <= most ? count : std::nullopt;
}

std::optional<std::uint64_t> parse_time_limit(std::string_view text) {
  const auto minutes = parse_minutes(text);
  return minutes == 0U ? unlimited : minutes;
}

// In seconds. sbatch takes what it cannot read for no limit.
std::optional<std::uint32_t> parse_wait(std::string_view text) {
  const auto minutes = parse_minutes(text);
  if (!minutes || *minutes > UINT32_MAX / 60) return std::nullopt;
  const std::size_t colon = text.rfind(':');
  const bool ends_in_seconds = colon != std::string_view::npos &&
                               (text.find('-') == std::string_view::npos || text.find(':') != colon);
  const std::uint64_t seconds = ends_in_seconds ? parse_decimal(text.substr(colon + 1)).value_or(0) % 60 : 0;
  return static_cast<std::uint32_t>(*minutes * 60 - (seconds == 0 ? 0 : 60 - seconds));
}

std::optional<std::uint32_t> parse_priority(std::string_view text) {
  if (iequals(text, "top")) return top_priority;
  const long long priority = std::strtoll(std::string(text).c_str(), nullptr, 10);
  if (priority < 0 || priority > top_priority) return std::nullopt;
  return static_cast<std::uint32_t>(priority);
}

std::string remedy_for(const GivenOption& given, Expected expected) {
  const bool has_variable = given.line != 0 && given.value.find_first_of("$`") != std::string::npos;
  return fmt::format("{}Give {}.", has_variable ? "sbatch expands no variable in a directive. " : "",
                     expected);
}

// sbatch refuses a bad number for these even if a later option replaces it.
bool is_read_at_once(std::string_view name) {
  return field_for(per_node_counts, name) || field_for(sizes, name) || name == "ntasks" || name == "nodes" ||
         name == "time";
}

class SubmissionBuilder {
 public:
  SubmissionBuilder(const GivenOptions& given, Release release)
      : given_(given), policy_(sbatch_policy(release)) {}

  Result<Submission> build() {
    for (const GivenOption& given : given_.all) {
      const std::string_view name = given.option->name;
      if (given.option->use == JobOption::Use::no_job) {
        return fail(Error{.cause = fmt::format("--{} submits no job", name), .line = given.line});
      }
      const bool counts = given_.find(name) == &given;
      if (!counts && !is_read_at_once(name)) continue;
      if (counts && given.option->use == JobOption::Use::unmodelled) unmodelled(fmt::format("--{}", name));
      const Expected expected = counts ? read_resource(name, given.value)
                                       : SubmissionBuilder(*this).read_resource(name, given.value);
      if (!expected.empty()) {
        return fail(Error{.cause = fmt::format("'{}' is not a valid value for --{}", given.value, name),
                          .line = given.line,
                          .remedy = remedy_for(given, expected)});
      }
    }
    for (const std::string& option : given_.of_plugins) {
      result_.warnings.push_back(fmt::format(
          "{} is taken for an option of a SPANK plugin; sbatch refuses it if none has it", option));
    }
    if (auto clash = find_clash(); !clash.empty()) return fail(Error{std::move(clash)});
    auto warnings = derive_counts(job_, has("extra-node-info"), policy_);
    if (!warnings) return fail(warnings.error());
    result_.warnings.insert(result_.warnings.end(), warnings->begin(), warnings->end());
    return std::move(result_);
  }

 private:
  bool has(std::string_view name) const { return given_.find(name) != nullptr; }

  void unmodelled(std::string_view what) {
    result_.warnings.push_back(fmt::format("{} is not modelled, and may change the answer", what));
    result_.unmodelled.emplace_back(what);
  }

  Expected read_resource(std::string_view name, std::string_view value) {
    if (const auto* field = field_for(per_node_counts, name)) {
      return store(job_.**field, positive(value, most_per_node), a_count_per_node);
    }
    if (const auto* field = field_for(sizes, name)) {
      return store(job_.**field, parse_megabytes(value), "a whole number of megabytes, or a size such as 4G");
    }
    if (const auto* per = field_for(gpu_options, name))
      return add_gres(parse_gpu_request(value, *per), "[TYPE:]COUNT", true);
    if (const auto* field = field_for(flags, name)) job_.** field = true;
    if (const auto* field = field_for(expressions, name)) job_.** field = value;
    if (name == "partition") {
      for (const std::string_view partition : split(value)) job_.partitions.emplace_back(partition);
    }
    if (name == "ntasks") return store(job_.tasks, positive(value), "a whole number from 1 to 2147483647");
    if (name == "core-spec") return store(job_.specialized_cores, parse_count(value), "a whole number");
    if (name == "thread-spec")
      return store(job_.specialized_threads, positive(value, most_per_node), a_count_per_node);
    if (name == "segment") {
      const auto size = parse_count(value);
      return store(job_.segment, size < 0xffffU ? size : std::nullopt, "a number of nodes");
    }
    if (name == "switches") return read_switches(value);
    if (name == "gres")
      return add_gres(parse_gres_request(value, GresRequest::Per::node), "NAME[:TYPE][:COUNT]");
    if (name == "distribution") {
      return store(job_.distribution, parse_distribution(value),
                   "block, cyclic, plane=SIZE or a pair such as block:cyclic");
    }
    if (name == "nodes") return read_nodes(value);
    if (name == "nodelist") return read_hosts(job_.required_nodes, value);
    if (name == "exclude") return read_hosts(job_.excluded_nodes, value);
    if (name == "oversubscribe") job_.sharing = SharingOption::oversubscribe;
    if (name == "exclusive") return read_exclusive(value);
    if (name == "gres-flags") return read_gres_flags(value);
    if (name == "tres-per-task") return read_tres_per_task(value);
    if (name == "extra-node-info") return read_layout(value);
    if (name == "hint") return read_hint(value);
    return read_schedule(name, value);
  }

  Expected read_schedule(std::string_view name, std::string_view value) {
    JobRequest& request = result_.request;
    constexpr Expected a_time = "minutes, or a time such as 1:30:00 or 2-12";
    if (name == "time") return store(request.time_limit, parse_time_limit(value), a_time);
    if (name == "time-min") return store(request.time_min, parse_time_limit(value), a_time);
    if (name == "array")
      return store(request.array, parse_array(value), "indices such as 0-15, 1,3,5 or 0-99:2%4");
    if (name == "dependency") return read_dependencies(value);
    if (name == "job-name") request.name = value;
    if (name == "uid") request.owner.user = value;
    if (name == "account") request.owner.account = value;
    if (name == "qos") request.owner.qos = value;
    if (name == "gid") request.owner.group = value;
    if (name == "wckey") request.owner.wckey = value;
    if (name == "reservation") request.reservation = value;
    if (name == "priority") return store(request.priority, parse_priority(value), "TOP, or a number from 0");
    if (name == "hold") request.hold = true;
    if (name == "requeue" || name == "no-requeue") request.requeue = name == "requeue";
    if (name == "nice") {
      constexpr long long most = 2'147'483'645;
      request.nice = value.empty() ? 100 : std::strtoll(std::string(value).c_str(), nullptr, 10);
      if (request.nice < -most || request.nice > most) return "a number within 2147483645 of zero";
    }
    if (name == "begin" && !store(request.begin, parse_delay(value), "a delay").empty()) {
      unmodelled("--begin with a date or a time of day");
    }
    return {};
  }

  // Slurm lists counts per job, then per node, socket and task, and of each kind those of --gpus first.
  Expected add_gres(const std::optional<std::vector<GresRequest>>& items, Expected expected,
                    bool leads = false) {
    if (!items) return expected;
    job_.gres.insert(leads ? job_.gres.begin() : job_.gres.end(), items->begin(), items->end());
    std::ranges::stable_sort(job_.gres, {}, [](const GresRequest& item) {
      return std::pair(item.per != GresRequest::Per::job, item.per);
    });
    return {};
  }

  Expected read_switches(std::string_view value) {
    const std::size_t at = value.find('@');
    if (at != std::string_view::npos) job_.switch_wait = parse_wait(value.substr(at + 1));
    return store(job_.switches, positive(value.substr(0, at)), "COUNT[@TIME]");
  }

  Expected read_nodes(std::string_view value) {
    const auto range = parse_node_range(value);
    if (!range || (!range->counts.empty() && !policy_.takes_node_sizes))
      return "a count, or a range such as 2-4";
    job_.node_counts = range->counts;
    job_.min_nodes = range->min;
    if (range->max != 0) job_.max_nodes = range->max;
    return {};
  }

  Expected read_hosts(std::string& field, std::string_view value) {
    if (value.find_first_of("/{") != std::string_view::npos) {
      unmodelled("a host file or a host list with braces");
    } else if (!value.empty()) {
      const auto count = count_hosts(value);
      if (!count || *count > max_hosts) return "a host list such as n[01-04],n09, of at most 1,000,000 names";
      field = value;
    }
    return {};
  }

  Expected read_exclusive(std::string_view value) {
    const SharingOption* sharing = field_for(exclusive_kinds, to_lower(value));
    if (sharing == nullptr || (*sharing == SharingOption::topo && !policy_.takes_exclusive_topo)) {
      return policy_.takes_exclusive_topo ? "no value, user, mcs or topo" : "no value, user or mcs";
    }
    job_.sharing = *sharing;
    return {};
  }

  Expected read_gres_flags(std::string_view value) {
    for (const std::string_view flag : split(value)) {
      if (iequals(flag, "enforce-binding")) {
        job_.enforce_binding = true;
      } else if (iequals(flag, "disable-binding")) {
        job_.disable_binding = true;
      } else if (iequals(flag, "one-task-per-sharing")) {
        job_.one_task_per_sharing = true;
      } else if (iequals(flag, "multiple-tasks-per-sharing")) {
        job_.one_task_per_sharing = false;
      } else if (icontains(flag, "-sharing")) {
        unmodelled(fmt::format("--gres-flags={}", flag));
      } else {
        return "enforce-binding or disable-binding";
      }
    }
    return job_.enforce_binding && job_.disable_binding ? "only one of the two" : "";
  }

  Expected read_tres_per_task(std::string_view value) {
    constexpr Expected expected = "items such as cpu=4 and gres/gpu=1";
    std::string items(value);
    std::ranges::replace(items, '=', ':');
    for (const std::string_view item : split(items)) {
      Expected wrong = expected;
      if (istarts_with(item, "cpu:")) {
        wrong = store(job_.cpus_per_task, positive(item.substr(4), most_per_node), expected);
      } else if (item.starts_with("gres")) {
        wrong = add_gres(parse_gres_request(item, GresRequest::Per::task), expected);
      } else if (item.starts_with("license")) {
        unmodelled("a license in --tres-per-task");
        continue;
      }
      if (!wrong.empty()) return wrong;
    }
    return {};
  }

  Expected read_layout(std::string_view value) {
    const std::array fields{&job_.sockets_per_node, &job_.cores_per_socket, &job_.threads_per_core};
    const auto levels = split_fields(value, ':');
    for (std::size_t level = 0; level < std::min(levels.size(), fields.size()); ++level) {
      const std::string_view least = levels[level].substr(0, levels[level].find('-'));
      if (least.empty() || least == "*") continue;
      *fields[level] = positive(least, most_per_node);
      if (!*fields[level]) return "SOCKETS[:CORES[:THREADS]]";
    }
    return {};
  }

  Expected read_hint(std::string_view value) {
    if (has("ntasks-per-core") || has("threads-per-core") || has("extra-node-info")) {
      result_.warnings.emplace_back(
          "sbatch ignores --hint beside --ntasks-per-core, --threads-per-core or -B");
      return {};
    }
    if (policy_.layout_outranks_hint && (has("sockets-per-node") || has("cores-per-socket"))) {
      result_.warnings.emplace_back("sbatch ignores --hint beside --sockets-per-node or --cores-per-socket");
      return {};
    }
    for (const std::string_view hint : split(value)) {
      job_.threads_per_core = 1;
      if (iequals(hint, "multithread")) {
        job_.threads_per_core.reset();
        job_.tasks_per_core = any_tasks_per_core;
      } else if (iequals(hint, "memory_bound")) {
        job_.cores_per_socket = 1;
      } else if (iequals(hint, "compute_bound")) {
        job_.sockets_per_node.reset();
        job_.cores_per_socket.reset();
      } else if (!iequals(hint, "nomultithread")) {
        return "compute_bound, memory_bound, multithread or nomultithread";
      }
    }
    return {};
  }

  Expected read_dependencies(std::string_view value) {
    auto list = parse_dependencies(value);
    if (!list) return "a list such as afterok:1:2,afterany:3";
    if (list->simplified) unmodelled("a dependency's delay or array task");
    result_.request.dependencies = {std::move(list->all), list->any};
    return {};
  }

  std::string find_clash() const {
    struct Clash {
      std::string_view one, other;
      bool applies = true;
    };
    const GivenOption* gres = given_.find("gres");
    const Clash clashes[] = {
        {"mem", "mem-per-cpu", policy_.memory_options_clash},
        {"mem", "mem-per-gpu", policy_.memory_options_clash},
        {"mem-per-cpu", "mem-per-gpu", policy_.memory_options_clash},
        {"exclusive", "oversubscribe", policy_.sharing_options_clash},
        {"cpus-per-task", "cpus-per-gpu", policy_.cpu_options_clash},
        {"gres", "gpus-per-node",
         policy_.gpu_options_clash && gres != nullptr && icontains(gres->value, "gpu")},
        {"nodes", "distribution",
         policy_.arbitrary_refuses_nodes && job_.distribution.nodes == Distribution::Pattern::arbitrary},
        {"ntasks-per-gpu", "gpus-per-task"},
        {"ntasks-per-gpu", "gpus-per-socket"},
        {"ntasks-per-gpu", "ntasks-per-node"},
        {"core-spec", "thread-spec"},
        {"quiet", "verbose"},
        {"bb", "bbf"}};
    for (const auto& [one, other, applies] : clashes) {
      if (applies && has(one) && has(other))
        return fmt::format("--{} and --{} exclude each other", one, other);
    }
    const std::uint32_t nodes =
        job_.node_counts.empty() ? job_.min_nodes.value_or(0) : job_.node_counts.back();
    if (policy_.segments_divide_nodes && job_.segment != 0 && nodes > job_.segment &&
        nodes % job_.segment != 0)
      return fmt::format("--segment={} does not divide {} nodes", job_.segment, nodes);
    if (policy_.threads_limit_tasks && job_.threads_per_core && job_.tasks_per_core > job_.threads_per_core) {
      return "--ntasks-per-core is above --threads-per-core";
    }
    return {};
  }

  const GivenOptions& given_;
  SbatchPolicy policy_;
  Submission result_;
  Resources& job_ = result_.request.leader();
};

}  // namespace

Result<Submission> build_submission(const GivenOptions& options, Release release) {
  return SubmissionBuilder(options, release).build();
}

Result<Submission> parse_sbatch(std::string_view options, Release release) {
  auto texts = split_words(options);
  if (!texts) return fail(texts.error());
  std::vector<OptionWord> words;
  for (std::string& text : *texts) words.push_back({std::move(text)});
  const auto given = read_options(words, Program::sbatch, release);
  if (!given) return fail(given.error());
  if (!given->operands.empty()) return fail(fmt::format("'{}' is not an option", given->operands[0].text));
  return build_submission(*given, release);
}

}  // namespace confc
