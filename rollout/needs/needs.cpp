#include "rollout/needs/needs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/glob.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/needs/need.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

constexpr std::string_view needs_guard_name = "needs";

// The first words of Verb::usable. Slurm's own folder of plugins is the one that holds libslurmfull.
std::vector<std::string> where_plugins_lie(const FleetFacts& facts, const HostFacts& host) {
  const auto stated = [](const Cluster& cluster) { return cluster.config->slurm.settings.text("PluginDir"); };
  const Versions& versions = facts.versions;
  if (!stated(versions.after).empty()) return {std::string(stated(versions.after)), "", "libslurmfull.so"};
  const bool live_is_default = facts.slurm && versions.before && stated(*versions.before).empty();
  const std::string program = !host.nodes.empty() ? program_of(host, slurmd)
                              : host.controller() ? program_of(host, slurmctld)
                                                  : "scontrol";
  return {live_is_default ? std::string(facts.slurm->settings.value("PluginDir")) : "", program,
          "libslurmfull.so"};
}

// What has not changed is tested without starting a process, but for the rights of another user.
std::vector<Op> question_for(const FleetFacts& facts, const Intent& intent, const HostFacts& host,
                             bool thorough) {
  const std::vector<HostNeed> needs = needs_of(facts, intent, host);
  if (needs.empty()) return {};
  Op op{.verb = Verb::usable, .words = where_plugins_lie(facts, host), .may_fail = true};
  for (HostNeed need : needs) {
    if (need.test == HostNeed::Test::match || (need.test == HostNeed::Test::user && !need.is_new))
      need = {.test = HostNeed::Test::folder,
              .path = "/"};  // which always holds, and keeps the numbers in step
    if (!need.is_new && !thorough && need.test > HostNeed::Test::library) {
      if (need.test == HostNeed::Test::open) need.path.resize(need.path.rfind(' '));
      need.test = HostNeed::Test::library;
    }
    op.words.insert(op.words.end(), {std::string(to_string(need.test)), need.user, need.path});
  }
  return {std::move(op)};
}

// By the number of the need.
std::optional<std::map<std::size_t, std::string>> faults_in(const Answer& answer, std::size_t needs) {
  std::vector<std::string_view> lines = split(answer.text, "\n");
  if (answer.status != 0 || lines.empty() || lines.back() != "/") return std::nullopt;
  lines.pop_back();
  std::map<std::size_t, std::string> faults;
  for (const std::string_view line : lines) {
    const std::size_t space = line.find(' ');
    const auto number = parse_decimal(line.substr(0, space));
    if (!number || *number >= needs || space == std::string_view::npos) return std::nullopt;
    faults[*number] = line.substr(space + 1);
  }
  return faults;
}

// A file that the rollout writes is judged by the mode that it will have. Who is in its group is not known.
std::string fault_of_shipped(const HostNeed& need, const FileWrite& write, const HeldFile& held) {
  if (need.user.empty() || (!write.mode && !held.copy)) return {};
  const unsigned mode = write.mode ? *write.mode : held.copy->mode;
  const std::string& owner = held.copy ? held.copy->owner : write.owner;
  const unsigned rights = need.test == HostNeed::Test::run ? 05U : 04U;
  // The guard `modes` speaks of a program that nobody could run.
  if (need.test == HostNeed::Test::run && !is_executable(mode)) return {};
  const bool grouped = need.user != any_user && !owner.empty() && !owner.ends_with(":root");
  if ((mode & rights) == rights || owner.starts_with(need.user + ":") ||
      (grouped && (mode >> 3U & rights) == rights))
    return {};
  return fmt::format("with mode {:04o} cannot be {}", mode,
                     need.test == HostNeed::Test::run ? "run" : "read");
}

