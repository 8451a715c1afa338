#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/execute/operations/launch.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// Of one kind. When so many fail, the change is to blame.
constexpr std::size_t max_nodes_tried = 3;
// An epilog that the change leaves alone is not worth holding the cluster for.
constexpr Seconds unchanged_epilog_wait{10};

// The proof of one kind.
struct Attempts {
  std::size_t kind = 0;
  std::string example;       // one of its nodes
  std::deque<Launch> queue;  // the first is under way
  bool from_head = false;    // its node has no srun
  std::size_t failed = 0;
  std::string obstacle = "none of its nodes is in service";
};

class Proof {
 public:
  Proof(Execution& run, const Prove& proof) : run_(run), proof_(proof) {}

  Problems run() {
    if (std::ranges::all_of(proof_.kinds,
                            [&](const auto& kind) { return run_.slurm.proven.contains(kind.first); }))
      return {};
    auto live = look_patiently(run_, Query::layout);
    if (!live) return {live.error().cause};
    live_ = std::move(*live);
    for (const auto& [kind, nodes] : proof_.kinds) {
      if (!run_.slurm.proven.contains(kind)) line_up(kind, nodes);
    }
    while (problems_.empty() && !run_.interrupted() && !run_.head_lost() && drop_finished()) try_each_kind();
    return problems_;
  }

 private:
  void line_up(std::size_t kind, const std::vector<ProofNode>& nodes) {
    Attempts attempts{.kind = kind, .example = nodes.front().name};
    for (const ProofNode& node : nodes) {
      const auto launch = launch_on(node, live_.node(node.name), proof_);
      if (launch && is_reachable(run_.state(node.host)) && !run_.bystanders.contains(node.host))
        attempts.queue.push_back(*launch);
    }
    std::ranges::stable_sort(attempts.queue, {},
                             [](const Launch& each) { return std::pair(each.way, !each.idle); });
    attempts.queue.resize(std::min(attempts.queue.size(), proof_.on_old_files ? 1 : max_nodes_tried));
    if (proof_.on_old_files) {
      if (attempts.queue.empty() || attempts.queue.front().idle) return;
      attempts.queue.front() = without_room(attempts.queue.front()).value_or(attempts.queue.front());
    }
    open_.push_back(std::move(attempts));
  }

  // Returns whether any kind is left.
  bool drop_finished() {
    std::erase_if(open_, [&](const Attempts& attempts) {
      if (run_.slurm.proven.contains(attempts.kind)) return true;
      if (attempts.queue.empty() && attempts.failed == 0 && !proof_.on_old_files) {
        run_.unproven[attempts.kind] = printable(
            fmt::format("no task was launched on a node like {}: {}", attempts.example, attempts.obstacle));
      }
      return attempts.queue.empty() || attempts.failed > run_.plan.max_failed;
    });
    return !open_.empty();
  }

  std::string partition_of(const std::string& node) const {
    const LivePartition* found = nullptr;
    for (const LivePartition& each : live_.partitions) {
      const bool better = found == nullptr || each.settings.field("Default") == "YES";
      if (better && each.accepts_jobs && each.starts_jobs &&
          std::ranges::count(names_in(each.nodes), node) != 0)
        found = &each;
    }
    return found != nullptr ? found->name : "";
  }

  void find_host_job(Launch& launch) {
    const Reply reply = run_.ask_head({{Verb::run,
                                        {"squeue", "--noheader", "--all", "--states=RUNNING",
                                         "--nodelist=" + launch.node->name, "--format=%A %u"}}});
    const auto words = reply.ok() ? split(reply.answers[0].text, " \n") : std::vector<std::string_view>{};
    if (words.size() >= 2 && parse_decimal(words[0])) {
      launch.job = words[0];
      launch.user = words[1];
    }
  }

  // srun runs on the node itself, since a firewall may keep nodes from calling back to the controller.
  std::vector<Answer> launch_all() {
    std::vector<Order> orders;
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (Attempts& attempts : open_) {
      Launch& launch = attempts.queue.front();
      launch.partition = partition_of(launch.node->name);
      if (launch.way == Way::guest_step) find_host_job(launch);
      const std::string& host = attempts.from_head ? run_.head() : launch.node->host;
      auto order = std::ranges::find(orders, host, &Order::host);
      if (order == orders.end()) order = orders.insert(order, {host});
      places.emplace_back(order - orders.begin(), order->ops.size());
      order->ops.push_back(launch_op(launch, proof_.checks, run_.slurm.reserved, run_.plan.patience));
    }
    const std::vector<Reply> replies = run_.exchange(orders, run_.plan.patience + Seconds{10});
    std::vector<Answer> answers;
    for (const auto& [order, op] : places)
      answers.push_back(op < replies[order].answers.size() ? replies[order].answers[op]
                                                           : Answer{1, replies[order].problem});
    return answers;
  }

  void try_each_kind() {
    const std::vector<Answer> answers = launch_all();
    std::vector<Launched> results;
    bool had_job = false;
    for (std::size_t i = 0; i < open_.size(); ++i) {
      const Launch& launch = open_[i].queue.front();
      results.push_back(launch.way == Way::guest_step && launch.job.empty()
                            ? Launched::no_room
                            : read_launch(answers[i], proof_));
      had_job = had_job || (launch.way == Way::own_job && results.back() == Launched::yes);
    }
    const bool failed = std::ranges::count(results, Launched::no) != 0;
    if (failed || (had_job && proof_.has_epilog)) await_end_of_jobs(std::ranges::any_of(answers, has_hung));
    for (std::size_t i = 0; i < open_.size(); ++i) judge(open_[i], results[i], answers[i]);
  }

