#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lint/upgrade.h"
#include "compiler/model/cluster.h"
#include "compiler/source/diagnostic.h"

namespace confc::lint {

// What a rule looks at. Rules run in parallel, and ask nothing of the local machine.
struct Context {
  const Cluster& cluster;
  const Config& config;
  Release release;
  std::span<const std::string> site_plugins;  // plugins that the site installs itself
  std::optional<Upgrade> upgrade;
};

inline constexpr Stops stops_slurmctld{.slurmctld = true};
inline constexpr Stops stops_slurmd{.slurmd = true};
inline constexpr Stops invalidates_node{.slurmd = true, .only_invalid = true};
inline constexpr Stops stops_slurmdbd{.slurmdbd = true};
inline constexpr Stops stops_both{.slurmctld = true, .slurmd = true};

// The daemons that a file with an unreadable line stops.
Stops readers_of(Scope scope);

// What a finding about the text itself accounts for. The findings there give way to it, and it becomes
// an error if one of them was: a pasted space is fatal in a number, and only odd in a name.
// A slip that swallows a whole setting also accounts for what the rules of Stage::meaning find elsewhere.
enum class Explains { nothing, its_lines, its_lines_and_meaning, its_file, everything };

struct Finding {
  Severity severity = Severity::error;
  Span span;
  Stops stops;
  std::string message;  // the problem, as a phrase without a full stop
  std::string remedy;   // what to do, as a sentence
  std::optional<Fix> fix;
  std::optional<ReleaseSet> accepting;
  Explains explains = Explains::nothing;
  bool stands_alone = false;  // it is about no line, so no other finding hides it
  std::optional<Span> related;
  std::string_view related_role;

  Finding& with_fix(Fix value);
  // Points at a second place. `role` is a literal, as RelatedLocation::role describes it.
  Finding& with_related(Span other, std::string_view role);
  // Says that the finding depends on the release, and which releases take the line as it is.
  Finding& accepted_by(ReleaseSet releases);
};

struct Report {
  std::deque<Finding> findings;

  Finding& error(Span span, Stops stops, std::string message, std::string remedy);
  Finding& warning(Span span, std::string message, std::string remedy);
  Finding& note(Span span, std::string message, std::string remedy);
};

// One mistake gives one finding: an error on a logical line hides what later stages find on it.
enum class Stage { text, keys, values, meaning };

// A rule is one file below rules/: duplicate_node.cpp defines `extern const Rule duplicate_node_rule`.
//
// An example holds lines that follow `ClusterName=demo` and `SlurmctldHost=ctl1` in slurm.conf. A line
// such as `--- gres.conf` begins another file, and `--- slurm.conf` at the top drops those two lines.
// Tests check that `bad` gives a finding of this rule, and that `good` gives none of it and no error.
struct Rule {
  std::string_view name;
  Severity severity = Severity::error;  // the worst that it reports
  Stage stage = Stage::meaning;
  std::string_view summary;  // one sentence
  std::string_view explanation;
  std::string_view bad;
  std::string_view good;
  Release example_release = newest_release;
  std::optional<Upgrade> example_upgrade;  // of `bad`
  void (*check)(const Context&, Report&) = nullptr;
};

std::span<const Rule* const> all_rules();
const Rule* find_rule(std::string_view name);

}  // namespace confc::lint
