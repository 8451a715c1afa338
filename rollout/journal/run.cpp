#include "rollout/journal/run.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/journal/stored.h"
#include "rollout/journal/stored_accounts.h"

namespace confc::rollout {
namespace {

constexpr std::string_view run_format = "confc journal entry";
constexpr std::string_view run_files_format = "confc journal file set";
constexpr std::array<std::string_view, 6> run_status_names{"running",     "applied",      "unchanged",
                                                           "rolled-back", "needs-person", "waiting"};

std::vector<std::string> stored_hosts(const Stored& list) {
  const auto text = list.get<std::string>();
  if (text.empty()) return {};
  auto names = expand_hosts(text);
  if (!names) throw std::runtime_error(names.error().cause);
  return std::move(*names);
}

Run stored_run(const Stored& entry) {
  Run run;
  entry.at("id").get_to(run.id);
  const auto* status = std::ranges::find(run_status_names, entry.at("status").get<std::string>());
  if (!is_run_id(run.id) || status == run_status_names.end()) throw std::runtime_error("bad id or status");
  run.status = static_cast<Run::Status>(status - run_status_names.begin());
  entry.at("command").get_to(run.command);
  entry.at("who").get_to(run.who);
  entry.at("source").get_to(run.source);
  run.seconds = stored_number(entry.at("seconds"));
  entry.at("problem").get_to(run.problem);
  entry.at("changes").get_to(run.changes);
  entry.at("old_digest").get_to(run.old_digest);
  entry.at("new_digest").get_to(run.new_digest);
  run.release = parse_release(entry.at("release").get<std::string>()).value_or(newest_release);
  run.options = stored_options(entry.at("options"));
  run.changes_more = entry.value("changes_more", false);
  run.accounts_in_doubt = entry.value("accounts_in_doubt", std::vector<std::string>{});
  run.provenance = stored_provenance(entry);
  const Stored left_behind = entry.value("left_behind", Stored::object());
  for (const auto& item : left_behind.items()) run.left_behind.hosts[item.key()] = stored_hosts(item.value());
  run.hosts = stored_hosts(entry.at("hosts"));
  run.skipped = stored_hosts(entry.at("skipped"));
  run.unsettled = stored_hosts(entry.at("unsettled"));
  for (const auto& item : entry.at("daemons").items()) run.daemons[item.key()] = stored_hosts(item.value());
  run.up_nodes = stored_hosts(entry.at("up_nodes"));
  entry.at("partition_states").get_to(run.partition_states);
  return run;
}

}  // namespace

std::string_view to_string(Run::Status status) { return run_status_names[static_cast<std::size_t>(status)]; }

bool left_no_change(const Run& run) {
  using enum Run::Status;
  return run.status == unchanged || run.status == rolled_back || run.status == waiting;
}

std::string encode_run(const Run& run) {
  Stored daemons = Stored::object();
  for (const auto& [program, hosts] : run.daemons) daemons[program] = fold_host_set(hosts);
  Stored entry = new_stored(run_format);
  entry.update(Stored{{"id", run.id},
                      {"status", to_string(run.status)},
                      {"command", run.command},
                      {"who", run.who},
                      {"source", run.source},
                      {"seconds", run.seconds},
                      {"problem", run.problem},
                      {"changes", run.changes},
                      {"old_digest", run.old_digest},
                      {"new_digest", run.new_digest},
                      {"release", to_string(run.release)},
                      {"options", store_options(run.options)},
                      {"hosts", fold_host_set(run.hosts)},
                      {"skipped", fold_host_set(run.skipped)},
                      {"unsettled", fold_host_set(run.unsettled)},
                      {"daemons", daemons},
                      {"up_nodes", fold_host_set(run.up_nodes)},
                      {"partition_states", run.partition_states}});
  if (run.changes_more) entry["changes_more"] = true;
  if (!run.accounts_in_doubt.empty()) entry["accounts_in_doubt"] = run.accounts_in_doubt;
  store_provenance(entry, run.provenance);
  for (const auto& [why, hosts] : run.left_behind.hosts) entry["left_behind"][why] = fold_host_set(hosts);
  return dump_stored(entry);
}

Result<Run> decode_run(std::string_view text) {
  Run run;
  const auto read = read_stored(text, run_format, [&](const Stored& entry) { run = stored_run(entry); });
  if (!read) return fail(read.error());
  return run;
}

std::string encode_run_files(const RunFiles& files) {
  Stored entry = new_stored(run_files_format);
  entry["before"] = store_files(files.before);
  entry["after"] = store_files(files.after);
  entry["removed"] = files.removed;
  if (files.accounts) entry["accounts"] = store_accounts_edit(*files.accounts);
  if (const auto& edit = files.slurmdbd) {
    entry["slurmdbd"] = {{"before", store_files(edit->before)},
                         {"after", store_files(edit->after)},
                         {"changes_password", edit->changes_password}};
  }
  return dump_stored(entry);
}

Result<RunFiles> decode_run_files(std::string_view text) {
  RunFiles files;
  const auto read = read_stored(text, run_files_format, [&](const Stored& entry) {
    files.before = stored_files(entry.at("before"));
    files.after = stored_files(entry.at("after"));
    entry.at("removed").get_to(files.removed);
    if (entry.contains("accounts"))
      files.accounts = std::make_shared<AccountsEdit>(stored_accounts_edit(entry["accounts"]));
    if (const auto edit = entry.find("slurmdbd"); edit != entry.end()) {
      files.slurmdbd = {stored_files(edit->at("before")), stored_files(edit->at("after")),
                        edit->at("changes_password").get<bool>()};
    }
  });
  if (!read) return fail(read.error());
  return files;
}

bool is_run_id(std::string_view text) { return text.size() == 14 && std::ranges::all_of(text, is_digit); }

std::time_t seconds_of_run(std::string_view id) {
  std::tm parts{};
  const bool valid =
      is_run_id(id) && strptime(time_of_run(id).c_str(), "%Y-%m-%d %H:%M:%S", &parts) != nullptr;
  return valid ? timegm(&parts) : 0;
}

std::string next_run_id(std::time_t time, std::string_view last) {
  time = std::max(time, seconds_of_run(last) + 1);
  return fmt::format("{:%Y%m%d%H%M%S}", fmt::gmtime(time));
}

std::string time_of_run(std::string_view id) {
  return fmt::format("{}-{}-{} {}:{}:{}", id.substr(0, 4), id.substr(4, 2), id.substr(6, 2), id.substr(8, 2),
                     id.substr(10, 2), id.substr(12, 2));
}

}  // namespace confc::rollout