// slurmd takes a prolog's pattern that matches nothing for a prolog that fails.
bool will_match(const std::string& pattern, const HostFacts& host, const FileWork& work) {
  const auto matches = [&](const std::string& name) {
    return glob_matches(pattern, name) && !workspace::is_backup_name(name) &&
           std::ranges::count(work.removals, name) == 0;
  };
  return std::ranges::any_of(host.matches, matches) ||
         std::ranges::any_of(work.writes, matches, &FileWrite::name);
}

std::string describe_need(const HostNeed& need, std::string fault) {
  if (!need.user.empty() &&
      (fault.ends_with("be run") || fault.ends_with("be read") || fault.ends_with("be written")))
    fault += need.user == any_user ? " by ordinary users" : " by " + need.user;
  if (fault.ends_with("closed")) fault += need.user == any_user ? " to ordinary users" : " to " + need.user;
  const std::string path =
      need.test == HostNeed::Test::open ? need.path.substr(0, need.path.rfind(' ')) : need.path;
  return printable(fmt::format("{}, which {} names, {}", path, need.named_by, fault));
}

void judge_host(const FleetFacts& facts, const Plan& plan, const HostFacts& host, const HostPlan& part,
                UnmetNeeds& unmet) {
  const std::span<const Answer> answers = host.answers(needs_guard_name);
  if (answers.empty() || part.foreign) return;
  const std::vector<HostNeed> needs = needs_of(facts, plan.intent, host);
  const bool spared = is_out_of_use(facts, host);
  const bool starts_anew = std::ranges::any_of(part.daemons, [](const DaemonPlan& daemon) {
    return daemon.starts() || daemon.refresh != Refresh::none;
  });
  auto faults = faults_in(answers.front(), needs.size());
  if (!faults) {
    (!spared && std::ranges::any_of(needs, &HostNeed::is_new) ? unmet.blocking : unmet.standing)
        .add(host.name, "cannot tell whether it has what the files name: " + useless("sh", answers.front()));
    return;
  }
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const HostNeed& need = needs[i];
    std::string fault = (*faults)[i];
    bool brought = need.is_new;
    const auto write = std::ranges::find(part.files.writes, need.file, &FileWrite::name);
    if (need.test == HostNeed::Test::match && !will_match(need.path, host, part.files)) {
      fault = "matches no file";
      brought = brought || will_match(need.path, host, {});
    } else if (write != part.files.writes.end()) {
      fault = fault_of_shipped(need, *write, host.files.at(need.file));
      brought = brought || write->mode;
    } else if (std::ranges::count(part.files.removals, need.file) != 0) {
      // A pattern merely loses a match.
      fault = facts.versions.uses.files.contains(need.file) ? "would be removed" : "";
      brought = true;
    }
    if (fault.empty()) continue;
    (!spared && (brought || (need.fatal && starts_anew)) ? unmet.blocking : unmet.standing)
        .add(host.name, describe_need(need, fault));
  }
}

}  // namespace

void ask_for_needs(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  if (!facts.site.asked_slurm) return;
  std::vector<Order> orders;
  std::vector<HostFacts*> asked;
  for (HostFacts& host : facts.hosts) {
    std::vector<Op> ops = host.reached() ? question_for(facts, intent, host, true) : std::vector<Op>{};
    if (ops.empty()) continue;
    orders.push_back({host.name, std::move(ops)});
    asked.push_back(&host);
  }
  std::vector<Reply> replies = put_questions(hosts, orders);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    asked[i]->probes[std::string(needs_guard_name)] =
        replies[i].ok() ? std::move(replies[i].answers) : std::vector<Answer>{{1, replies[i].problem}};
  }
}

std::vector<Op> needs_question(const FleetFacts& facts, const Intent& intent, const HostFacts& host) {
  return question_for(facts, intent, host, false);
}

UnmetNeeds unmet_needs(const FleetFacts& facts, const Plan& plan) {
  UnmetNeeds unmet;
  for (std::size_t i = 0; i < facts.hosts.size(); ++i)
    judge_host(facts, plan, facts.hosts[i], plan.hosts[i], unmet);
  return unmet;
}

}  // namespace confc::rollout
