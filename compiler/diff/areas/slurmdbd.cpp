#include <utility>

#include "compiler/diff/accounting.h"
#include "compiler/diff/facts.h"
#include "compiler/source/passwords.h"
#include "compiler/source/secrets.h"

namespace confc::diff {
namespace {

// A password that is typed wrongly, as with a space in it, turns into strays and unknown keys, so neither
// their names nor their values are shown.
Fact unread_text_of(const Config& config) {
  std::string text;
  for (const UnknownKey& unknown : config.slurmdbd.unknown_keys)
    text += unknown.pair.key + "=" + unknown.pair.value + "\n";
  for (const Include& include : config.slurmdbd.includes) {
    if (!include.file) text += include.path + "\n";
  }
  for (const ConfigFile& file : config.files) {
    if (file.scope != Scope::slurmdbd) continue;
    for (const syntax::Line& line : file.document.lines) {
      for (const syntax::Stray& stray : line.strays) text += stray.text + "\n";
    }
  }
  return text.empty() ? Fact{} : Fact{std::string(hidden_value), text};
}

Facts slurmdbd_facts(const Config& config) {
  Facts facts = facts_of(config.slurmdbd.settings, Scope::slurmdbd, config.release);
  facts["Text that confc cannot read"] = unread_text_of(config);
  return facts;
}

}  // namespace

std::vector<Change> compare_slurmdbd(const Config& before, const Config& after) {
  Facts was = slurmdbd_facts(before);
  Facts is = slurmdbd_facts(after);
  const std::string_view old_password = before.slurmdbd.settings.text("StoragePass");
  const std::string_view new_password = after.slurmdbd.settings.text("StoragePass");
  if (!old_password.empty() && !new_password.empty() &&
      (old_password == password_on_host || new_password == password_on_host))
    is["StoragePass"] = was["StoragePass"];

  Differences differences;
  compare_facts(was, is, {.area = Change::Area::slurmdbd, .item = "slurmdbd.conf"}, differences);
  std::vector<Change> changes;
  for (auto& [change, standing] : differences) {
    const bool moves_database = change.subject == "StorageLoc" || change.subject == "StorageHost";
    change.needs = standing == Standing::ignored ? Needs::nothing : Needs::restart;
    change.why =
        standing == Standing::ignored ? "This release ignores it."
        : moves_database ? "slurmdbd must restart, and then uses another database. Its accounts and history "
                           "must be there first."
        : change.subject.find("Purge") != std::string::npos
            ? "slurmdbd must restart. Records that are older than this are then deleted for good, unless "
              "they are archived."
            : "Only slurmdbd must restart. Jobs go on, and the controller keeps their records meanwhile.";
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace confc::diff
