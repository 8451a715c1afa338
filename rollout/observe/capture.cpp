#include "rollout/observe/capture.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/write.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "live/accounts.h"
#include "live/configuration.h"
#include "live/job_details.h"
#include "live/priority.h"
#include "live/reservation.h"
#include "rollout/observe/capture_files.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

// scontrol takes minutes to print the jobs of a large cluster.
constexpr Seconds listing_limit{900};

// Named questions that are put all at once, and of which any may fail.
class Inquiry {
 public:
  void add(std::string name, std::vector<std::string> command) {
    places_.emplace(std::move(name), order_.ops.size());
    order_.ops.push_back(attempt(std::move(command)));
  }

  Result<void> put(Hosts& hosts, const std::string& host) {
    order_.host = host;
    reply_ = std::move(put_questions(hosts, {order_}).front());
    if (!reply_.ok()) return fail(reply_.problem);
    return {};
  }

  bool has(const std::string& name) const { return places_.contains(name); }

  Result<std::string_view> operator[](const std::string& name) const {
    const Answer& answer = reply_.answers[places_.at(name)];
    if (answer.status == 0) return answer.text;
    const std::vector<std::string>& words = order_.ops[places_.at(name)].words;
    return fail(useless(words[words[0] == "env" ? 2 : 0], answer));
  }

 private:
  Order order_;
  Reply reply_;
  std::map<std::string, std::size_t> places_;
};

Result<std::string> required_answer(Hosts& hosts, const std::string& host, std::vector<std::string> command) {
  const std::string program = command[command[0] == "env" ? 2 : 0];
  Reply reply = hosts.ask(host, {attempt(std::move(command))}, listing_limit);
  if (!reply.ok()) return fail(reply.problem);
  Answer& answer = reply.answers[0];
  if (answer.status == 0) return std::move(answer.text);
  constexpr int not_found = 127;
  return fail(
      {.cause = useless(program, answer),
       .remedy = answer.status == not_found ? "Name the folder of Slurm's programs with --slurm-path." : ""});
}

void note_gap(Snapshot& snapshot, std::string_view what, const Result<void>& read) {
  if (!read)
    snapshot.gaps.push_back(
        fmt::format("{} could not be read: {}", what, without_secrets(read.error().cause)));
}

// "+0530"
std::int64_t offset_seconds(std::string_view text) {
  const auto digits =
      static_cast<std::int64_t>(parse_decimal(trim(text.substr(text.empty() ? 0 : 1))).value_or(0));
  return (digits / 100 * 3600 + digits % 100 * 60) * (text.starts_with('-') ? -1 : 1);
}

// PrivateData hides nothing from root, SlurmUser, and the database's operators and administrators. slurmdbd
// has a PrivateData of its own, which covers what sacctmgr shows.
void note_private_data(const Inquiry& inquiry, Snapshot& snapshot) {
  const std::string user(trim(inquiry["user"].value_or("")));
  if (user == "root" || snapshot.settings.value("SlurmUser").starts_with(user + "(")) return;
  if (live::is_operator(inquiry.has("usage") ? inquiry["usage"].value_or("") : "", user)) return;
  for (const std::string_view word : {"jobs", "nodes", "partitions", "reservations", "usage"}) {
    if (snapshot.settings.has("PrivateData", word)) snapshot.hidden.emplace_back(word);
  }
  const std::string_view database = inquiry.has("database") ? inquiry["database"].value_or("") : "";
  for (const std::string_view word : {"accounts", "users"}) {
    const bool hides = std::ranges::any_of(split(database, "\n"), [&](std::string_view line) {
      return line.starts_with("PrivateData") && icontains(line, word);
    });
    if (hides || snapshot.settings.has("PrivateData", word)) snapshot.hidden.emplace_back(word);
  }
  snapshot.hides_jobs = snapshot.hides("jobs");
  snapshot.hides_reservations = snapshot.hides("reservations");
}

