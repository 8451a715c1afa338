#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "compiler/diff/facts.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"

// What the model has no place for is compared as text, so that no edit goes unreported: keys that the
// release does not know, and includes that could not be read.
namespace confc::diff {
namespace {

// By the start of the line that they stand on; empty for the top level.
using FactsByLine = std::map<std::string, Facts>;

FactsByLine unread_facts(const Section& section) {
  FactsByLine facts;
  std::map<Span, const Record*> records;
  if (!section.unknown_keys.empty()) {
    for (const Record& record : section.records) records[record.span] = &record;
  }
  for (const UnknownKey& unknown : section.unknown_keys) {
    const syntax::Pair& pair = unknown.pair;
    std::string line;
    if (auto next = records.upper_bound(pair.key_span);
        unknown.scope != section.scope && next != records.begin()) {
      const Setting& head = (--next)->second->head;
      line = std::string(head.name) + "=" + head.value;
    }
    const Key* key = find_key(unknown.scope, pair.key);
    const bool secret = names_a_secret(pair.key) || (key != nullptr && key->secret);
    facts[line][key != nullptr ? std::string(key->name) : pair.key] = {
        secret ? std::string(hidden_value) : without_secrets(pair.value), "=" + pair.value, false,
        Standing::unknown};
  }
  return facts;
}

void compare_unread_includes(const Section& before, const Section& after, Change::Kind kind,
                             Differences& out) {
  const auto unread = [](const Include& include) { return include.outcome == Include::Outcome::unreadable; };
  for (const Include& include : after.includes) {
    if (!unread(include)) continue;
    const auto same = [&](const Include& other) { return unread(other) && other.path == include.path; };
    if (std::ranges::any_of(before.includes, same)) continue;
    Change change{.kind = kind, .subject = "Include"};
    (kind == Change::Kind::added ? change.new_value : change.old_value) = include.path;
    out.push_back({std::move(change)});
  }
}

void compare_section(const Section& before, const Section& after, Change::Area area, Differences& out) {
  FactsByLine was = unread_facts(before);
  FactsByLine is = unread_facts(after);
  for (const auto& entry : was) is.try_emplace(entry.first);
  for (const auto& [line, facts] : is) compare_facts(was[line], facts, {.area = area, .item = line}, out);
  compare_unread_includes(after, before, Change::Kind::removed, out);
  compare_unread_includes(before, after, Change::Kind::added, out);
}

}  // namespace

void compare_unread(const Config& before, const Config& after, Differences& out) {
  compare_section(before.slurm, after.slurm, Change::Area::setting, out);
  compare_section(before.gres, after.gres, Change::Area::gres, out);
  compare_section(before.topology, after.topology, Change::Area::topology, out);
  compare_section(before.cgroup, after.cgroup, Change::Area::cgroup, out);
}

}  // namespace confc::diff
