#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/model/cluster.h"
#include "compiler/spec/in_place/editor.h"

// The steps that bring hand-kept files closer to a wanted cluster. The files are read again after any step
// that edits them, so a step need not foresee what its edits do to other lines.
namespace confc::spec {

// How invasive the edits may be. The next level is tried only when the one before leaves differences.
enum class Effort {
  least,    // touch only what differs in meaning
  exact,    // also what is merely said in another way
  reorder,  // also rewrite lines to put them in order
};

struct Gap {
  const Cluster& have;
  const Cluster& want;
  std::span<const diff::Change> changes;
  Effort effort = Effort::least;

  // Whether the effort allows an edit for the sake of the changes that `selects` picks.
  bool allows(const std::function<bool(const diff::Change&)>& selects) const;
};

// A NodeName or PartitionName line, with what must change in its effective settings.
struct Target {
  const Record* record = nullptr;
  const EffectiveSettings* settings = nullptr;
  std::vector<Want> wants;
};

std::vector<Want> pairs_of(std::span<const Setting* const> settings);

// One spelling for values that mean the same, where an unset key has its default.
std::string meaning_of(Scope scope, const Want& want, Release release);

// The keys that must change for `have` to mean what `want` means.
std::vector<Want> wants_between(const std::vector<Want>& have, const std::vector<Want>& want, Scope scope,
                                Release release);

// Edits a DEFAULT line where all that inherit a value want the same new one, and else the lines themselves.
void edit_targets(const std::vector<Target>& targets, Editor& editor);

// Drops the pairs that a new line beside `neighbour` would inherit anyway.
void drop_inherited(std::vector<Want>& pairs, const Target& neighbour, Release release);

void mend_settings(const Gap& gap, Editor& editor);
void regroup_nodes(const Gap& gap, Editor& editor);
void mend_nodes(const Gap& gap, Editor& editor);
void mend_other_lines(const Gap& gap, Editor& editor);
void add_and_remove_partitions(const Gap& gap, Editor& editor);
void mend_partitions(const Gap& gap, Editor& editor);

}  // namespace confc::spec
