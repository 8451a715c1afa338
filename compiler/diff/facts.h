#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/costs.h"
#include "compiler/diff/diff.h"
#include "compiler/diff/gres_conf.h"

// Each side of a comparison is reduced to facts: values in one spelling, so that MaxTime=60 and
// MaxTime=1:00:00 are the same fact. A change is a fact that differs.
namespace confc::diff {

struct Fact {
  std::string shown;
  std::string meaning;  // equal for all spellings of one value; empty means the same as no fact
  bool is_default = false;
  Standing standing = Standing::live;
};

using Facts = std::map<std::string, Fact, std::less<>>;  // by subject

// A change that has no cost yet.
struct Difference {
  Change change;
  Standing standing = Standing::live;
};

using Differences = std::vector<Difference>;

// A value that has one spelling.
Fact plain_fact(const std::string& value, bool is_default = false);
// A host list whose order does not matter.
Fact host_set_fact(std::string_view list);

// The settings of one scope, in reading order, over the release's defaults.
Facts facts_of(std::span<const Setting* const> settings, Scope scope, Release release);
Facts facts_of(const Settings& settings, Scope scope, Release release);

// Appends a difference for each subject whose meaning differs. `about` says what the facts belong to.
void compare_facts(const Facts& before, const Facts& after, const Change& about, Differences& out);

// "CPUs=8 RealMemory=16000": the facts that are not defaults.
std::string summary_of(const Facts& facts);

// A named thing that may come and go as a whole, such as a switch.
struct Item {
  std::string key;  // the one that begins its line
  Facts facts;
};

using Items = std::map<std::string, Item>;  // by Change::item

void compare_items(const Items& before, const Items& after, const Change& about, Differences& out);

// Appends a difference when the names that both sides have stand in another order.
void compare_order(const std::vector<std::string>& before, const std::vector<std::string>& after,
                   const Change& about, Differences& out);

// Merges the differences that say the same of different nodes, keeping the place of the first.
Differences merge_by_nodes(Differences differences);

// The parts of `compare`, one file each.
void compare_settings(const Cluster& before, const Cluster& after, Differences& out);
void compare_nodes(const Cluster& before, const Cluster& after, Differences& out);
void compare_partitions(const Cluster& before, const Cluster& after, Differences& out);
void compare_gres(const Cluster& before, const GresConf& old_gres, const Cluster& after,
                  const GresConf& new_gres, Differences& out);
void compare_topology(const Cluster& before, const Cluster& after, Differences& out);
void compare_unread(const Config& before, const Config& after, Differences& out);

}  // namespace confc::diff