void hide_secrets_in(accounting::AttributeValues& values) {
  using enum accounting::Attribute;
  for (const accounting::Attribute text : {description, organization, comment, reservation_comment}) {
    if (values.has(text)) values.set(text, without_secrets(values.text(text)));
  }
}

// Each is pinned to the nodes that Slurm has given it.
Result<void> keep_reservations(std::string_view text, Snapshot& snapshot) {
  auto shown = live::read_shown_reservations(text);
  if (!shown) return fail(shown.error());
  accounting::Reservations all;
  for (live::ShownReservation& each : *shown) {
    accounting::AttributeValues& values = all.all.emplace_back(std::move(each.settings)).values;
    hide_secrets_in(values);
    if (each.nodes.empty()) continue;
    values.erase(accounting::Attribute::node_count);
    if (auto read = values.read(accounting::Attribute::nodes, each.nodes); !read) return read;
  }
  if (!all.all.empty())
    snapshot.files[std::string(accounting::reservations_file_name)] = write_reservations(all);
  return {};
}

// slurmdbd shows WCKeys, which come last, only to operators.
Result<void> keep_accounts(const Inquiry& inquiry, Snapshot& snapshot) {
  constexpr std::string_view no_wckeys = "User|WCKey\n";
  std::vector<std::string_view> answers;
  while (inquiry.has(std::to_string(answers.size()))) {
    const auto answer = inquiry[std::to_string(answers.size())];
    if (!answer) return fail(answer.error());
    answers.push_back(*answer);
  }
  answers.push_back(inquiry.has("wckeys") ? inquiry["wckeys"].value_or(no_wckeys) : no_wckeys);
  auto read =
      live::read_accounts(snapshot.settings.value("ClusterName"), live::release_of(snapshot), answers);
  if (!read) return fail(read.error());
  accounting::Accounting& accounts = read->accounting;
  for (auto& qos : accounts.qos) hide_secrets_in(qos.values);
  for (auto& account : accounts.accounts) hide_secrets_in(account.values);
  for (auto& association : accounts.associations) hide_secrets_in(association.values);
  snapshot.files[std::string(accounting::accounts_file_name)] = write_accounts(accounts);
  return {};
}

Inquiry queue_inquiry(const Snapshot& snapshot) {
  Inquiry inquiry;
  inquiry.add("user", {"id", "-un"});
  inquiry.add("zone", {"date", "+%z"});
  inquiry.add("reservations",
              {"env", "SLURM_TIME_FORMAT=standard", "scontrol", "--oneliner", "show", "reservations"});
  inquiry.add("licenses", {"scontrol", "--oneliner", "show", "licenses"});
  const bool is_multifactor = snapshot.settings.value("PriorityType").ends_with("multifactor");
  if (is_multifactor) inquiry.add("priorities", live::sprio_command());
  if (!snapshot.settings.value("AccountingStorageType").ends_with("slurmdbd")) return inquiry;
  inquiry.add("usage", {"scontrol", "--oneliner", "show", "assoc_mgr"});
  if (is_multifactor) inquiry.add("shares", live::sshare_command());
  inquiry.add("database", {"sacctmgr", "show", "configuration"});
  auto commands = live::accounts_commands(snapshot.settings.value("ClusterName"), live::release_of(snapshot));
  for (std::size_t at = 0; at + 1 < commands.size(); ++at) inquiry.add(std::to_string(at), commands[at]);
  if (snapshot.settings.has("AccountingStorageEnforce", "wckeys")) inquiry.add("wckeys", commands.back());
  return inquiry;
}

