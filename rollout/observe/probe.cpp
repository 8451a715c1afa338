#include "rollout/observe/probe.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "compiler/source/file_system.h"
#include "compiler/source/glob.h"
#include "compiler/source/text.h"
#include "rollout/observe/access.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

struct Question {
  Op op;
  std::function<void(HostFacts&, const Answer&)> note;
};

Question about_files(const std::set<std::string>& names, const std::string& folder,
                     Holding HostFacts::* holding) {
  Op op{.verb = Verb::inspect, .may_fail = holding == &HostFacts::cache};
  for (const std::string& name : names) op.words.push_back(join_path(folder, name));
  return {std::move(op), [&names, holding](HostFacts& host, const Answer& answer) {
            const auto sums = remote::parse_checksums(answer.text, names.size());
            std::size_t i = 0;
            for (const std::string& name : names)
              (host.*holding)[name].sum = sums ? (*sums)[i++] : remote::not_a_file;
          }};
}

// A rollout of Slurm's main files alone keeps every mode, so it spares the nodes this process.
bool needs_modes(const HostFacts& host, const Intent& intent, const Versions& versions) {
  return host.controller() || std::ranges::any_of(intent.files, [&](const ManagedFile& file) {
           return file.mode || !versions.is_main(file.name);
         });
}

Question about_modes(const HostFacts& host, const Versions& versions) {
  return {access_op(host, versions.names), [folder = host.config_dir](HostFacts& each, const Answer& answer) {
            if (note_access(each, folder, answer.text)) return;
            each.presence = Presence::refused;
            each.problem = "cannot read the modes of its files: " + gist(answer);
          }};
}

Question about_matches(const HostFacts& host, const Versions& versions) {
  Op op{Verb::matches, versions.patterns()};
  op.words.insert(op.words.begin(), host.config_dir);
  return {
      std::move(op), [patterns = versions.patterns()](HostFacts& each, const Answer& answer) {
        each.matches.clear();
        if (!("\n" + answer.text).ends_with("\n/\n")) {
          each.presence = Presence::refused;
          each.problem = "cannot list the files that the patterns match: " + gist(answer);
        }
        for (const std::string_view line : split(answer.text, "\n")) {
          const std::string name(line);
          if (std::ranges::any_of(patterns, [&](const std::string& one) { return glob_matches(one, name); }))
            each.matches.insert(name);
        }
      }};
}

void note_folder(HostFacts& host, const Answer& answer) {
  const auto folder = located_folder(answer);
  if (folder) {
    host.config_dir = folder->value_or(host.config_dir);
  } else {
    host.presence = Presence::refused;
    host.problem = folder.error().cause;
  }
}

void note_space(HostFacts& host, const Answer& answer) {
  host.free_kb = fail(useless("df", answer));
  const std::size_t header = answer.text.find("Filesystem ");
  if (header == std::string::npos) return;
  const auto words = split(std::string_view(answer.text).substr(header), " \n");
  // Of df's columns, the first and the last may hold spaces. Free space stands before the percentage.
  for (std::size_t i = 1; i < words.size(); ++i) {
    const auto free_kb = parse_decimal(words[i - 1]);
    if (!free_kb || (!words[i].ends_with('%') && words[i] != "-")) continue;
    // A file system without a size, such as ramfs, has a dash there.
    host.free_kb = words[i] == "-" ? unlimited : *free_kb;
    return;
  }
}

// df leaves out the paths that do not exist, so its first row is of the disk on which the file will lie.
Question about_space(const std::string& folder) {
  std::vector<std::string> words{"df", "-Pk", "--", join_path(folder, "slurm.conf")};
  for (std::size_t end = folder.size(); end != 0 && end != std::string::npos;
       end = folder.rfind('/', end - 1))
    words.push_back(folder.substr(0, end));
  words.emplace_back("/");
  return {attempt(std::move(words)), note_space};
}

const std::string& chosen_unit(const spec::Fleet& fleet, Daemon daemon) {
  return daemon == slurmctld ? fleet.slurmctld_service
         : daemon == slurmd  ? fleet.slurmd_service
                             : fleet.sackd_service;
}

