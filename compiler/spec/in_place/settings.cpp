#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/key.h"
#include "compiler/source/text.h"
#include "compiler/spec/in_place/steps.h"

// The top level of each file.
namespace confc::spec {
namespace {

// The name under which a comparison reports a key.
std::string_view subject_of(std::string_view name) {
  return name.starts_with("Control") || name.starts_with("Backup") ? "SlurmctldHost" : name;
}

// The setting that a new one should follow: the last whose name begins alike, else the last above the
// records.
const Setting* closest_setting(const Section& section, std::string_view name) {
  constexpr std::ptrdiff_t shortest_stem = 5;
  const Setting* best = nullptr;
  std::ptrdiff_t best_stem = 0;
  const auto first_record = std::ranges::find(section.records, *section.root,
                                              [](const Record& record) { return record.span.file; });
  for (const Setting& setting : section.settings.all) {
    if (setting.key_span.file != section.root) continue;
    std::ptrdiff_t stem = std::ranges::mismatch(name, setting.name).in1 - name.begin();
    if (stem < shortest_stem) stem = 0;
    const bool above = first_record == section.records.end() || setting.key_span < first_record->span;
    if (stem < best_stem || (stem == 0 && !above)) continue;
    best = &setting;
    best_stem = stem;
  }
  return best;
}

void add_setting(const Section& section, const Want& want, Editor& editor) {
  if (const Setting* closest = closest_setting(section, want.name)) {
    editor.insert_after(closest->key_span, spell_line({want}));
  } else if (!section.records.empty()) {
    editor.insert_before(section.records.front().span, spell_line({want}));
  } else {
    editor.append(*section.root, spell_line({want}));
  }
}

void mend_repeated(const Section& have, const Section& want, std::string_view name, Editor& editor) {
  const std::vector<const Setting*> had = have.settings.find_all(name);
  const std::vector<const Setting*> wanted = want.settings.find_all(name);
  for (std::size_t i = 0; i < std::max(had.size(), wanted.size()); ++i) {
    if (i >= wanted.size()) {
      editor.remove(*had[i]);
    } else if (i < had.size()) {
      editor.replace(*had[i], wanted[i]->value);
    } else if (!had.empty()) {
      editor.insert_after(had.back()->key_span, spell_line({{std::string(name), wanted[i]->value}}));
    } else {
      add_setting(have, {std::string(name), wanted[i]->value}, editor);
    }
  }
}

void mend_single(const Section& have, const Section& want, std::string_view name, Release release,
                 Editor& editor) {
  const auto said_by = [&](const Section& section) {
    const Setting* setting = section.settings.find(name);
    return Want{std::string(name), setting == nullptr ? std::nullopt : std::optional(setting->value)};
  };
  const Want wanted = said_by(want);
  if (meaning_of(have.scope, said_by(have), release) == meaning_of(have.scope, wanted, release)) return;
  const std::vector<const Setting*> had = have.settings.find_all(name);
  if (!wanted.value) {
    for (const Setting* setting : had) editor.remove(*setting);
  } else if (had.empty()) {
    add_setting(have, wanted, editor);
  } else {
    editor.replace(*had.back(), *wanted.value);
  }
}

// Keys that the release does not know have no meaning to compare, only their text.
void mend_unknown(const Section& have, const Section& want, Editor& editor) {
  const auto holds = [](const Section& section, const syntax::Pair& pair) {
    return std::ranges::any_of(section.unknown_keys, [&](const UnknownKey& other) {
      return iequals(other.pair.key, pair.key) && other.pair.value == pair.value;
    });
  };
  for (const UnknownKey& unknown : have.unknown_keys) {
    if (!holds(want, unknown.pair)) editor.remove(unknown);
  }
  for (const UnknownKey& unknown : want.unknown_keys) {
    if (unknown.scope != want.scope || holds(have, unknown.pair)) continue;
    add_setting(have, {unknown.pair.key, unknown.pair.value}, editor);
  }
}

}  // namespace

void mend_settings(const Gap& gap, Editor& editor) {
  const Release release = gap.want.release();
  for (const auto section : {&Config::slurm, &Config::gres, &Config::topology, &Config::cgroup}) {
    const Section& have = *gap.have.config.*section;
    const Section& want = *gap.want.config.*section;
    if (!have.root) continue;
    mend_unknown(have, want, editor);
    std::set<std::string_view> names;
    for (const Section* side : {&have, &want}) {
      for (const Setting& setting : side->settings.all) names.insert(setting.name);
    }
    for (const std::string_view name : names) {
      if (!gap.allows([&](const diff::Change& change) { return change.subject == subject_of(name); }))
        continue;
      if (find_key(have.scope, name)->repeats.contains(release)) {
        mend_repeated(have, want, name, editor);
      } else {
        mend_single(have, want, name, release, editor);
      }
    }
  }
}

}  // namespace confc::spec