// What PrivateData hides may fail.
Result<void> read_layout(Hosts& hosts, const std::string& host, Snapshot& snapshot) {
  const auto nodes =
      required_answer(hosts, host, {"scontrol", "--all", "--details", "--oneliner", "show", "nodes"})
          .and_then(live::read_nodes);
  if (!nodes && !snapshot.settings.has("PrivateData", "nodes")) return fail(nodes.error());
  for (LiveNode& node : nodes.value_or(std::vector<LiveNode>())) {
    node.reason = without_secrets(node.reason);
    snapshot.nodes.emplace(std::string(node.name), std::move(node));
  }
  auto partitions = required_answer(hosts, host, {"scontrol", "--all", "--oneliner", "show", "partitions"})
                        .and_then(live::read_partitions);
  if (!partitions && !snapshot.settings.has("PrivateData", "partitions")) return fail(partitions.error());
  if (partitions) snapshot.partitions = std::move(*partitions);
  return {};
}

Result<void> read_queue(Hosts& hosts, const std::string& host, Snapshot& snapshot) {
  const std::string mark = "|" + remote::random_word() + "|";
  std::vector<std::string> command{"squeue", "--local", "--all", live::job_format(mark)};
  // Earlier releases leave out some of the jobs that wait or run when they are asked for all states.
  if (snapshot.settings.version >= "22.05") command.emplace_back("--states=all");
  return required_answer(hosts, host, std::move(command))
      .and_then([&](const std::string& text) { return live::read_jobs(text, mark); })
      .map([&](std::vector<LiveJob> jobs) { snapshot.jobs = std::move(jobs); });
}

}  // namespace

Result<void> add_queue_facts(Hosts& hosts, const std::string& host, Snapshot& snapshot) {
  auto details = required_answer(hosts, host, live::details_command()).and_then([&](const std::string& text) {
    return live::add_details(snapshot.jobs, text);
  });
  if (!details) return details;
  Inquiry inquiry = queue_inquiry(snapshot);
  if (auto put = inquiry.put(hosts, host); !put) return put;
  note_private_data(inquiry, snapshot);
  snapshot.utc_offset = offset_seconds(inquiry["zone"].value_or(""));
  const auto take = [&](const std::string& name, const auto& read) {
    if (inquiry.has(name)) note_gap(snapshot, "the " + name, inquiry[name].and_then(read));
  };
  take("reservations", [&](std::string_view text) { return keep_reservations(text, snapshot); });
  take("priorities", [&](std::string_view text) { return live::add_priorities(snapshot.jobs, text); });
  take("usage", [&](std::string_view text) {
    return live::read_usage(text).map(
        [&](std::vector<live::LiveUsage> all) { snapshot.usage = std::move(all); });
  });
  take("shares", [&](std::string_view text) { return live::add_fair_shares(snapshot.usage, text); });
  live::add_licenses(snapshot.settings, inquiry["licenses"].value_or(""));
  if (inquiry.has("database")) note_gap(snapshot, "the accounts", keep_accounts(inquiry, snapshot));
  return {};
}

Result<Snapshot> take_snapshot(Hosts& hosts, const std::string& host, const std::string& config_dir) {
  if (!config_dir.empty()) {
    const Reply found =
        hosts.ask(host, {{.verb = Verb::locate, .words = {"given", config_dir}}}, listing_limit);
    if (!found.ok())
      return fail(found.connected() ? fmt::format("{} holds no slurm.conf", config_dir) : found.problem);
  }
  auto settings = required_answer(hosts, host, {"scontrol", "show", "config"}).and_then(live::read_settings);
  if (!settings) return fail(settings.error());
  Snapshot snapshot{.settings = std::move(*settings), .config_dir = config_dir};
  const auto read = read_layout(hosts, host, snapshot)
                        .and_then([&] { return read_queue(hosts, host, snapshot); })
                        .and_then([&] { return add_queue_facts(hosts, host, snapshot); })
                        .and_then([&] { return add_files(hosts, host, snapshot); });
  if (!read) return fail(read.error());
  live::keep_scheduling_settings(snapshot.settings);
  for (LiveJob& job : snapshot.jobs) {
    job.name = without_secrets(job.name);
    if (job.reason.find(' ') != std::string::npos) job.reason = without_secrets(job.reason);
  }
  return snapshot;
}

}  // namespace confc::rollout
