#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/diff/risks.h"
#include "compiler/schema/release.h"
#include "compiler/source/result.h"

// What a change needs and risks. The knowledge itself is in schemas/changes.yaml.
namespace confc::diff {

// Whether Slurm acts on a setting at all.
enum class Standing {
  live,
  unused,   // nothing in this configuration makes use of it
  ignored,  // the release reads the key and drops it
  unknown,  // the release does not know the key, or refuses it
};

struct Circumstances {
  Release release = newest_release;
  Standing standing = Standing::live;
  const Cluster* before = nullptr;  // both or neither
  const Cluster* after = nullptr;
  std::span<const PreemptionRight> new_rights;
};

// One entry of schemas/changes.yaml, whose head describes the fields. An empty condition always holds.
struct CostRule {
  std::string area;
  std::vector<std::string> keys;
  ReleaseSet releases = ReleaseSet::all();
  std::string when;
  std::string from;
  std::string to;
  std::string option;
  std::string with;
  std::optional<Needs> needs;  // empty for a rule that only adds to the one that decides
  std::optional<Victims> victims;
  std::string why;
};

Result<std::vector<CostRule>> read_cost_rules(std::string_view yaml);
const std::vector<CostRule>& cost_rules();

// Sets needs, may_lose_jobs, victims and why.
void assign_cost(Change& change, const Circumstances& circumstances);

// What changing a key costs, as one line for each case. Empty for a key of slurmdbd.conf.
std::string explain_cost(const Key& key, Release release);

}  // namespace confc::diff
