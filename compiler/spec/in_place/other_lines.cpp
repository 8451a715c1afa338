#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/hostlist/hostlist.h"
#include "compiler/spec/in_place/steps.h"

// Lines of gres.conf and topology.conf, and those of slurm.conf that are neither nodes nor partitions.
namespace confc::spec {
namespace {

using Records = std::vector<const Record*>;
using Selects = std::function<bool(const Record&)>;

std::vector<Want> own_pairs(const Record& record) {
  std::vector<const Setting*> settings;
  for (const Setting& setting : record.settings.all) settings.push_back(&setting);
  return pairs_of(settings);
}

// How closely an existing line matches a wanted one. The closest matches are paired first.
enum class Likeness { whole, same_subject, same_settings };

std::string likeness_of(const Record& record, Likeness likeness, Scope file, Release release) {
  const std::string name(record.head.name);
  std::set<std::string> parts;
  for (const Want& pair : own_pairs(record)) {
    if (likeness == Likeness::same_subject && pair.name != "Name") continue;
    parts.insert(pair.name + '=' + meaning_of(record.scope, pair, release));
  }
  std::string text = name;
  if (likeness != Likeness::same_settings) text += '=' + meaning_of(file, {name, record.head.value}, release);
  for (const std::string& part : parts) text += '\n' + part;
  return text;
}

// For each wanted line, the line that it is made from, if any. Those are taken out of `had`.
Records pair_lines(Records& had, const Records& wanted, Scope file, const Gap& gap) {
  Records twins(wanted.size());
  if (gap.effort == Effort::reorder) {
    for (std::size_t i = 0; i < std::min(had.size(), wanted.size()); ++i) {
      if (had[i]->head.name == wanted[i]->head.name) std::swap(twins[i], had[i]);
    }
    return twins;
  }
  for (const Likeness likeness : {Likeness::whole, Likeness::same_subject, Likeness::same_settings}) {
    std::multimap<std::string, const Record**> unpaired;
    for (const Record*& record : had) {
      if (record != nullptr)
        unpaired.emplace(likeness_of(*record, likeness, file, gap.want.release()), &record);
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (twins[i] != nullptr) continue;
      const auto [first, last] =
          unpaired.equal_range(likeness_of(*wanted[i], likeness, file, gap.want.release()));
      if (first == last) continue;
      std::swap(twins[i], *first->second);
      unpaired.erase(first);
    }
  }
  return twins;
}

void mend_line(const Record& have, const Record& want, Scope file, Release release, Editor& editor) {
  const std::string head(have.head.name);
  if (meaning_of(file, {head, have.head.value}, release) !=
      meaning_of(file, {head, want.head.value}, release)) {
    editor.replace(have.head, want.head.value);
  }
  for (const Want& change : wants_between(own_pairs(have), own_pairs(want), have.scope, release)) {
    editor.set(have, change);
  }
}

void mend_lines(const Gap& gap, Section Config::* section, const Selects& selects, Editor& editor) {
  const Section& have = *gap.have.config.*section;
  if (!have.root) return;
  const auto selected = [&](const Section& side) {
    Records records;
    for (const Record& record : side.records) {
      if (selects(record)) records.push_back(&record);
    }
    return records;
  };
  Records had = selected(have);
  const Records wanted = selected(*gap.want.config.*section);
  const Record* first = had.empty() ? nullptr : had.front();
  const Records twins = pair_lines(had, wanted, have.scope, gap);
  const Record* previous = nullptr;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::string_view text = gap.want.config->text(wanted[i]->span);
    const std::string_view line = text.substr(0, text.find('\n'));
    if (twins[i] != nullptr) {
      mend_line(*twins[i], *wanted[i], have.scope, gap.want.release(), editor);
      previous = twins[i];
    } else if (previous != nullptr) {
      editor.insert_after(previous->span, line);
    } else if (first != nullptr) {
      editor.insert_before(first->span, line);
    } else {
      editor.append(*have.root, line);
    }
  }
  for (const Record* record : had) {
    if (record != nullptr) editor.remove(*record);
  }
}

// The lines of gres.conf that may have to do with the changes.
Selects gres_lines_at_stake(const Gap& gap) {
  std::set<std::string> nodes;
  for (const diff::Change& change : gap.changes) {
    if (change.area == diff::Change::Area::gres) nodes.insert(change.nodes.begin(), change.nodes.end());
  }
  return [nodes, all = gap.effort != Effort::least](const Record& record) {
    if (all || record.head.name != "NodeName") return all || !nodes.empty();
    return std::ranges::any_of(expand_hosts(record.head.value).value_or(std::vector<std::string>{}),
                               [&](const std::string& name) { return nodes.contains(name); });
  };
}

}  // namespace

void mend_other_lines(const Gap& gap, Editor& editor) {
  using Area = diff::Change::Area;
  const bool topology = gap.allows([](const diff::Change& change) { return change.area == Area::topology; });
  const bool states = gap.allows([](const diff::Change& change) {
    return change.area == Area::node && (change.subject == "State" || change.subject == "Reason");
  });
  const bool items = gap.allows(
      [](const diff::Change& change) { return change.area == Area::setting && !change.item.empty(); });
  mend_lines(gap, &Config::gres, gres_lines_at_stake(gap), editor);
  mend_lines(gap, &Config::topology, [&](const Record&) { return topology; }, editor);
  mend_lines(
      gap, &Config::slurm,
      [&](const Record& record) {
        if (record.scope == Scope::node || record.scope == Scope::partition) return false;
        if (record.scope == Scope::node_set) return gap.effort != Effort::least;
        return record.scope == Scope::down_nodes ? states : items;
      },
      editor);
}

}  // namespace confc::spec
