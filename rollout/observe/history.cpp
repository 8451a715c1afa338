#include "rollout/observe/history.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/accounts/state.h"

namespace confc::rollout {
namespace {

Error in_journal(Error error, const Site& site, std::string_view name) {
  error.file = fmt::format("{}:{}/{}", site.journal_host, site.journal_dir, name);
  return error;
}

tl::unexpected<Error> empty_journal(const Site& site) {
  return fail(fmt::format("the journal in {} on {} holds no run", site.journal_dir, site.head));
}

// Where things are carries over from a run. What the administrator allowed that once does not.
RunOptions options_from(const Run& run) {
  RunOptions options{
      .fleet = run.options.fleet, .nodes = run.options.nodes, .ask_slurm = run.options.ask_slurm};
  options.fleet.max_unreachable.reset();
  options.fleet.strategy.clear();
  options.fleet.max_failed.clear();
  options.fleet.canary.clear();
  // Commands are never taken from another machine.
  options.fleet.proof.clear();
  options.fleet.before.clear();
  options.fleet.after.clear();
  return options;
}

// Later runs, such as the one after a trial on a few nodes, have taken the change to further hosts.
void widen(RunOptions& options, std::span<const Run> later_runs) {
  const auto add = [](std::string& list, const std::string& more) {
    if (!more.empty() && more != list) list += (list.empty() ? "" : ",") + more;
  };
  bool whole_fleet = options.nodes.empty();
  for (const Run& run : later_runs) {
    if (left_no_change(run)) continue;
    whole_fleet = whole_fleet || run.options.nodes.empty();
    add(options.nodes, run.options.nodes);
    add(options.fleet.extra_hosts, run.options.fleet.extra_hosts);
  }
  // --nodes may have named hosts that are in no file.
  if (whole_fleet) add(options.fleet.extra_hosts, std::exchange(options.nodes, {}));
}

// The mode to state, so that a file comes back as it was. The execute bit mostly follows by itself.
std::optional<unsigned> mode_to_restore(const ManagedFile& before, const ManagedFile& after) {
  const unsigned was = before.copy.mode;
  const unsigned became = after.mode.value_or(with_execute_bit(was, is_executable(after.copy.mode)));
  const bool follows = after.mode ? became == was : with_execute_bit(became, is_executable(was)) == was;
  return follows ? before.mode : was;
}

// A run's digests cover the bytes only. Its summary has a line for each mode that it changed.
bool changes_files(const Run& run) {
  return run.old_digest != run.new_digest ||
         std::ranges::any_of(run.changes, [](const std::string& line) { return line.starts_with("file "); });
}

bool may_stand(const Run& run) { return !left_no_change(run) && (changes_files(run) || run.changes_more); }

using RunsBack = std::vector<Run>::const_reverse_iterator;

// A run that finishes another has in its journal only the accounts that were still to do.
RunsBack first_attempt(const RunsBack& run, const RunsBack& end) {
  if (run->command != "resume") return run;
  const auto first = std::find_if(
      run, end, [](const Run& each) { return each.command != "resume" && !left_no_change(each); });
  return first != end && first->changes_more ? first : run;
}

// A run that changed no file is finished or undone under the files that the controller has now.
Result<Intent> with_present_files(Hosts& hosts, const Site& site, const Run& run, Intent intent) {
  if (changes_files(run) || !run.changes_more || !run.unsettled.empty()) return intent;
  const std::string& folder = run.options.fleet.config_dir;
  std::vector<Op> ops;
  for (const ManagedFile& file : intent.files)
    ops.push_back(
        {Verb::fetch, {join_path(folder.empty() ? site.config_dir : folder, file.name)}, nullptr, true});
  Reply reply = hosts.ask(site.head, ops, reading_limit);
  if (!reply.ok()) return fail(fmt::format("cannot read the files on {}: {}", site.head, reply.problem));
  std::vector<ManagedFile> present;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    intent.files[i].bytes = std::move(reply.answers[i].text);
    if (reply.answers[i].status == 0) present.push_back(std::move(intent.files[i]));
  }
  intent.files = std::move(present);
  intent.removals.clear();
  return intent;
}

}  // namespace

