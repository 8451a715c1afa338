#include "compiler/diff/facts.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "compiler/diff/meaning.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

const Fact& fact_or_none(const Facts& facts, std::string_view subject) {
  static const Fact none;
  const auto found = facts.find(subject);
  return found == facts.end() ? none : found->second;
}

template <typename Map>
std::set<std::string> keys_of_both(const Map& before, const Map& after) {
  std::set<std::string> keys;
  for (const auto& entry : before) keys.insert(entry.first);
  for (const auto& entry : after) keys.insert(entry.first);
  return keys;
}

std::vector<std::string> also_in(const std::vector<std::string>& names,
                                 const std::vector<std::string>& other) {
  std::unordered_set<std::string_view> wanted(other.begin(), other.end());
  std::vector<std::string> kept;
  for (const std::string& name : names) {
    if (wanted.erase(name) != 0) kept.push_back(name);
  }
  return kept;
}

}  // namespace

Fact plain_fact(const std::string& value, bool is_default) { return {value, value, is_default}; }

Fact host_set_fact(std::string_view list) {
  return plain_fact(refold_host_set(list).value_or(std::string(list)));
}

Facts facts_of(std::span<const Setting* const> settings, Scope scope, Release release) {
  Facts facts;
  for (const auto& [key, value] : usual_settings(settings, release)) {
    Fact fact{key->secret ? std::string(hidden_value) : without_secrets(value),
              meaning_of(*key, value, release)};
    if (key->ignored.contains(release)) fact.standing = Standing::ignored;
    if (key->refused.contains(release) && key->choices.empty()) fact.standing = Standing::unknown;
    Fact& known = facts[std::string(key->name)];
    if (!known.meaning.empty()) {
      known.shown += ", " + fact.shown;
      known.meaning += '\n' + fact.meaning;
    } else {
      known = std::move(fact);
    }
  }
  for (const Key& key : keys_of(scope)) {
    const std::string value(default_value(key, release));
    if (value.empty() || !key.alias_of.empty() || facts.contains(key.name)) continue;
    facts[std::string(key.name)] = {value, meaning_of(key, value, release), true};
  }
  return facts;
}

Facts facts_of(const Settings& settings, Scope scope, Release release) {
  return facts_of(pointers_to(settings), scope, release);
}

void compare_facts(const Facts& before, const Facts& after, const Change& about, Differences& out) {
  for (const std::string& subject : keys_of_both(before, after)) {
    const Fact& was = fact_or_none(before, subject);
    const Fact& is = fact_or_none(after, subject);
    if (was.meaning == is.meaning) continue;
    // The newer release has dropped this key, and nobody had set it, so the configuration has not changed.
    if (was.is_default && is.shown.empty()) continue;
    Change change = about;
    change.subject = subject;
    if (!was.shown.empty()) change.old_value = was.shown;
    if (!is.shown.empty()) change.new_value = is.shown;
    change.old_is_default = was.is_default;
    change.new_is_default = is.is_default;
    if (!change.old_value) change.kind = Change::Kind::added;
    if (!change.new_value) change.kind = Change::Kind::removed;
    out.push_back({std::move(change), is.shown.empty() || is.is_default ? was.standing : is.standing});
  }
}

std::string summary_of(const Facts& facts) {
  std::vector<std::string> pairs;
  for (const auto& [subject, fact] : facts) {
    if (!fact.is_default && !fact.shown.empty()) pairs.push_back(subject + "=" + fact.shown);
  }
  return join(pairs, " ");
}

void compare_items(const Items& before, const Items& after, const Change& about, Differences& out) {
  for (const std::string& name : keys_of_both(before, after)) {
    const auto was = before.find(name);
    const auto is = after.find(name);
    Change change = about;
    change.item = name;
    if (was != before.end() && is != after.end()) {
      compare_facts(was->second.facts, is->second.facts, change, out);
      continue;
    }
    const bool added = was == before.end();
    const Item& item = (added ? is : was)->second;
    change.kind = added ? Change::Kind::added : Change::Kind::removed;
    change.subject = item.key;
    (added ? change.new_value : change.old_value) = summary_of(item.facts);
    out.push_back({std::move(change)});
  }
}

void compare_order(const std::vector<std::string>& before, const std::vector<std::string>& after,
                   const Change& about, Differences& out) {
  if (before == after) return;
  const std::vector<std::string> was = also_in(before, after);
  const std::vector<std::string> is = also_in(after, before);
  if (was == is) return;
  Change change = about;
  change.old_value = fold_hosts(was);
  change.new_value = fold_hosts(is);
  out.push_back({std::move(change)});
}

Differences merge_by_nodes(Differences differences) {
  using Text = std::optional<std::string>;
  std::map<std::tuple<std::string, std::string, Text, Text, Standing>, std::size_t> places;
  Differences merged;
  for (Difference& difference : differences) {
    const Change& change = difference.change;
    const auto [place, is_new] = places.try_emplace(
        {change.subject, change.item, change.old_value, change.new_value, difference.standing},
        merged.size());
    if (is_new) {
      merged.push_back(std::move(difference));
      continue;
    }
    Change& first = merged[place->second].change;
    first.nodes.insert(first.nodes.end(), change.nodes.begin(), change.nodes.end());
    first.old_is_default = first.old_is_default && change.old_is_default;
    first.new_is_default = first.new_is_default && change.new_is_default;
  }
  for (Difference& difference : merged) std::ranges::sort(difference.change.nodes, host_less);
  return merged;
}

}  // namespace confc::diff
