#include "cli/render/changes.h"

#include <algorithm>
#include <array>
#include <ostream>
#include <vector>

#include <fmt/format.h>

#include "cli/render/markdown.h"
#include "cli/render/style.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using diff::Change;

std::string cost_label(const Change& change) {
  return std::string(to_string(change.needs)) + (change.may_lose_jobs ? ", may lose jobs" : "");
}

// Changes with the same cost and reason, the most dangerous first.
std::vector<std::vector<const Change*>> by_reason(std::span<const Change> changes) {
  std::vector<std::vector<const Change*>> groups;
  for (const Change& change : changes) {
    auto group = std::ranges::find_if(groups, [&](const auto& members) {
      return members.front()->why == change.why && cost_label(*members.front()) == cost_label(change);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(&change);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const auto& members) {
    return std::pair(members.front()->may_lose_jobs, members.front()->needs);
  });
  return groups;
}

std::string change_mark(const Console& console, Change::Kind kind) {
  if (kind == Change::Kind::added) return styled(console, Style::green, "+");
  if (kind == Change::Kind::removed) return styled(console, Style::red, "-");
  return styled(console, Style::yellow, "~");
}

void print_patch(const Console& console, std::string_view patch) {
  for (const std::string_view line : split(patch, "\n")) {
    const Style style = line.starts_with('+')   ? Style::green
                        : line.starts_with('-') ? Style::red
                                                : Style::dim;
    console.out << "      " << styled(console, style, printable(line)) << '\n';
  }
}

Json text_or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

}  // namespace

std::string changes_summary(std::span<const Change> changes) {
  if (changes.empty()) return "No changes";
  static constexpr std::array needs{"nothing", "a reconfigure", "a restart", "manual steps"};
  const auto risky = std::ranges::count(changes, true, &Change::may_lose_jobs);
  const diff::Needs most = diff::most_needed(changes);
  const auto dearest = std::ranges::count(changes, most, &Change::needs);
  return fmt::format("{}{} {} {}{}", dearest < std::ssize(changes) ? fmt::format("{} of ", dearest) : "",
                     counted(changes.size(), "change"), dearest == 1 ? "needs" : "need",
                     needs.at(static_cast<std::size_t>(most)),
                     risky == 0 ? "" : fmt::format(", and {} may lose jobs", risky));
}

void print_changes(const Console& console, std::span<const Change> changes) {
  for (const auto& group : by_reason(changes)) {
    const Change& first = *group.front();
    const Style style = first.may_lose_jobs                   ? Style::red
                        : first.needs >= diff::Needs::restart ? Style::yellow
                                                              : Style::bold;
    console.out << styled(console, style, "needs " + cost_label(first)) << ": " << first.why << '\n';
    for (const Change* change : group) {
      console.out << "  " << change_mark(console, change->kind) << ' ' << printable(describe(*change))
                  << '\n';
      print_patch(console, change->patch);
    }
  }
}

Json changes_json(std::span<const Change> changes) {
  Json all = Json::array();
  for (const Change& each : changes) {
    const Change change = diff::as_shown(each);
    Json entry;
    entry["subject"] = change.subject;
    entry["old"] = text_or_null(change.old_value);
    entry["new"] = text_or_null(change.new_value);
    entry["needs"] = to_string(change.needs);
    entry["may_lose_jobs"] = change.may_lose_jobs;
    entry["why"] = change.why;
    entry["kind"] = to_string(change.kind);
    entry["area"] = to_string(change.area);
    if (!change.nodes.empty()) entry["nodes"] = fold_host_set(change.nodes);
    if (!change.partition.empty()) entry["partition"] = change.partition;
    if (!change.item.empty()) entry["item"] = change.item;
    if (change.area == Change::Area::accounting) entry["user_count"] = change.user_count;
    if (!change.users.empty()) entry["users"] = change.users;
    for (const Change& setting : change.settings) {
      entry["settings"].push_back({{"subject", setting.subject},
                                   {"old", text_or_null(setting.old_value)},
                                   {"new", text_or_null(setting.new_value)}});
    }
    if (!change.patch.empty()) entry["patch"] = change.patch;
    entry["description"] = describe(change);
    all.push_back(std::move(entry));
  }
  return all;
}

std::string changes_markdown(std::span<const Change> changes) {
  std::string text = "**" + changes_summary(changes) + ".**\n";
  if (changes.empty()) return text;
  text += "\n| Change | Needs | May lose jobs | Why |\n|---|---|---|---|\n";
  for (const auto& group : by_reason(changes)) {
    for (const Change* change : group) {
      text += fmt::format("| {} | {} | {} | {} |\n", code_cell(describe(*change)), to_string(change->needs),
                          change->may_lose_jobs ? "**yes**" : "no",
                          change == group.front() ? change->why : "As above.");
    }
  }
  for (const Change& change : changes) {
    if (!change.patch.empty()) text += "\n" + code_block(change.patch, "diff");
  }
  return text;
}

}  // namespace confc::cli