  // Empty when the controller does not tell.
  std::optional<std::vector<std::string>> unfinished_jobs() {
    const Reply reply = run_.ask_head({{Verb::run,
                                        {"squeue", "--noheader", "--all", "--user=root",
                                         fmt::format("--name={}", proof_job), "--format=%A"}}});
    if (!reply.ok()) return std::nullopt;
    std::vector<std::string> ids;
    for (const std::string_view id : split(reply.answers[0].text, " \n")) {
      if (parse_decimal(id)) ids.emplace_back(id);
    }
    return ids;
  }

  // A job would keep the reservation from being deleted, and a script that hangs its daemon from stopping.
  void end_leftovers() {
    const Op end_scripts = end_scripts_op(unfinished_jobs().value_or(std::vector<std::string>{}));
    std::vector<Order> orders{
        {run_.head(),
         {attempt({"scancel", "--user=root", fmt::format("--name={}", proof_job)}), end_scripts}}};
    for (const Attempts& attempts : open_) {
      const std::string& host = attempts.queue.front().node->host;
      if (std::ranges::count(orders, host, &Order::host) == 0) orders.push_back({host, {end_scripts}});
    }
    run_.exchange(orders, run_.plan.barrier);
  }

  // Slurm drains a node whose epilog fails, and that is the only sign of it.
  void await_end_of_jobs(bool hung) {
    if (hung) end_leftovers();
    const bool changed =
        proof_.changed_scripts.contains("Epilog") || proof_.changed_scripts.contains("EpilogSlurmctld");
    const std::string awaited = run_.poll(changed ? run_.plan.patience : unchanged_epilog_wait, [&] {
      const auto jobs = unfinished_jobs();
      return run_.head_lost() || (jobs && jobs->empty()) ? "" : "its epilog";
    });
    if (!awaited.empty() && changed && !run_.interrupted()) {
      problems_.push_back(fmt::format("the new epilog had not ended after {} s. --timeout waits longer.",
                                      run_.plan.patience.count()));
      end_leftovers();
    }
    if (auto live = look_patiently(run_, Query::layout)) {
      live_ = std::move(*live);
    } else {
      problems_.push_back(live.error().cause);
    }
  }

  void judge(Attempts& attempts, Launched result, const Answer& answer) {
    const Launch launch = attempts.queue.front();
    if (result == Launched::no_srun && !std::exchange(attempts.from_head, true)) return;
    attempts.queue.pop_front();
    const LiveNode* node = live_.node(launch.node->name);
    const bool drained = node != nullptr && drained_by_a_script(*node);
    if (result == Launched::yes && !drained) return succeed(attempts, launch);
    std::string why = result == Launched::yes ? "" : why_not_launched(answer, run_.plan.patience);
    if (drained)
      why += fmt::format("{}Slurm drained the node: {}", why.empty() ? "" : "; ", printable(node->reason));
    const bool lost = !is_reachable(run_.state(launch.node->host));
    if (result == Launched::no_room || result == Launched::no_srun || lost) {
      attempts.obstacle = why;
      if (const auto next = without_room(launch); next && result == Launched::no_room)
        attempts.queue.push_front(*next);
    } else if (proof_.on_old_files ||
               (launch.way != Way::own_job && run_.slurm.failed_on_old_files.contains(attempts.kind))) {
      run_.slurm.failed_on_old_files.insert(attempts.kind);
      attempts.obstacle = "it is full, and without a job none launches under the old files either: " + why;
      attempts.queue.clear();
      if (drained) run_.ask_head({scontrol_update("NodeName=" + node->name, "UNDRAIN")});
    } else {
      ++attempts.failed;
      run_.failures.add(launch.node->host, "a task fails: " + why);
    }
  }

  void succeed(Attempts& attempts, const Launch& launch) {
    attempts.queue.clear();
    if (proof_.on_old_files) return;
    run_.slurm.proven.insert(attempts.kind);
    run_.unproven.erase(attempts.kind);
    run_.proven_on.push_back(launch.node->name);
    run_.bystanders.vouch(run_.role(launch.node->host));
    std::set<std::string> untried =
        launch.way == Way::own_job ? std::set<std::string>{} : proof_.changed_scripts;
    if (launch.way == Way::unassigned) untried.erase("Prolog");
    if (launch.way == Way::guest_step && !proof_.checks.empty()) untried.insert("the site's checks");
    if (untried.empty()) return;
    run_.warnings.push_back(
        printable(fmt::format("no node like {} could take a job of its own, so the task ran without {}",
                              launch.node->name, fmt::join(untried, " and "))));
  }

  Execution& run_;
  const Prove& proof_;
  Snapshot live_;
  std::vector<Attempts> open_;
  Problems problems_;
};

}  // namespace

Problems perform(Execution& run, const Prove& proof, Tasks /*tasks*/) { return Proof(run, proof).run(); }

}  // namespace confc::rollout
