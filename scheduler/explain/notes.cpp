#include "scheduler/explain/notes.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/sbatch/option_values.h"

namespace confc {
namespace {

constexpr std::size_t array_worthy_count = 10;
constexpr std::size_t most_kinds_compared = 1000;

// Programs that start a job's other tasks, or that use its other nodes in their own way.
constexpr std::array<std::string_view, 18> launchers{
    "srun",     "mpirun",   "mpiexec",   "mpiexec.hydra", "mpirun_rsh", "mpprun",
    "orterun",  "prterun",  "oshrun",    "ibrun",         "aprun",      "charmrun",
    "parallel", "torchrun", "deepspeed", "ssh",           "horovodrun", "pdsh"};

// Close enough to the shell's reading to find a program's name or an assignment.
std::vector<std::string_view> command_words(const JobScript& script, int line) {
  const std::string_view text = script.lines[static_cast<std::size_t>(line - 1)];
  return split(text.substr(0, text.find(" #")), " \t;|&()`");
}

void note_threads(const JobScript& script, const Resources& job, std::vector<Diagnostic>& notes) {
  constexpr std::string_view variable = "OMP_NUM_THREADS=";
  // With a whole node, or CPUs that follow the GPUs, the script alone does not tell how many a task has.
  if (!job.cpus_per_task && (job.sharing == SharingOption::exclusive || job.cpus_per_gpu)) return;
  const std::uint32_t cpus = job.cpus_per_task.value_or(1);
  for (const int line : script.commands) {
    for (const std::string_view word : command_words(script, line)) {
      if (!word.starts_with(variable)) continue;
      const auto values = split(word.substr(variable.size()), "\"',");
      const auto threads = values.empty() ? std::nullopt : parse_count(values[0]);
      if (!threads || *threads <= cpus) continue;
      notes.push_back(job_note(
          "too-many-threads", script.locate(line),
          fmt::format("{} threads will compete for the {} of each task", *threads, counted(cpus, "CPU")),
          fmt::format("Ask for --cpus-per-task={}, or set OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK.", *threads)));
    }
  }
}

bool starts_other_tasks(std::string_view word) {
  // A variable such as $MPIRUN may hold a launcher, and one of Slurm's may hand the tasks to a program.
  if (word.find('$') != std::string_view::npos) {
    return std::ranges::any_of(std::array{"run", "mpi", "launch", "SLURM_NTASKS", "NODELIST"},
                               [&](const char* part) { return icontains(word, part); });
  }
  return std::ranges::find(launchers, file_name_of(word)) != launchers.end();
}

void note_launcher(const GivenJob& job, std::vector<Diagnostic>& notes) {
  const Resources& resources = job.submission->request.leader();
  const std::uint64_t nodes = resources.min_nodes.value_or(1);
  const std::uint64_t tasks =
      resources.tasks ? *resources.tasks : nodes * resources.tasks_per_node.value_or(1);
  if (tasks < 2 || job.script->commands.empty()) return;
  for (const int line : job.script->commands) {
    if (std::ranges::any_of(command_words(*job.script, line), starts_other_tasks)) return;
    if (trim(job.script->locate(line).text).ends_with(" &")) return;
  }
  notes.push_back(job_note("no-launcher", option_line(job, {"-n", "--ntasks", "-N", "--nodes"}),
                           fmt::format("the job asks for {} tasks, but the script starts only one", tasks),
                           "Start the program with srun or mpirun; for threads, use --cpus-per-task."));
}

void note_loop(const JobScript& script, std::vector<Diagnostic>& notes) {
  int depth = 0;
  for (const int line : script.commands) {
    for (const std::string_view word : command_words(script, line)) {
      if (word == "do") ++depth;
      if (word == "done") --depth;
      if (word != "sbatch" || depth <= 0) continue;
      notes.push_back(job_note("use-an-array", script.locate(line), "this loop submits one job after another",
                               "Submit one job with --array, and read $SLURM_ARRAY_TASK_ID."));
      return;
    }
  }
}

// What a shell would have expanded in the word; else empty.
std::string_view unexpanded_part(std::string_view word) {
  const std::size_t at = word.find_first_of("$`");
  if (at == std::string_view::npos || at + 1 == word.size())
    return word.starts_with("~/") || word.find("=~/") != std::string_view::npos ? "~" : "";
  const std::size_t end = word[at] == '`' ? word.find('`', at + 1)
                                          : word.find_first_of(word[at + 1] == '{'   ? "}"
                                                               : word[at + 1] == '(' ? ")"
                                                                                     : "/.-,:%$ ",
                                                               at + 1);
  if (end == std::string_view::npos) return word.substr(at);
  return word.substr(at, end - at + (word[end] == '`' || word[end] == '}' || word[end] == ')' ? 1 : 0));
}

void note_variables(const JobScript& script, std::vector<Diagnostic>& notes) {
  std::vector<const std::vector<OptionWord>*> lists{&script.pbs_words, &script.bsub_words};
  for (const std::vector<OptionWord>& words : script.components) lists.push_back(&words);
  int noted_line = 0;
  for (const auto* words : lists) {
    for (const auto& [text, line] : *words) {
      const std::string_view part = unexpanded_part(text);
      if (part.empty() || std::exchange(noted_line, line) == line) continue;
      notes.push_back(
          job_note("literal-variable", script.locate(line),
                   fmt::format("sbatch takes {} literally here, as no shell reads this line", part),
                   "Write the value out, or give the option on sbatch's command line. In a file's "
                   "name, %j is the job's number and %u its user."));
    }
  }
}

void note_srun_cpus(const JobScript& script, const Resources& job, Release release,
                    std::vector<Diagnostic>& notes) {
  if (release < Release::v22_05 || release >= Release::v23_11 || job.cpus_per_task.value_or(1) < 2) return;
  const auto sets_cpus = [](std::string_view word) {
    return word.starts_with("-c") || word.starts_with("--cpus-per-t");
  };
  for (const int line : script.commands) {
    std::vector<std::string_view> words = command_words(script, line);
    for (auto next = static_cast<std::size_t>(line);
         next < script.lines.size() && script.lines[next - 1].ends_with('\\'); ++next)
      std::ranges::copy(command_words(script, static_cast<int>(next) + 1), std::back_inserter(words));
    if (std::ranges::any_of(words, [](auto word) { return word.starts_with("SRUN_CPUS_PER_TASK"); })) return;
    const auto srun = std::ranges::find(words, "srun", file_name_of);
    if (srun == words.end() || std::any_of(srun, words.end(), sets_cpus)) continue;
    notes.push_back(job_note(
        "srun-cpus-per-task", script.locate(line),
        fmt::format(
            "in Slurm {}, srun does not inherit --cpus-per-task, so each task may get 1 of its {} CPUs",
            to_string(release), *job.cpus_per_task),
        "Before it, export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK."));
    return;
  }
}

}  // namespace

Diagnostic job_note(std::string rule, Location location, std::string message, std::string remedy) {
  return {.rule = std::move(rule),
          .severity = Severity::note,
          .location = std::move(location),
          .message = std::move(message),
          .remedy = std::move(remedy)};
}

Location option_line(const GivenJob& job, std::initializer_list<std::string_view> prefixes) {
  if (!job.script) return job.origin;
  for (const OptionWord& word : job.script->components.front()) {
    if (std::ranges::any_of(prefixes, [&](auto prefix) { return word.text.starts_with(prefix); })) {
      return job.script->locate(word.line);
    }
  }
  return job.script->locate(1);
}

std::vector<Diagnostic> script_notes(const GivenJob& job, Release release) {
  std::vector<Diagnostic> notes;
  if (!job.script) return notes;
  const JobScript& script = *job.script;
  if (!job.submission->request.time_limit) {
    notes.push_back(job_note("no-time-limit", script.locate(1),
                             "the job has no time limit of its own, so it gets the partition's",
                             "Add --time: backfill starts a short job sooner."));
  }
  for (const int line : script.late_directives) {
    const bool indented = script.commands.empty() || line < script.commands[0];
    notes.push_back(
        job_note("unread-directive", script.locate(line),
                 indented ? "sbatch ignores an indented #SBATCH line"
                          : fmt::format("sbatch stops reading options at the first command, on line {}",
                                        script.commands[0]),
                 indented ? "Begin it in the first column." : "Move this line above that one."));
  }
  note_variables(script, notes);
  note_srun_cpus(script, job.submission->request.leader(), release, notes);
  note_threads(script, job.submission->request.leader(), notes);
  note_launcher(job, notes);
  note_loop(script, notes);
  return notes;
}

std::optional<Diagnostic> stranded_cores_note(const Cluster& cluster, const GivenJob& job,
                                              const Allocation& allocation) {
  const Resources& resources = job.submission->request.leader();
  const bool asks = resources.memory_per_node || resources.memory_per_cpu || resources.memory_per_gpu;
  if (!asks || allocation.sharing == NodeSharing::whole_node) return std::nullopt;
  if (!cluster.flags.select.resources.memory) return std::nullopt;
  for (const NodeShare& share : allocation.nodes) {
    const NodeGroup& node = cluster.group_of(share.node);
    const std::uint64_t fair = std::max<std::uint64_t>(node.real_memory / node.cpus, 1);
    const std::uint64_t spare_cpus = node.cpus - std::min(share.cpus, node.cpus);
    const std::uint64_t spare_memory = node.real_memory - std::min(share.memory, node.real_memory);
    const std::uint64_t stranded = spare_cpus - std::min(spare_cpus, spare_memory / fair);
    if (2 * stranded <= node.cpus) continue;
    return job_note(
        "stranded-cores", option_line(job, {"--mem"}),
        fmt::format("the job takes {} of the {} MB of {} but only {} of its {} CPUs, "
                    "which leaves {} without their share of memory",
                    share.memory, node.real_memory, cluster.nodes[share.node].name, share.cpus, node.cpus,
                    stranded),
        fmt::format("Ask for less memory (the node has {} MB a CPU), or use those CPUs too.", fair));
  }
  return std::nullopt;
}

void ArrayAdviser::add(const GivenJob& job) {
  const JobRequest& request = job.submission->request;
  if (request.array || !request.dependencies.all.empty()) return;
  std::pair key{request.leader(), request.time_limit};
  if (const auto known = kinds_.find(key); known != kinds_.end()) {
    ++known->second.count;
  } else if (kinds_.size() < most_kinds_compared) {
    kinds_.emplace(std::move(key), AlikeJobs{job.origin, kinds_.size(), 1});
  }
}

std::vector<Diagnostic> ArrayAdviser::notes() const {
  std::map<std::size_t, const AlikeJobs*> many;
  for (const auto& [key, kind] : kinds_) {
    if (kind.count >= array_worthy_count) many[kind.order] = &kind;
  }
  std::vector<Diagnostic> notes;
  for (const auto& [order, kind] : many) {
    notes.push_back(job_note("use-an-array", kind->first,
                             fmt::format("{} jobs ask for the same as this one", kind->count),
                             fmt::format("Submit one job with --array=1-{}.", kind->count)));
  }
  return notes;
}

}  // namespace confc
