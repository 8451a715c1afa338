#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/costs.h"
#include "compiler/diff/diff.h"
#include "compiler/diff/unified.h"
#include "compiler/source/file_system.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

std::optional<std::string> file_summary(const ManagedFile* file) {
  if (file == nullptr) return std::nullopt;
  return counted(file->bytes.size(), "byte") + (file->mode ? fmt::format(", mode {:04o}", *file->mode) : "");
}

bool can_be_shown(const ManagedFile* file) {
  return file == nullptr || (file->bytes.find('\0') == std::string::npos && !file->name.ends_with(".key") &&
                             file->bytes.find("PRIVATE KEY-----") == std::string::npos);
}

}  // namespace

std::vector<Change> compare_files(std::span<const ManagedFile> before, std::span<const ManagedFile> after,
                                  Release release) {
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
                  .new_value = file_summary(is)};
    if (was == nullptr || is == nullptr) {
      change.kind = was == nullptr ? Change::Kind::added : Change::Kind::removed;
    } else if (was->bytes == is->bytes && (!was->mode || !is->mode || was->mode == is->mode)) {
      continue;
    }
    if (can_be_shown(was) && can_be_shown(is)) {
      change.patch = without_secrets(unified(was != nullptr ? was->bytes : "", is != nullptr ? is->bytes : "",
                                             was != nullptr ? "old/" + name : "/dev/null",
                                             is != nullptr ? "new/" + name : "/dev/null"));
    }
    assign_cost(change, {.release = release});
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace confc::diff
