#include "rollout/observe/loaded.h"

#include <algorithm>
#include <compare>
#include <optional>

#include <fmt/format.h>

#include "compiler/diff/diff.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

struct Instant {
  std::uint64_t seconds = 0;
  std::uint64_t nanoseconds = 0;

  auto operator<=>(const Instant&) const = default;
};

// The time of the inode's last change, since `cp -p` and rsync keep the time of modification.
Op ask_change_times(const std::vector<std::string>& paths) {
  std::vector<std::string> command{"stat", "-L", "-c", "%.9Z", "--"};
  command.insert(command.end(), paths.begin(), paths.end());
  return attempt(std::move(command));
}

std::optional<Instant> latest_in(const Answer& answer) {
  std::optional<Instant> latest;
  for (const std::string_view line : split(answer.text, "\n")) {
    const auto parts = split(line, ".");
    if (answer.status != 0 || parts.size() != 2 || !parse_decimal(parts[0]) || !parse_decimal(parts[1]))
      return std::nullopt;
    latest =
        std::max(latest.value_or(Instant{}), Instant{*parse_decimal(parts[0]), *parse_decimal(parts[1])});
  }
  return latest;
}

std::vector<std::string> paths_on(const HostFacts& host, const std::set<std::string>& names) {
  std::vector<std::string> paths;
  for (const auto& [name, file] : host.files) {
    if (names.contains(name) && !file.sum.empty()) paths.push_back(join_path(host.config_dir, name));
  }
  return paths;
}

template <typename Test>
std::set<std::string> config_files(const Versions& versions, const Test& counts) {
  std::set<std::string> names;
  for (const Cluster* cluster : {&versions.after, versions.before ? &*versions.before : nullptr}) {
    if (cluster == nullptr) continue;
    for (const ConfigFile& file : cluster->config->files) {
      if (counts(file)) names.insert(file.name);
    }
  }
  return names;
}

// Up to 23.02 a reconfigure leaves no time behind, only a count.
bool may_have_reconfigured(const FleetFacts& facts, const Answer& statistics) {
  return facts.versions.after.release() <= Release::v23_02 &&
         icontains(statistics.text, "REQUEST_RECONFIGURE");
}

}  // namespace

std::set<std::string> hashed_files(const Versions& versions) {
  return config_files(versions, [](const ConfigFile& file) { return file.scope == Scope::slurm; });
}

std::set<std::string> files_in_memory(const Versions& versions) {
  std::set<std::string> names = config_files(versions, [](const ConfigFile& /*file*/) { return true; });
  for (const std::string& name : versions.names) {
    const std::vector<ManagedFile> one{{versions.known_as(name), "1"}};
    const std::vector<ManagedFile> other{{versions.known_as(name), "2"}};
    if (diff::most_needed(diff::compare_files(one, other, versions.after.release())) != diff::Needs::nothing)
      names.insert(name);
  }
  return names;
}

Result<bool> edited_since_loaded(Hosts& hosts, const Intent& intent, const FleetFacts& facts) {
  const live::LiveSettings& settings = facts.slurm->settings;
  std::set<std::string> names = files_in_memory(facts.versions);
  if (settings.hash != live::LiveSettings::Hash::unknown) {
    for (const std::string& name : hashed_files(facts.versions)) names.erase(name);
  }
  const std::vector<std::string> paths = paths_on(*facts.host(facts.site.head), names);
  if (paths.empty()) return false;
  // slurmctld writes this file as it starts, which tells the time more exactly than BOOT_TIME does.
  const std::string marker = join_path(settings.value("StateSaveLocation"), "last_config_lite");
  const Reply reply =
      hosts.ask(facts.site.head, {ask_change_times(paths), ask_change_times({marker})}, reading_limit);
  const auto edited = reply.ok() ? latest_in(reply.answers[0]) : std::nullopt;
  if (!edited) {
    return fail(fmt::format("cannot tell when the files on {} were changed: {}", facts.site.head,
                            reply.ok() ? gist(reply.answers[0]) : reply.problem));
  }
  if (edited->seconds < settings.boot_time) return false;
  if (edited->seconds == settings.boot_time && edited < latest_in(reply.answers[1])) return false;
  // With --no-copy or a journal, it is known that somebody else has been at the files.
  if (!intent.options.copy || facts.site.last_run) return true;
  const Reply statistics = hosts.ask(facts.site.head, {attempt({"sdiag"})}, reading_limit);
  return !statistics.ok() || !may_have_reconfigured(facts, statistics.answers[0]);
}

void find_unloaded_files(Hosts& hosts, FleetFacts& facts) {
  const std::set<std::string> names = files_in_memory(facts.versions);
  const std::optional<Run>& last = facts.site.last_run;
  // A reconfigure does not move SlurmdStartTime on every release.
  const std::uint64_t applied =
      last && last->status == Run::Status::applied ? static_cast<std::uint64_t>(seconds_of_run(last->id)) : 0;
  std::vector<Order> orders;
  std::vector<std::pair<HostFacts*, std::uint64_t>> started;
  for (HostFacts& host : facts.hosts) {
    const LiveNode* node = host.nodes.empty() ? nullptr : facts.slurm->node(host.nodes.front());
    const std::vector<std::string> paths = paths_on(host, names);
    if (!host.services[slurmd].running || node == nullptr || !node->slurmd_started || paths.empty()) continue;
    orders.push_back({host.name, {ask_change_times(paths)}});
    started.emplace_back(&host, std::max(*node->slurmd_started, applied));
  }
  const std::vector<Reply> replies = hosts.exchange(orders, reading_limit);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    const auto edited = replies[i].ok() ? latest_in(replies[i].answers[0]) : std::nullopt;
    started[i].first->files_newer_than_slurmd = !edited || edited->seconds > started[i].second;
  }
}

}  // namespace confc::rollout
