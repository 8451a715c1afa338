#include "cli/fleet/run_view.h"

#include <algorithm>
#include <ostream>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/fleet/display.h"
#include "cli/fleet/plan_view.h"
#include "cli/render/table.h"
#include "compiler/diff/diff.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using rollout::Run;

std::vector<std::string> shown_changes(const Run& run) {
  std::vector<std::string> changes;
  for (const std::string& change : run.changes) changes.push_back(without_secrets(change));
  return changes;
}

std::string run_summary(const Run& run) {
  if (const auto lines = split(run.provenance.message, "\n"); !lines.empty())
    return std::string(lines.front());
  if (run.changes.empty())
    return run.old_digest == run.new_digest ? "the same files" : "no change of meaning";
  return without_secrets(run.changes.front()) + (run.changes.size() > 1 ? ", ..." : "");
}

std::vector<std::string> hosts_in_doubt(const Run& run) {
  const std::vector<std::string> left = run.left_behind.names();
  std::vector<std::string> hosts = run.unsettled;
  std::erase_if(hosts, [&](const std::string& host) { return std::ranges::binary_search(left, host); });
  return hosts;
}

void print_loose_ends(const Console& console, const Run& run, std::string_view which) {
  if (!run.problem.empty())
    console.out << flowed(console, fmt::format("Run {} failed: {}", run.id, without_secrets(run.problem)),
                          "");
  if (!run.skipped.empty())
    console.out << fmt::format("Not reached by {}: {}\n", which, shown_hosts(run.skipped));
  for (const std::string& line : run.left_behind.lines())
    console.out << flowed(console, "Left behind: " + line, "");
  if (const auto hosts = hosts_in_doubt(run); !hosts.empty())
    console.out << "In doubt: " << shown_hosts(hosts) << '\n';
  if (!run.accounts_in_doubt.empty())
    console.out << flowed(console, "In doubt: " + join(run.accounts_in_doubt, ", "), "");
}

std::string diff_of(const rollout::RunFiles& files) {
  std::set<std::string> names;
  for (const auto* side : {&files.before, &files.after}) {
    for (const ManagedFile& file : *side) names.insert(file.name);
  }
  std::string text;
  for (const std::string& name : names) {
    const ManagedFile* before = find_file(files.before, name);
    const ManagedFile* after = find_file(files.after, name);
    if (before != nullptr && after != nullptr && before->bytes == after->bytes) continue;
    const std::string patch = diff::shown_patch(before, after, "old/" + name, "new/" + name);
    text += patch.empty() ? fmt::format("{} differs, and is not shown\n", name) : patch;
  }
  return text;
}

Json entry_json(const Run& run) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  std::string started = rollout::time_of_run(run.id) + "Z";
  started[started.find(' ')] = 'T';
  return {{"run", run.id},
          {"started", started},
          {"seconds", run.seconds},
          {"who", run.who},
          {"command", run.command},
          {"source", run.source},
          {"commit", or_null(run.provenance.commit)},
          {"clean", run.provenance.commit.empty() ? Json() : Json(run.provenance.clean)},
          {"message", or_null(run.provenance.message)},
          {"result", to_string(run.status)},
          {"problem", or_null(without_secrets(run.problem))},
          {"changes", shown_changes(run)},
          {"hosts", fold_host_set(run.hosts)},
          {"skipped", fold_host_set(run.skipped)},
          {"left_behind", tally_json(run.left_behind)},
          {"accounts_in_doubt", run.accounts_in_doubt},
          {"unsettled", fold_host_set(run.unsettled)}};
}

}  // namespace

void print_history(const Console& console, std::span<const Run> runs) {
  if (runs.empty()) {
    console.out << "The journal holds no run.\n";
    return;
  }
  std::vector<std::vector<std::string>> rows{
      {"RUN", "WHEN (UTC)", "WHO", "COMMAND", "RESULT", "HOSTS", "WHAT"}};
  for (const Run& run : runs) {
    rows.push_back({run.id, rollout::time_of_run(run.id), run.who, run.command,
                    std::string(to_string(run.status)), std::to_string(run.hosts.size()), run_summary(run)});
  }
  print_table(console.out, rows);
  print_loose_ends(console, runs.back(), "the last run");
  if (hosts_in_doubt(runs.back()).empty() && runs.back().accounts_in_doubt.empty()) return;
  console.out << "Unless that run is still under way, confc apply --resume finishes it and confc rollback "
                 "undoes it.\n";
}

Json history_json(std::span<const Run> runs) {
  Json list = Json::array();
  for (const Run& run : runs) list.push_back(entry_json(run));
  return {{"runs", std::move(list)}};
}

void print_run(const Console& console, const Run& run, const rollout::RunFiles& files) {
  const rollout::Provenance& from = run.provenance;
  std::vector<std::vector<std::string>> rows{
      {"Run", run.id},
      {"When", fmt::format("{} UTC, for {} s", rollout::time_of_run(run.id), run.seconds)},
      {"Who", run.who},
      {"Command", fmt::format("{} {}", run.command, fmt::join(run.options.overrides, " "))},
      {"Source", run.source},
      {"Commit",
       from.commit.empty() || from.clean ? from.commit : from.commit + ", with uncommitted changes"},
      {"Result", std::string(to_string(run.status))},
      {"Hosts", fold_host_set(run.hosts)}};
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  print_table(console.out, rows);
  print_loose_ends(console, run, "this run");
  if (!from.message.empty()) console.out << '\n' << flowed(console, from.message, "    ");
  if (!run.changes.empty()) console.out << '\n' << indented(join(shown_changes(run), "\n"), "  ");
  if (const std::string patch = diff_of(files); !patch.empty()) console.out << '\n' << indented(patch, "");
}

Json run_json(const Run& run, const rollout::RunFiles& files) {
  Json json = entry_json(run);
  json["overrides"] = std::vector<std::string>(run.options.overrides.begin(), run.options.overrides.end());
  json["diff"] = diff_of(files);
  return json;
}

}  // namespace confc::cli
