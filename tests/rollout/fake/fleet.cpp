#include "tests/rollout/fake/fleet.h"

#include <algorithm>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "compiler/source/glob.h"
#include "compiler/source/text.h"
#include "remote/hosts/digest.h"

namespace confc::test {

using remote::Answer;
using remote::Op;
using remote::Reply;
using remote::Verb;

FakeFleet::FakeFleet(const std::string& conf, const std::vector<std::string>& logins) {
  const Cluster& cluster = parsed(conf);
  const auto add = [&](const std::string& name) {
    hosts[name].disk = name;
    files(name)[conf_path] = conf;
  };
  for (const std::string& name : logins) add(name);
  for (const Controller& controller : cluster.controllers) {
    add(controller.name);
    start(controller.name, "slurmctld");
  }
  for (const Node& node : cluster.nodes) {
    if (node.state == NodeState::cloud) continue;
    add(node.name);
    start(node.name, "slurmd");
  }
  events.clear();
}

std::string FakeFleet::in_charge() const {
  std::vector<std::string> order;
  if (!slurm.conf.empty()) {
    for (const Controller& controller : parsed(slurm.conf).controllers) order.push_back(controller.name);
  }
  for (const auto& [name, host] : hosts) order.push_back(name);
  for (const std::string& name : order) {
    const auto host = hosts.find(name);
    if (host != hosts.end() && host->second.units.contains("slurmctld") &&
        host->second.units.at("slurmctld").running)
      return name;
  }
  return {};
}

void FakeFleet::register_nodes() {
  if (in_charge().empty()) return;
  for (auto& [name, host] : hosts) {
    if (host.units["slurmd"].running) slurm.register_node(name, host.memory, host.units["slurmd"].started);
  }
}

void FakeFleet::start(const std::string& name, const std::string& unit) {
  Host& host = hosts.at(name);
  Unit& daemon = host.units[unit];
  if (daemon.running) return;
  events.push_back(fmt::format("start {} {}", unit, name));
  if (host.configless) host.cache = slurm.conf;
  daemon.conf = host.configless ? host.cache : files(name)[conf_path];
  daemon.started = ++starts_;
  ++daemon.starts;
  daemon.failed = daemon.conf.find(fmt::format("# kills {}\n", unit)) != std::string::npos ||
                  daemon.conf.find(fmt::format("# kills {} on {}\n", unit, name)) != std::string::npos;
  daemon.running = !daemon.failed;
  if (unit == "slurmctld" && in_charge() == name) slurm.load(daemon.conf);
  if (unit == "slurmd" && daemon.options == "-c") slurm.lose_node(name);
  register_nodes();
}

void FakeFleet::stop(const std::string& name, const std::string& unit) {
  const bool led = unit == "slurmctld" && in_charge() == name;
  if (std::exchange(hosts.at(name).units[unit].running, false))
    events.push_back(fmt::format("stop {} {}", unit, name));
  if (!led || in_charge().empty()) return;
  events.push_back("takeover " + in_charge());
  slurm.load(files(in_charge())[conf_path]);
  register_nodes();
}

void FakeFleet::reconfigure() {
  events.emplace_back("reconfigure");
  const std::string head = in_charge();
  Unit& controller = hosts[head].units["slurmctld"];
  controller.conf = files(head)[conf_path];
  if (controller.conf.find("# kills slurmctld\n") != std::string::npos) {
    controller.running = false;
    controller.failed = true;
    return;
  }
  slurm.load(controller.conf);
  for (auto& [name, host] : hosts) {
    if (!host.units["slurmd"].running) continue;
    if (host.configless) host.cache = slurm.conf;
    host.units["slurmd"].conf = host.configless ? host.cache : files(name)[conf_path];
  }
  register_nodes();
}

void FakeFleet::make_configless(const std::string& host) {
  hosts.at(host).configless = true;
  hosts.at(host).cache = slurm.conf;
  files(host).clear();
}

void FakeFleet::add_dynamic(const std::string& host) {
  hosts[host].disk = host;
  files(host)[conf_path] = slurm.conf;
  slurm.nodes[host].dynamic = true;
  start(host, "slurmd");
  events.clear();
}

FakeJob& FakeFleet::submit(const std::string& partition, const std::string& nodes) {
  const std::string id = std::to_string(slurm.jobs.size() + 1);
  return slurm.jobs.emplace_back(FakeJob{.id = id,
                                         .name = "job" + id,
                                         .state = nodes.empty() ? "PENDING" : "RUNNING",
                                         .partitions = {partition},
                                         .nodes = nodes,
                                         .start_time = nodes.empty() ? 0U : 1U});
}

Answer FakeFleet::launch(const std::vector<std::string>& words) {
  const auto option = [&](const std::string& name) -> std::optional<std::string> {
    const auto word =
        std::ranges::find_if(words, [&](const std::string& each) { return each.starts_with(name); });
    return word == words.end() ? std::nullopt : std::optional(word->substr(name.size()));
  };
  const std::string node = option("--nodelist=").value();
  const auto breaks = [&](const std::string& what) {
    std::string text = hosts.at(node).units["slurmd"].conf;
    for (const auto& [path, bytes] : files(node)) text += path.ends_with(".sh") ? bytes : "";
    return icontains(text, fmt::format("# breaks {}\n", what)) ||
           icontains(text, fmt::format("# breaks {} on {}\n", what, node));
  };
  const std::string way = option("--no-allocate") ? "unassigned" : option("--jobid=") ? "guest" : "job";
  const bool reserved = option("--reservation=").has_value();
  if (way == "job" && (!controller_runs() || slurm.is_busy(node) || (!reserved && !slurm.is_open(node))))
    return {1, "srun: error: Unable to allocate resources: Requested nodes are busy\n"};
  events.push_back(fmt::format("launch {} {}", way, node));
  if (!hosts.at(node).units["slurmd"].running) return {1, "srun: error: Connection refused\n"};
  if (way == "job" && breaks("the epilog")) slurm.nodes[node].drain_reason = "Epilog error";
  if (way == "guest" || !breaks("tasks")) return {0, "confc: launched\n"};
  slurm.nodes[node].drain_reason = "Prolog error";
  return {1, "srun: error: Job prolog failed\n"};
}

Answer FakeFleet::run(const std::string& name, const std::vector<std::string>& words) {
  Host& host = hosts.at(name);
  const std::string& program = words[0];
  programs.push_back(program);
  if (database && std::ranges::count(words, "sacctmgr") != 0) return database->command(words);
  if (database && program == "sh" && words[2].starts_with("{ sacct")) return {0, past_jobs + "end\n"};
  if (database && std::ranges::count(words, "assoc_mgr") != 0)
    return {0, "Current Association Manager state\n" + usage};
  if (database && words.back().ends_with("tres-alloc:|")) return {0, "1|cpu=2,mem=200M,node=1|\n"};
  if (program == "df") return {0, fmt::format("Filesystem Available Capacity\nsda1 {} 5% /\n", host.free_kb)};
  if (program == "stat" && words[3] == "%.9Z") return {0, fmt::format("{}.5\n", host.files_changed_at)};
  if (program == "timeout" && std::ranges::count(words, "srun") != 0) return launch(words);
  if (program == "scancel") return {};
  if (program == "sdiag")
    return {0, fmt::format("\tREQUEST_JOB_REQUEUE ( 5023) count:{} ave_time:9\n", slurm.requeues_asked)};
  if (program == "id") return {0, "root\n"};
  if (program == "stat") return {0, "644\n"};
  if (program == "grep") return {1, "0\n"};
  if (program == "sh" && words[2].starts_with("journalctl")) return {0, "slurmd: fatal: the file kills it\n"};
  if (program == "systemctl") {
    const Unit& unit = host.units[words.back()];
    return {0, unit.running ? "ActiveState=active\nSubState=running\n" : unit.dead_as};
  }
  if (words.back() == "-V") return {0, "slurm " + version + "\n"};
  if (words.back() == "-C") return {0, fmt::format("NodeName={} CPUs=2 RealMemory={}\n", name, host.memory)};
  if (program != "scontrol" && program != "squeue") return {127, program + ": not found\n"};
  const std::string head = in_charge();
  if (words.back() == "ping")
    return {0, fmt::format("Slurmctld(primary) at {} is {}\n", head.empty() ? name : head,
                           head.empty() ? "DOWN" : "UP")};
  if (head.empty()) return {1, "Unable to contact slurm controller (connect failure)\n"};
  if (words.back() == "reconfigure") reconfigure();
  slurm.settings["SLURM_VERSION"] = version;
  return slurm.command(words, files(name)[conf_path]);
}

Answer FakeFleet::read(const std::string& name, const Op& op) {
  Host& host = hosts.at(name);
  const auto content = [&](const std::string& path) -> const std::string* {
    if (path.ends_with("/conf-cache/slurm.conf")) return host.configless ? &host.cache : nullptr;
    const auto& folder = path.starts_with("/var/lib/confc/") ? host.journal : files(name);
    const auto found = folder.find(&folder == &host.journal ? path.substr(path.rfind('/') + 1) : path);
    return found == folder.end() ? nullptr : &found->second;
  };
  std::string head;
  std::string rest;
  if (op.verb == Verb::fetch)
    return content(op.words[0]) != nullptr ? Answer{0, *content(op.words[0])} : Answer{3};
  if (op.verb == Verb::inspect) {
    for (const std::string& path : op.words) {
      head += content(path) != nullptr ? 'f' : 'm';
      if (content(path) != nullptr) rest += remote::sha256(*content(path)) + "  " + path + "\n";
    }
    return {0, head + "\n" + rest};
  }
  std::string last;
  for (const auto& [file, text] : host.journal) {
    if (!file.ends_with(".run")) continue;
    head += file + " ";
    rest += text;
    last = file;
  }
  if (op.verb == Verb::expect_last) return {last == op.words[0] ? 0 : 1, "another rollout has run"};
  return {0, op.verb == Verb::records ? rest : head + "\n" + (last.empty() ? "" : host.journal[last])};
}

FileCopy& FakeFleet::copy(const std::string& host, const std::string& path) {
  return copies[hosts.at(host).disk].try_emplace(path, FileCopy{.owner = "root:root"}).first->second;
}

Answer FakeFleet::list_files(const std::string& name, const Op& op) {
  std::string text;
  for (const auto& [path, bytes] : files(name)) {
    if (op.verb == Verb::access) {
      if (std::ranges::count(op.words, path) != 0)
        text += fmt::format("{:o} {} {}\n755 root:root {}\n", copy(name, path).mode, copy(name, path).owner,
                            path, folder_of(path));
      continue;
    }
    for (const std::string& pattern : std::span(op.words).subspan(1)) {
      if (glob_matches(join_path(op.words[0], pattern), path))
        text += path.substr(pattern.starts_with('/') ? 0 : op.words[0].size() + 1) + "\n";
    }
  }
  return {0, op.verb == Verb::matches ? text + "/\n" : text};
}

void FakeFleet::move_file(const std::string& name, const std::string& from, const std::string& to) {
  copy(name, to) = copy(name, from);
  files(name)[to] = files(name).extract(from).mapped();
}

namespace {

std::string staging_path(const std::string& path, const std::string& nonce) {
  return fmt::format("{}/.{}.staged{}", folder_of(path), file_name_of(path), nonce);
}

}  // namespace

void FakeFleet::restore(const std::string& name) {
  if (!hosts.at(name).session) return;
  const Session& session = *hosts.at(name).session;
  auto& disk = files(name);
  for (const auto& [path, action, backup] : session.notes) {
    const bool switched = disk.erase(staging_path(path, session.nonce)) == 0;
    if (action == "shelve") continue;
    if (switched && action == "create") disk.erase(path);
    if (switched && disk.contains(backup)) move_file(name, backup, path);
    disk.erase(backup);
  }
}

Answer FakeFleet::change_files(const std::string& name, const Op& op) {
  Session& session = hosts.at(name).session.value();
  auto& disk = files(name);
  if (op.verb == Verb::switch_files) {
    events.push_back("switch " + name);
    for (const auto& [path, action, backup] : session.notes) {
      if (action == "shelve") move_file(name, path, backup);
      move_file(name, staging_path(path, session.nonce), path);
      if (action == "remove" || action == "shelve") disk.erase(path);
    }
    return {};
  }
  const std::string& path = op.words[0];
  const std::string staged = staging_path(path, session.nonce);
  if (!disk.emplace(staged, op.bytes ? *op.bytes : "").second) return {0, "shared\n"};
  const std::string shelved = folder_of(path) + "/.backups/" + file_name_of(path);
  if (op.verb == Verb::shelve) {
    session.notes.push_back({path, "shelve", shelved});
    return {};
  }
  const std::string backup = (op.words.back() == "beside" ? path : shelved) + ".bak" + session.stamp;
  const bool exists = disk.contains(path);
  session.notes.push_back({path, op.verb == Verb::retire ? "remove" : exists ? "replace" : "create", backup});
  if (exists) {
    disk[backup] = disk[path];
    copy(name, backup) = copy(name, staged) = copy(name, path);
  }
  if (op.verb == Verb::retire) return {};
  if ((exists ? remote::sha256(disk[path]) : "") != op.words[1]) {
    return {1, path + " has changed since the plan was made\n"};
  }
  if (!op.words[3].empty())
    copy(name, staged).mode = static_cast<unsigned>(std::stoul(op.words[3], nullptr, 8));
  if (!op.words[4].empty())
    copy(name, staged).owner = op.words[4] + (op.words[4].ends_with(':') ? "slurm" : "");
  return {};
}

Answer FakeFleet::perform(const std::string& name, const Op& op) {
  Host& host = hosts.at(name);
  switch (op.verb) {
    case Verb::locate:
      return {files(name).contains(conf_path) ? 0 : 1, "/etc/slurm"};
    case Verb::run:
      return run(name, op.words);
    case Verb::daemon: {
      const Unit& unit = host.units[op.words[0]];
      return {0, fmt::format("Id={0}.service\nLoadState={3}\nActiveState={1}\nKillMode=process\nExecStart={{ "
                             "path=/sbin/{0} ; argv[]=/sbin/{0} {4} ; }}\nCommand={0}{2}\n",
                             op.words[0],
                             unit.running  ? "active"
                             : unit.failed ? "failed"
                                           : "inactive",
                             host.configless && unit.running ? " --conf-server ctl" : "", unit.load_state,
                             unit.options)
                     .insert(0, host.has_nft ? "" : "CutsCalls=1\n")};
    }
    case Verb::holder:
      return {(op.words.empty() ? host.session : host.waiter) ? 0 : 1, "another run"};
    case Verb::step_aside:
    case Verb::step_in:
      host.session.value().aside = op.verb == Verb::step_aside;
      break;
    case Verb::lock:
      if (host.session) return {4, "another run"};
      host.session = Session{op.words[0], op.words[1]};
      break;
    case Verb::release:
      host.session.reset();
      break;
    case Verb::record:
      host.journal[op.words[0]] = *op.bytes;
      break;
    case Verb::access:
    case Verb::matches:
      return list_files(name, op);
    case Verb::stage:
    case Verb::shelve:
    case Verb::retire:
    case Verb::switch_files:
      return change_files(name, op);
    case Verb::restore:
      restore(name);
      break;
    case Verb::prune:
      events.push_back("prune " + name + " " + join(op.words, " ") + " " + *op.bytes);
      break;
    case Verb::usable:
      return {0, "/\n"};
    case Verb::interpret:
      return {0, "unable it is a fleet in memory\n"};
    case Verb::offspring:
      break;
    case Verb::stop:
      stop(name, op.words[0]);
      break;
    case Verb::start:
      start(name, op.words[0]);
      break;
    case Verb::arm:
      host.session.value().arm = op.words;
      break;
    case Verb::owe:
      host.session.value().debts = op.words;
      break;
    default:
      return read(name, op);
  }
  return {};
}

Reply FakeFleet::serve(const remote::Order& order, remote::Seconds limit) {
  if (!hosts.contains(order.host) || !hosts[order.host].reachable)
    return {Reply::State::unreachable, {}, "no route to host"};
  Host& host = hosts[order.host];
  Reply reply;
  for (const Op& op : order.ops) {
    if (host.cut_at) break;
    const Fault fault = saboteur ? saboteur(order.host, op) : Fault::none;
    if (fault == Fault::crash) throw Crash{};
    if (fault == Fault::hang) {
      pause(limit);
      return {Reply::State::timed_out, {}, "no answer"};
    }
    interrupted = interrupted || fault == Fault::interrupt;
    Answer answer = fault == Fault::fail || fault == Fault::cut ? Answer{} : perform(order.host, op);
    if (fault == Fault::cut || fault == Fault::cut_after) host.cut_at = clock_;
    if (fault == Fault::fail || fault == Fault::fail_after) answer = {1, "injected failure"};
    const bool is_question =
        (op.verb == Verb::run || op.verb == Verb::access || op.verb == Verb::matches) && !answer.text.empty();
    if (fault == Fault::garble && is_question) answer = {0, "Segmentation fault\n"};
    if (fault == Fault::truncate && is_question)
      answer = {0, answer.text.substr(0, answer.text.size() / 3) + "x"};
    reply.answers.push_back(answer);
    if (answer.status != 0 && !op.may_fail)
      return {Reply::State::failed, reply.answers, remote::gist(answer)};
  }
  return host.cut_at ? Reply{Reply::State::lost, {}, "it fell silent"} : reply;
}

std::vector<Reply> FakeFleet::exchange(const std::vector<remote::Order>& orders, remote::Seconds limit) {
  std::vector<std::size_t> turn(orders.size());
  std::iota(turn.begin(), turn.end(), 0);
  std::ranges::shuffle(turn, random);
  std::vector<Reply> replies(orders.size());
  for (const std::size_t i : turn) replies[i] = serve(orders[i], limit);
  pause(remote::Milliseconds{30});
  return replies;
}

void FakeFleet::pause(remote::Milliseconds time) {
  slurm.time += static_cast<std::uint64_t>((clock_ + time).count() / 1000 - clock_.count() / 1000);
  clock_ += time;
  for (auto& [name, host] : hosts) {
    if (host.session && host.cut_at && clock_ - *host.cut_at >= remote::Seconds{45}) recover(name);
  }
}

void FakeFleet::repay(const std::string& name, std::string debt) {
  std::erase(debt, '\'');
  const auto words = split(debt, " ");
  std::vector<std::string> command{"scontrol"};
  command.insert(command.end(), words.begin() + 1, words.end());
  if (words[0] == "control") run(name, command);
  if (words[0] != "undrain") return;
  for (const std::string& node : live::names_in(words[1])) {
    if (slurm.nodes.contains(node) && slurm.nodes[node].drain_reason.starts_with("confc: run "))
      run(name, {"scontrol", "update", "NodeName=" + node, "State=UNDRAIN"});
  }
}

void FakeFleet::recover(const std::string& name) {
  Host& host = hosts.at(name);
  const Session session = *host.session;
  const std::vector<std::string> units(session.arm.begin() + 2, session.arm.end());
  bool keep = session.arm[0] == "keep";
  if (keep && !units.empty()) {
    start(name, units[0]);
    keep = host.units[units[0]].running;
  }
  if (!keep) restore(name);
  for (const std::string& unit : units) {
    if (!keep) stop(name, unit);
    start(name, unit);
  }
  for (const std::string& debt : session.debts) repay(name, debt);
  host.session.reset();
}

void FakeFleet::hang_up() {
  saboteur = nullptr;
  interrupted = false;
  std::multimap<int, std::string> by_delay;
  for (auto& [name, host] : hosts) {
    host.cut_at.reset();
    if (host.session) by_delay.emplace(std::stoi(host.session->arm[1]), name);
  }
  for (const auto& [delay, name] : by_delay) recover(name);
}

}  // namespace confc::test
