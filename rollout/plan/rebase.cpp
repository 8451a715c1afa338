#include "rollout/plan/rebase.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/diff/merge.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

std::set<std::string> changes_in_words(const Plan& plan) {
  std::set<std::string> words;
  for (const diff::Change& change : plan.changes)
    words.insert(change.area == diff::Change::Area::file ? "file " + change.subject : diff::describe(change));
  return words;
}

}  // namespace

Result<Intent> rebased(const Plan& plan, const std::vector<ManagedFile>& present) {
  Intent intent = plan.intent;
  intent.source += ", merged with a run that overtook it";
  intent.provenance.clean = false;
  for (ManagedFile& file : intent.files) {
    const ManagedFile* base = find_file(plan.old_files, file.name);
    const ManagedFile* theirs = find_file(present, file.name);
    if (theirs == nullptr) continue;
    const auto text = base != nullptr ? diff::merged(base->bytes, file.bytes, theirs->bytes) : std::nullopt;
    if (!text && file.bytes != theirs->bytes)
      return fail(fmt::format("it edited the same lines of {}", printable(file.name)));
    file.bytes = text.value_or(file.bytes);
  }
  return intent;
}

Result<void> check_same_changes(const Plan& confirmed, const Plan& fresh) {
  const std::set<std::string> agreed = changes_in_words(confirmed);
  for (const std::string& change : changes_in_words(fresh)) {
    if (!agreed.contains(change)) return fail("after it, this run would also change " + printable(change));
  }
  const auto refusal = std::ranges::find(fresh.findings, GuardFinding::Level::refusal, &GuardFinding::level);
  if (refusal != fresh.findings.end())
    return fail(fmt::format("after it, the guard {} refuses: {}", refusal->guard, refusal->message));
  return {};
}

}  // namespace confc::rollout
