#include "rollout/rehearse/request.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "embedded/roots_sh.h"
#include "embedded/side_sh.h"
#include "embedded/stage_sh.h"
#include "remote/hosts/protocol.h"
#include "rollout/observe/query.h"
#include "rollout/observe/start_options.h"
#include "rollout/rehearse/edits.h"
#include "rollout/rehearse/transcript.h"

namespace confc::rollout {
namespace {

using remote::bytes_word;
using remote::shell_word;

template <typename Words>
std::string one_word(const Words& words) {
  return shell_word(fmt::format("{}", fmt::join(words, " ")));
}

bool is_numeric_address(std::string_view name) {
  return name.find(':') != std::string_view::npos ||
         name.find_first_not_of("0123456789.") == std::string_view::npos;
}

// The ways in which the files name the primary controller.
std::set<std::string> primary_names(const Cluster& cluster) {
  std::set<std::string> names{std::string(cluster.config->value("SlurmctldAddr"))};
  if (!cluster.controllers.empty()) names.insert(cluster.controllers.front().address);
  names.erase("");
  return names;
}

// What slurmctld looks up when it starts. A node whose name it cannot find is put out of service.
std::set<std::string> names_looked_up(const Cluster& cluster) {
  std::set<std::string> names = primary_names(cluster);
  for (const Controller& controller : cluster.controllers) names.insert(controller.address);
  for (const Node& node : cluster.nodes) {
    if (node.state != NodeState::cloud && node.state != NodeState::future) names.insert(node.address);
  }
  std::erase_if(names, is_numeric_address);
  return names;
}

std::string network_call(const FleetFacts& facts, const Cluster& cluster) {
  std::vector<std::string> addresses;
  std::vector<std::string> own;
  std::set<std::string> others = names_looked_up(cluster);
  if (facts.slurm) {
    for (const auto& [name, node] : facts.slurm->nodes) {
      const bool saved_address = node.state.cloud || node.state.dynamic || node.state.stands_in;
      if (saved_address && !node.powered_down() && !is_numeric_address(node.address))
        others.insert(node.address);
    }
  }
  for (const std::string& name : primary_names(cluster)) {
    (is_numeric_address(name) ? addresses : own).push_back(name);
    others.erase(name);
  }
  // Under its own name, a backup would wait for its primary to fail.
  const std::string primary =
      cluster.controllers.empty() ? facts.site.head : cluster.controllers.front().name;
  return fmt::format("network {} {} {} {}", shell_word(primary == facts.site.head ? "" : primary),
                     one_word(addresses), one_word(own), one_word(others));
}

std::string put_call(const std::string& path, std::string_view bytes, std::optional<unsigned> mode = {},
                     const std::string& owner = {}) {
  return fmt::format("put {} '{}' {} {}", shell_word(path), mode ? fmt::format("{:o}", *mode) : "",
                     shell_word(owner), bytes_word(bytes));
}

std::vector<std::string> calls_for_new_files(const FileWork& work) {
  std::vector<std::string> calls;
  for (const FileWrite& write : work.writes)
    calls.push_back(put_call(write.path, *write.bytes, write.mode, write.owner));
  for (const auto* names : {&work.removals, &work.stray_backups}) {
    for (const std::string& name : *names)
      calls.push_back("drop " + shell_word(join_path(work.folder, name)));
  }
  return calls;
}

// The disk holds them, unless somebody has edited it since slurmctld read it.
std::vector<std::string> calls_for_old_files(const FleetFacts& facts) {
  std::vector<std::string> calls;
  for (const ManagedFile& file : facts.versions.old_files) {
    const ManagedFile* held = find_file(facts.versions.on_disk, file.name);
    if (held == nullptr || held->bytes != file.bytes)
      calls.push_back(put_call(facts.site.path(file.name), file.bytes));
  }
  return calls;
}

// The programs that slurmctld runs for their effect. It needs what those for certificates and passwords
// print.
std::set<std::string> acting_programs(const FleetFacts& facts, const workspace::FileUses& uses) {
  std::set<std::string> paths{"/bin/mail", "/usr/bin/mail"};
  for (const auto& [name, use] : uses.files) {
    if (use.kind == workspace::FileUse::Kind::program &&
        use.where == workspace::FileUse::Where::controllers && !use.named_by.starts_with("Cert") &&
        use.named_by != "JobCompPassScript")
      paths.insert(facts.site.path(name));
  }
  return paths;
}

std::string side_function(std::string_view side, const FleetFacts& facts, const Cluster& cluster,
                          const workspace::FileUses& uses, std::vector<std::string> calls,
                          const Staging& staging) {
  const Config& config = *cluster.config;
  for (const auto& [name, text] : staged_texts(config, staging))
    calls.push_back(put_call(facts.site.path(name), text));
  calls.push_back(put_call(std::string(endless_prolog), "#!/bin/sh\nexec sleep 86400\n", 0755));
  for (const std::string& path : acting_programs(facts, uses)) calls.push_back("disarm " + shell_word(path));
  for (const char* key : {"SlurmctldLogFile", "SlurmSchedLogFile"})
    calls.push_back("empty " + shell_word(config.value(key)));
  if (config.value("JobCompType").ends_with("filetxt")) {
    const std::string_view log = config.value("JobCompLoc");
    calls.push_back("empty " + shell_word(log.empty() ? "/var/log/slurm_jobcomp.log" : log));
  }
  calls.push_back(network_call(facts, cluster));
  return fmt::format("state_{0}={1}\nset_up_{0}() {{\n{2}\n}}\n", side,
                     shell_word(config.value("StateSaveLocation")), join(calls, " &&\n"));
}

std::string questions_function(const RehearsalRequest& request, const Staging& staging) {
  const std::optional<Snapshot>& live = request.facts.slurm;
  const std::string squeue = fmt::format("squeue --local --all --noheader --format='{}'", copied_job_format);
  std::string text = fmt::format(
      "questions() {{\nask nodes ask_first sinfo --local --all --noheader --format='{}'"
      " || return 0\n",
      copied_node_format);
  if (!live || !live->jobs.empty()) text += fmt::format("ask jobs {} --states=all\n", squeue);
  if (!live || !live->reservations.empty())
    text += "ask reservations scontrol --oneliner show reservations\n";
  for (std::size_t i = 0; i < request.jobs.size(); ++i) {
    text += fmt::format("ask test{} submit {}", i, bytes_word(request.jobs[i].script));
    for (const std::string& option : request.jobs[i].options) text += ' ' + shell_word(option);
    text += '\n';
  }
  if (staging.schedules) text += fmt::format("await_scheduling\nask waiting {} --states=PENDING\n", squeue);
  return text + "return 0\n}\n";
}

// Those who have jobs can be expected to get one in. The busiest comes first.
std::vector<std::string> likely_users(const FleetFacts& facts) {
  constexpr std::size_t most = 5;
  std::map<std::string, std::size_t> counts;
  if (facts.slurm) {
    for (const LiveJob& job : facts.slurm->jobs) ++counts[job.user];
  }
  std::vector<std::string> users;
  for (const auto& [user, count] : counts) users.push_back(user);
  std::ranges::stable_sort(users, std::greater{}, [&](const std::string& user) { return counts[user]; });
  users.resize(std::min(users.size(), most));
  return users;
}

// What the copies must see of the host, even where it lies on a remote file system.
std::set<std::string> named_paths(const FleetFacts& facts, const std::vector<const Cluster*>& clusters) {
  std::set<std::string> paths;
  for (const Cluster* cluster : clusters) {
    for (const Setting& setting : cluster->config->slurm.settings.all) {
      for (const std::string_view word : split(setting.value, ",:= ")) {
        if (word.starts_with('/')) paths.emplace(word);
      }
    }
  }
  for (const std::string& name : facts.versions.names) paths.insert(facts.site.path(name));
  return paths;
}

std::string daemon_settings(const FleetFacts& facts) {
  const HostFacts& head = *facts.host(facts.site.head);
  const Service& service = head.services[slurmctld];
  // These decide what slurmctld recovers.
  std::string options = start_options(service, slurmctld);
  std::erase_if(options,
                [](char letter) { return std::string_view("ciRr").find(letter) == std::string_view::npos; });
  const std::string program = service.unit_command.substr(0, service.unit_command.find(' '));
  return fmt::format("daemon={} daemon_options={} unit={} real_pid={}\n",
                     shell_word(file_name_of(program) == "slurmctld" ? program : "slurmctld"),
                     options.empty() ? "" : "-" + options, shell_word(service.unit),
                     shell_word(service.pid.empty() ? "none" : service.pid));
}

std::string lookup_settings(const RehearsalRequest& request, const std::vector<const Cluster*>& clusters) {
  const FleetFacts& facts = request.facts;
  const Cluster& after = facts.versions.after;
  std::set<std::string> new_hosts = names_looked_up(after);
  for (const std::string& name : names_looked_up(*clusters.front())) new_hosts.erase(name);
  std::set<std::string> users;
  std::set<std::string> sockets{"/run/munge/munge.socket.2"};
  for (const Cluster* cluster : clusters) {
    const Config& config = *cluster->config;
    users.insert({std::string(config.value("SlurmUser")), std::string(config.value("SlurmdUser"))});
    const std::string_view auth = config.value("AuthInfo");
    sockets.emplace(auth.starts_with('/') ? auth : config.option("AuthInfo", "socket").value_or(""));
  }
  return fmt::format(
      "chosen_user={} likely_users={} needs_account={} slurm_user={} other_users={}\n"
      "new_hosts={} munge_sockets={} named_paths={}\n",
      shell_word(request.intent.site_jobs.user), one_word(likely_users(facts)),
      facts.slurm && clusters.front()->plugins.slurmdbd ? "1" : "",
      shell_word(after.config->value("SlurmUser")), one_word(users), one_word(new_hosts), one_word(sockets),
      shell_word(fmt::format("{}", fmt::join(named_paths(facts, clusters), "\n"))));
}

}  // namespace

Op rehearsal_op(const RehearsalRequest& request, const Staging& staging) {
  const FleetFacts& facts = request.facts;
  const Versions& versions = facts.versions;
  std::vector<const Cluster*> clusters{&versions.after};
  if (versions.before) clusters.insert(clusters.begin(), &*versions.before);
  std::string text = fmt::format("mark={} seconds={} sides='{}' config_dir={} stale={} without_jobs={}\n",
                                 shell_word(request.mark), request.limit.count(),
                                 versions.before ? "old new" : "new", shell_word(facts.site.config_dir),
                                 shell_word(staging.stale), staging.without_jobs ? "1" : "");
  text += daemon_settings(facts) + lookup_settings(request, clusters) + questions_function(request, staging);
  text +=
      side_function("new", facts, versions.after, versions.uses, calls_for_new_files(request.work), staging);
  text += versions.before ? side_function("old", facts, *versions.before, versions.old_uses,
                                          calls_for_old_files(facts), staging)
                          : "state_old=$state_new\n";
  return {
      .verb = Verb::interpret,
      .words = {remote::without_comments(embedded::roots_sh) + remote::without_comments(embedded::side_sh) +
                remote::without_comments(embedded::stage_sh)},
      .bytes = std::make_shared<const std::string>(std::move(text)),
      .may_fail = true};
}

}  // namespace confc::rollout