std::vector<Question> questions_for(const HostFacts& host, const Intent& intent, const FleetFacts& facts) {
  const Versions& versions = facts.versions;
  std::vector<Question> questions;
  if (intent.options.fleet.config_dir.empty()) {
    questions.push_back({{Verb::locate, {"any", facts.site.config_dir}, nullptr, true}, note_folder});
  }
  questions.push_back(about_files(versions.names, host.config_dir, &HostFacts::files));
  questions.push_back({{.verb = Verb::holder, .may_fail = true}, [](HostFacts& each, const Answer& answer) {
                         if (answer.status == 0) each.holder = printable(answer.text);
                       }});
  if (host.name == facts.site.head) {
    questions.push_back({{Verb::holder, {"aside"}, nullptr, true}, [](HostFacts& each, const Answer& answer) {
                           if (answer.status == 0) each.drainer = printable(answer.text);
                         }});
  }
  questions.push_back(about_space(host.config_dir));
  if (needs_modes(host, intent, versions)) questions.push_back(about_modes(host, versions));
  if (!versions.patterns().empty()) questions.push_back(about_matches(host, versions));
  if (!host.controller() && versions.before && serves_configs(*versions.before)) {
    questions.push_back(about_files(versions.names, cache_dir(host, *versions.before), &HostFacts::cache));
  }
  if (!intent.options.ask_slurm) return questions;
  for (const Daemon daemon : all_daemons) {
    if ((daemon == slurmctld && !host.controller()) || (daemon == sackd && !host.nodes.empty())) continue;
    questions.push_back(
        {{Verb::daemon,
          {std::string(daemon_names[daemon]), chosen_unit(intent.options.fleet, daemon)},
          nullptr,
          true},
         [daemon](HostFacts& each, const Answer& answer) { note_service(each.services[daemon], answer); }});
  }
  return questions;
}

// Until a host says otherwise, it runs what the old files give it to run.
void assume_services(HostFacts& host, const Intent& intent, const Versions& versions) {
  for (const Daemon daemon : all_daemons) {
    const std::string& unit = chosen_unit(intent.options.fleet, daemon);
    host.services[daemon].unit = unit.empty() ? daemon_names[daemon] : unit;
  }
  if (intent.options.ask_slurm) return;
  const Cluster& cluster = versions.before ? *versions.before : versions.after;
  host.services[slurmctld].running = versions.before ? host.old_controller : host.new_controller;
  host.services[slurmd].running = std::ranges::any_of(
      host.nodes, [&](const std::string& node) { return cluster.find_node(node).has_value(); });
}

// Returns the hosts that turn out to keep their files in another folder.
std::vector<HostFacts*> question(Hosts& hosts, const std::vector<HostFacts*>& asked, const Intent& intent,
                                 const FleetFacts& facts) {
  std::vector<Order> orders;
  for (const HostFacts* host : asked) {
    hosts.connect({host->name, host->address});
    Order& order = orders.emplace_back(Order{host->name});
    for (Question& each : questions_for(*host, intent, facts)) order.ops.push_back(std::move(each.op));
  }
  const std::vector<Reply> replies = put_questions(hosts, orders);
  std::vector<HostFacts*> elsewhere;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    HostFacts& host = *asked[i];
    const Reply& reply = replies[i];
    host.let_us_in = host.let_us_in || reply.connected();
    if (!reply.ok()) {
      const bool refused = reply.state == Reply::State::refused || reply.state == Reply::State::failed;
      host.presence = refused ? Presence::refused : Presence::unreachable;
      host.problem = reply.problem;
      continue;
    }
    const std::vector<Question> questions = questions_for(host, intent, facts);
    for (std::size_t k = 0; k < questions.size(); ++k) questions[k].note(host, reply.answers[k]);
    if (host.config_dir != facts.site.config_dir) elsewhere.push_back(&host);
  }
  return elsewhere;
}

}  // namespace

void probe_hosts(Hosts& hosts, const Intent& intent, FleetFacts& facts) {
  std::vector<HostFacts*> asked;
  for (HostFacts& host : facts.hosts) {
    host.config_dir = facts.site.config_dir;
    assume_services(host, intent, facts.versions);
    if (host.reached()) asked.push_back(&host);
  }
  const std::vector<HostFacts*> elsewhere = question(hosts, asked, intent, facts);
  question(hosts, elsewhere, intent, facts);
}

}  // namespace confc::rollout
