#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/costs.h"
#include "compiler/diff/diff.h"
#include "compiler/diff/plugin_file.h"
#include "compiler/diff/unified.h"
#include "compiler/source/file_system.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

std::optional<std::string> file_summary(const ManagedFile* file, const ManagedFile* replaced = nullptr) {
  if (file == nullptr) return std::nullopt;
  const unsigned kept = replaced == nullptr ? file->copy.mode
                                            : with_execute_bit(replaced->mode.value_or(replaced->copy.mode),
                                                               is_executable(file->copy.mode));
  return fmt::format("{}, mode {:04o}", counted(file->bytes.size(), "byte"), file->mode.value_or(kept));
}

// Unless a mode is stated, hosts keep their own but for the execute bit.
bool changes_mode(const ManagedFile& was, const ManagedFile& is) {
  if (is.mode) return is.mode != was.mode;
  return is_executable(is.copy.mode) != is_executable(was.mode.value_or(was.copy.mode));
}

// A file costs what the one that includes it does. `known_as` is the name of that one, or its own.
void weigh_file(Change& change, const ManagedFile* was, const ManagedFile* is, const std::string& known_as,
                Release release) {
  const PluginFile* kind = find_plugin_file(known_as);
  if (kind != nullptr && was != nullptr && is != nullptr) {
    auto meaning = compare_plugin_file(*kind, *was, *is, release);
    if (meaning.is_same) {
      change.same_meaning = !changes_mode(*was, *is);
      change.needs = Needs::nothing;
      change.why = "It means the same as before.";
      return;
    }
    if (may_show(*was) && may_show(*is)) change.settings = std::move(meaning.settings);
  }
  const bool is_unread = kind != nullptr && release < kind->since;
  const std::string name = std::exchange(change.subject, known_as);
  assign_cost(change, {.release = release, .standing = is_unread ? Standing::unused : Standing::live});
  change.subject = name;
}

}  // namespace

std::string shown_patch(const ManagedFile* before, const ManagedFile* after, const std::string& before_label,
                        const std::string& after_label) {
  for (const ManagedFile* file : {before, after}) {
    if (file != nullptr && (!may_show(*file) || file->bytes.find('\0') != std::string::npos)) return {};
  }
  const std::string patch =
      unified(before != nullptr ? before->bytes : "", after != nullptr ? after->bytes : "",
              before != nullptr ? before_label : "/dev/null", after != nullptr ? after_label : "/dev/null");
  // The two lines that name the files are left alone: `get_token` is no secret.
  const std::size_t hunks = std::min(patch.find("\n@@"), patch.size());
  const std::string_view rest = std::string_view(patch).substr(hunks);
  const ManagedFile* either = after != nullptr ? after : before;
  const bool is_settings = either != nullptr && either->name.ends_with(".conf");
  return patch.substr(0, hunks) + (is_settings ? hide_passwords(rest) : without_secrets(rest));
}

std::vector<Change> compare_files(std::span<const ManagedFile> before, std::span<const ManagedFile> after,
                                  Release release, const KnownAs& known_as) {
  std::map<std::string, std::pair<const ManagedFile*, const ManagedFile*>> pairs;
  for (const ManagedFile& file : before) pairs[file.name].first = &file;
  for (const ManagedFile& file : after) pairs[file.name].second = &file;
  std::vector<Change> changes;
  for (const auto& [name, pair] : pairs) {
    const auto [was, is] = pair;
    if (file_name_of(name) == "slurmdbd.conf") continue;
    Change change{.area = Change::Area::file,
                  .subject = name,
                  .old_value = file_summary(was),
                  .new_value = file_summary(is, was)};
    if (was == nullptr || is == nullptr) {
      change.kind = was == nullptr ? Change::Kind::added : Change::Kind::removed;
    } else if (was->bytes == is->bytes && !changes_mode(*was, *is)) {
      continue;
    }
    change.patch = shown_patch(was, is, "old/" + name, "new/" + name);
    if (was != nullptr && is != nullptr && was->bytes == is->bytes) {
      change.needs = Needs::nothing;
      change.why = "Only its mode changes.";
    } else {
      weigh_file(change, was, is, file_name_of(known_as ? known_as(name) : name), release);
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace confc::diff