Result<std::vector<Run>> read_runs(Hosts& hosts, const Site& site) {
  std::vector<Run> runs;
  if (!site.last_run) return runs;
  const Reply reply = hosts.ask(site.journal_host, {{.verb = Verb::records}}, reading_limit);
  if (!reply.ok()) return fail(in_journal({reply.problem}, site, "*.run"));
  for (const std::string_view line : split(reply.answers[0].text, "\n")) {
    auto run = decode_run(line);
    const std::string id = runs.size() < site.run_ids.size() ? site.run_ids[runs.size()] : "*";
    if (!run) return fail(in_journal(run.error(), site, id + ".run"));
    runs.push_back(std::move(*run));
  }
  return runs;
}

Result<RunFiles> read_run_files(Hosts& hosts, const Site& site, const std::string& id) {
  const std::string name = id + ".files";
  const Reply reply =
      hosts.ask(site.journal_host, {{Verb::fetch, {site.journal_dir + "/" + name}}}, reading_limit);
  if (!reply.ok()) return fail(in_journal({"cannot read it: " + reply.problem}, site, name));
  auto files = decode_run_files(reply.answers[0].text);
  if (!files) return fail(in_journal(files.error(), site, name));
  return files;
}

Result<Intent> resume_intent(Hosts& hosts, const Site& site) {
  const auto runs = read_runs(hosts, site);
  if (!runs) return fail(runs.error());
  if (runs->empty()) return empty_journal(site);
  // A run that stopped before it changed anything left nothing to finish.
  const auto last =
      std::find_if(runs->rbegin(), runs->rend(), [](const Run& run) { return !left_no_change(run); });
  if (last == runs->rend()) {
    return fail({.cause = "no run in the journal is unfinished", .remedy = "Run confc apply CONFIG."});
  }
  auto files = read_run_files(hosts, site, first_attempt(last, runs->rend())->id);
  if (!files) return fail(files.error());
  Intent intent{.command = last->command == "rollback" ? "rollback" : "resume",
                .source = "the files of run " + last->id,
                .files = std::move(files->after),
                .removals = std::move(files->removed),
                .release = last->release,
                .options = options_from(*last),
                .accounts = {.earlier = files->accounts}};
  if (const auto& edit = files->slurmdbd)
    intent.slurmdbd = {.files = edit->after, .lacks_new_password = edit->changes_password};
  return with_present_files(hosts, site, *last, std::move(intent));
}

Result<Intent> rollback_intent(Hosts& hosts, const Site& site, const std::string& id) {
  if (!site.last_run) return empty_journal(site);
  // Typing rollback again after one that was cut short means to finish it, not to undo it.
  if (id.empty() && site.last_run->command == "rollback" &&
      (!site.last_run->unsettled.empty() || !site.last_run->accounts_in_doubt.empty()) &&
      site.last_run->status != Run::Status::unchanged && site.last_run->status != Run::Status::waiting &&
      site.last_run->status != Run::Status::applied) {
    return resume_intent(hosts, site);
  }
  const auto runs = read_runs(hosts, site);
  if (!runs) return fail(runs.error());
  auto run = std::find_if(runs->rbegin(), runs->rend(),
                          [&](const Run& each) { return id.empty() ? may_stand(each) : each.id == id; });
  if (run == runs->rend()) {
    return fail({.cause = id.empty() ? "no run in the journal has changed the files"
                                     : fmt::format("the journal holds no run {}", printable(id)),
                 .remedy = "confc history lists the runs."});
  }
  run = first_attempt(run, runs->rend());
  auto files = read_run_files(hosts, site, run->id);
  if (!files) return fail(files.error());
  if (find_file(files->before, "slurm.conf") == nullptr) {
    return fail(fmt::format("before run {} there was no slurm.conf to go back to", run->id));
  }
  Intent intent{.command = "rollback",
                .source = "the files from before run " + run->id,
                .release = run->release,
                .options = options_from(*run)};
  widen(intent.options, {run.base(), runs->end()});
  for (const ManagedFile& file : files->after) {
    if (find_file(files->before, file.name) == nullptr) intent.removals.push_back(file.name);
  }
  intent.files = std::move(files->before);
  for (ManagedFile& file : intent.files) {
    if (const ManagedFile* after = find_file(files->after, file.name))
      file.mode = mode_to_restore(file, *after);
  }
  if (const auto& edit = files->accounts)
    intent.accounts.earlier =
        std::make_shared<AccountsEdit>(AccountsEdit{edit->scope, edit->after, edit->before});
  if (const auto& edit = files->slurmdbd)
    intent.slurmdbd = {edit->before, edit->changes_password ? run->id : ""};
  return with_present_files(hosts, site, *run, std::move(intent));
}

}  // namespace confc::rollout
