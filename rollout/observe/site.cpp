#include "rollout/observe/site.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/observe/query.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

std::vector<Op> contact_ops(const RunOptions& options) {
  std::vector<std::string> folders{"given", options.fleet.config_dir};
  if (folders.back().empty()) {
    folders = {"any",           "/etc/slurm", "/etc/slurm-llnl", "/usr/local/etc", "/usr/local/etc/slurm",
               "/opt/slurm/etc"};
  }
  std::vector<Op> ops{{.verb = Verb::locate, .words = folders, .may_fail = true}, {.verb = Verb::runs}};
  if (options.ask_slurm) {
    // Unlike scontrol, it tells its release even when slurm.conf is broken.
    ops.push_back(attempt({"slurmctld", "-V"}));
    ops.push_back(ping_op());
  }
  return ops;
}

Result<void> note_journal(Site& site, const std::string& host, std::string_view text) {
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const auto names = split(text.substr(0, line_end), " ");
  std::vector<std::string> ids;
  for (const std::string_view name : names) ids.emplace_back(name.substr(0, name.rfind('.')));
  site.last_ids[host] = ids.empty() ? "" : ids.back();
  if (ids.empty() || (site.last_run && site.last_run->id >= ids.back())) return {};
  auto run = decode_run(text.substr(line_end));
  if (!run) {
    Error error = run.error();
    error.file = printable(fmt::format("{}:{}/{}", host, site.journal_dir, names.back()));
    if (error.remedy.empty()) error.remedy = "Move it out of that folder.";
    return fail(error);
  }
  std::erase_if(ids, [](const std::string& id) { return !is_run_id(id); });
  site.journal_host = host;
  site.run_ids = std::move(ids);
  site.last_run = std::move(*run);
  return {};
}

void note_slurm(Site& site, const Answer& version, const Answer& ping) {
  site.asked_slurm = true;
  const auto words = split(version.text, " \n");
  if (version.status == 0 && !words.empty()) site.release = parse_release(words.back().substr(0, 5));
  const auto up = live::read_ping(ping.text);
  if (!up.empty()) {
    site.active = up.front();
  } else {
    site.silence = icontains(ping.text, " is DOWN") ? "slurmctld is not running" : gist(ping);
  }
}

}  // namespace

std::string Site::path(const std::string& name) const { return join_path(config_dir, name); }

std::vector<Endpoint> controllers_of(const Cluster& cluster) {
  std::vector<Endpoint> endpoints;
  for (const Controller& controller : cluster.controllers) {
    endpoints.push_back({controller.name, controller.address == controller.name ? "" : controller.address});
  }
  return endpoints;
}

Result<Site> contact(Hosts& hosts, const std::vector<Endpoint>& controllers, const RunOptions& options) {
  std::vector<Order> orders;
  for (const Endpoint& controller : controllers) {
    if (std::ranges::find(orders, controller.host, &Order::host) != orders.end()) continue;
    hosts.connect(controller);
    orders.push_back({controller.host, contact_ops(options)});
  }
  if (orders.empty())
    return fail({.cause = "the configuration names no controller", .remedy = "Set SlurmctldHost."});
  const std::vector<Reply> replies = hosts.exchange(orders, reading_limit);

  Site site{.config_dir = options.fleet.config_dir.empty() ? "/etc/slurm" : options.fleet.config_dir,
            .journal_dir = options.fleet.journal_dir};
  if (site.journal_dir.empty()) site.journal_dir = default_journal_dir;
  bool located = false;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const std::vector<Answer>& answers = replies[i].answers;
    if (replies[i].state == Reply::State::failed) {
      return fail(
          {.cause = fmt::format("cannot read the journal on {}: {}", orders[i].host, replies[i].problem),
           .remedy = "Log in as root, or pass --sudo."});
    }
    if (!replies[i].ok()) continue;
    if (auto noted = note_journal(site, orders[i].host, answers[1].text); !noted) return fail(noted.error());
    // A controller that is only now being added has no files to go by.
    if (located || (!site.head.empty() && answers[0].status != 0)) continue;
    site.head = orders[i].host;
    const auto folder = located_folder(answers[0]);
    if (!folder) return fail(fmt::format("{}: {}", printable(site.head), folder.error().cause));
    located = folder->has_value();
    if (located) site.config_dir = **folder;
    if (answers.size() > 2) note_slurm(site, answers[2], answers[3]);
  }
  if (site.head.empty()) {
    return fail(
        fmt::format("cannot reach the controller {}: {}", printable(orders[0].host), replies[0].problem));
  }
  if (site.last_ids.contains(site.active)) site.head = site.active;
  return site;
}

}  // namespace confc::rollout
