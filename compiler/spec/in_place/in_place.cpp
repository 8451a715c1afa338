#include "compiler/spec/in_place/in_place.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/rewrite.h"
#include "compiler/diff/diff.h"
#include "compiler/lint/lint.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/in_place/steps.h"

namespace confc::spec {
namespace {

// Each step settles in a few rounds. The limit is for steps that undo one another.
constexpr int rounds_per_effort = 24;

class ChangedFiles : public FileSystem {
 public:
  explicit ChangedFiles(const FileSystem& below) : below_(below) {}

  FileType type(const std::string& path) const override {
    const auto found = changes.find(join_path(".", path));
    if (found == changes.end()) return below_.type(path);
    return found->second ? FileType::regular : FileType::missing;
  }

  Result<std::string> read(const std::string& path) const override {
    const auto found = changes.find(join_path(".", path));
    if (found == changes.end()) return below_.read(path);
    if (!found->second) return fail({.cause = "no such file", .file = path});
    return *found->second;
  }

  std::vector<std::string> list(const std::string& folder) const override { return below_.list(folder); }

  FileChanges changes;

 private:
  const FileSystem& below_;
};

const std::string* bytes_named(const Config& config, std::string_view name) {
  const auto found = std::ranges::find(config.files, name, &ConfigFile::name);
  return found == config.files.end() ? nullptr : &found->source.bytes();
}

std::string without_heading(const std::string& text) {
  return is_generated(text) ? text.substr(std::min(text.find('\n') + 2, text.size())) : text;
}

// A file for which the spec has no section is left alone.
Result<void> edit_accounting(const Config& have, const Config& want, const std::string& folder,
                             FileChanges& changes) {
  const auto edit = [&](const auto& had, const auto& wanted, std::string_view name,
                        const auto& rewrite) -> Result<void> {
    if (!wanted) return {};
    if (had && !had->mistakes.empty()) return accounting::require_no_mistakes(had->source, had->mistakes);
    std::string text = had ? rewrite() : without_heading(wanted->source.bytes());
    if (!had || text != had->source.bytes()) changes[join_path(folder, name)] = std::move(text);
    return {};
  };
  return edit(have.accounts_file, want.accounts_file, accounting::accounts_file_name,
              [&] { return rewrite_accounts(*have.accounts_file, want.accounts_file->accounting); })
      .and_then([&] {
        return edit(have.reservations_file, want.reservations_file, accounting::reservations_file_name, [&] {
          return rewrite_reservations(*have.reservations_file, want.reservations_file->reservations);
        });
      });
}

// Files that are missing, and topology.yaml, which a spec holds as text. A new file is hand-kept from now on.
FileChanges whole_files(const Gap& gap, const std::string& folder) {
  FileChanges changes;
  for (const std::string_view name : generated_names) {
    const std::string* had = bytes_named(*gap.have.config, name);
    const std::string* wanted = bytes_named(*gap.want.config, name);
    const std::string path = join_path(folder, name);
    if (wanted == nullptr) {
      const bool in_the_way =
          name == "topology.yaml" || (name != "slurm.conf" && gap.effort == Effort::reorder &&
                                      std::ranges::count(gap.changes, name, &diff::Change::subject) != 0);
      if (had != nullptr && in_the_way) changes[path] = std::nullopt;
    } else if (had == nullptr) {
      changes[path] = without_heading(*wanted);
    } else if (name == "topology.yaml" && *had != *wanted && gap.allows([](const diff::Change& change) {
                 return change.area == diff::Change::Area::topology;
               })) {
      changes[path] = *wanted;
    }
  }
  return changes;
}

// The edits of the first step that has any.
FileChanges next_changes(const Gap& gap, const std::string& folder) {
  FileChanges changes = whole_files(gap, folder);
  for (const auto step : {mend_settings, regroup_nodes, mend_other_lines, mend_nodes,
                          add_and_remove_partitions, mend_partitions}) {
    if (!changes.empty()) break;
    Editor editor(*gap.have.config);
    step(gap, editor);
    for (auto& [path, bytes] : editor.results()) changes[join_path(".", path)] = std::move(bytes);
  }
  return changes;
}

// A line that cannot be read could say anything, so no edit is known to be right.
Result<Cluster> read_hand_kept(const FileSystem& files, const std::string& folder,
                               const LoadOptions& options) {
  auto config = load_config(files, join_path(folder, "slurm.conf"), options);
  if (!config) return fail(config.error());
  Cluster cluster = resolve(std::move(*config));
  for (const Diagnostic& error : lint::reading_errors(cluster)) {
    if (!error.stops.slurmdbd) return fail(error_of(error));
  }
  for (const Section* section : cluster.config->sections()) {
    for (const Include& include : section->includes) {
      if (include.outcome != Include::Outcome::unreadable || section->scope == Scope::slurmdbd) continue;
      const Location at = cluster.config->locate(include.span);
      return fail({"this include cannot be read: " + include.problem, at.file, at.line, at.column,
                   "Put a copy of it beside slurm.conf."});
    }
  }
  return cluster;
}

Result<FileChanges> within_folder(FileChanges changes, const FileSystem& files, const std::string& folder) {
  std::erase_if(changes, [&](const auto& change) {
    return change.second && files.read(change.first) == *change.second;
  });
  const std::string root = join_path(".", folder);
  for (const auto& change : changes) {
    const std::string& path = change.first;
    const bool inside = root == "." ? !path.starts_with('/') && !path.starts_with("../")
                                    : path.starts_with(root + '/') && !path.starts_with(root + "/../");
    if (inside) continue;
    return fail(
        {.cause = fmt::format("this included file would have to change, but it is outside {}", folder),
         .file = path,
         .remedy = "Edit it yourself, or move it into that folder."});
  }
  return changes;
}

}  // namespace

Result<FileChanges> edit_in_place(const FileSystem& files, const std::string& folder,
                                  const LoadOptions& options, const Cluster& want) {
  ChangedFiles edited(files);
  std::vector<diff::Change> left;
  for (const Effort effort : {Effort::least, Effort::exact, Effort::reorder}) {
    for (int round = 0; round < rounds_per_effort; ++round) {
      const auto have = read_hand_kept(edited, folder, options);
      if (!have) return fail(have.error());
      // A spec of accounts alone says nothing of Slurm's files.
      if (want.config->slurm.root) left = diff::compare(*have, want);
      if (left.empty()) {
        return edit_accounting(*have->config, *want.config, folder, edited.changes).and_then([&] {
          return within_folder(std::move(edited.changes), files, folder);
        });
      }
      const FileChanges next = next_changes({*have, want, left, effort}, folder);
      if (next.empty()) break;
      for (const auto& [path, bytes] : next) edited.changes[path] = bytes;
    }
  }
  return fail({.cause = fmt::format("confc found no edit for this change: {}", diff::describe(left.front())),
               .file = join_path(folder, "slurm.conf"),
               .remedy = "Make it by hand, then run the command again."});
}

}  // namespace confc::spec
