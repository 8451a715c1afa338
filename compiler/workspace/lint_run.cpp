#include "compiler/workspace/lint_run.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/lint/fix.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/parallel.h"
#include "compiler/workspace/extras.h"
#include "compiler/workspace/template_lint.h"
#include "compiler/workspace/template_targets.h"

namespace confc::workspace {
namespace {

// One fix can uncover another, as when UTF-16 becomes readable.
constexpr int max_fix_rounds = 16;

Result<LintOutcome> lint_once(const std::string& target, const LintRequest& request,
                              const FileSystem& files) {
  const auto read = [&](std::optional<Release> release) {
    auto input = load_input(files, target,
                            {release ? release : request.overrides.release, request.overrides.config_dir,
                             request.overrides.variables});
    for (const std::string& rule : request.ignored_rules) {
      if (input) input->project.lint.levels[rule] = std::nullopt;
    }
    return input;
  };
  auto input = read(request.upgrade_to);
  if (!input && !input.error().mistakes.empty()) return LintOutcome{.diagnostics = input.error().mistakes};
  if (!input) return fail(input.error());
  std::optional<Input> current;
  if (request.upgrade_to) {
    // Without a named release to start from, everything that the new one objects to is listed.
    if (auto named = read(std::nullopt); named && !named->project.lint.release_assumed)
      current = std::move(*named);
    input->project.lint.upgrade =
        lint::Upgrade{.from = current ? std::optional(current->cluster.release()) : std::nullopt};
  }
  LintOutcome outcome{.diagnostics = lint_input(*input), .checked = 1};
  if (current) {
    outcome.diagnostics = lint::new_findings(lint_input(*current), std::move(outcome.diagnostics));
    outcome.changed_defaults = lint::changed_defaults(*input->cluster.config, current->cluster.release());
  }
  const Config& config = *input->cluster.config;
  if (config.plugin_files) outcome.unchecked = config.plugin_files->unreadable;
  if (!config.slurm.root) outcome.lone_folders.push_back(config.folder);
  outcome.assumes_release = std::ranges::any_of(outcome.diagnostics, &Diagnostic::assumes_release);
  for (const ConfigFile& file : config.files) {
    if (file.is_private) outcome.private_files.insert(file.source.path());
  }
  if (request.fix) outcome.fixed_files = lint::apply_safe_fixes(config, outcome.diagnostics);
  return outcome;
}

Result<LintOutcome> lint_and_fix(const std::string& target, const LintRequest& request,
                                 const FileSystem& files, std::map<std::string, std::string>& fixed) {
  const bool is_of_template = is_template(files, target);
  if (std::string why = is_of_template ? "" : why_unchecked(files, target); !why.empty())
    return LintOutcome{.unchecked = {{.cause = std::move(why), .file = target}}};
  bool assumes_release = false;
  for (int round = 0;; ++round) {
    const MemoryFileSystem so_far(fixed, &files);
    auto outcome =
        is_of_template ? lint_template(so_far, target, request) : lint_once(target, request, so_far);
    if (!outcome) return outcome;
    assumes_release = outcome->assumes_release = assumes_release || outcome->assumes_release;
    if (outcome->fixed_files.empty() || round == max_fix_rounds) return outcome;
    for (auto& [path, bytes] : outcome->fixed_files) fixed[path] = std::move(bytes);
  }
}

}  // namespace

LintOutcome lint_all(const FileSystem& files, const LintRequest& request) {
  LintOutcome all;
  std::vector<Result<LintOutcome>> outcomes(request.targets.size());
  const auto run = [&](std::size_t i) {
    outcomes[i] = lint_and_fix(request.targets[i], request, files, all.fixed_files);
  };
  // Clusters may share a file, so each must see the fixes of those before it.
  if (request.fix) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) run(i);
  } else {
    for_each_in_parallel(outcomes.size(), run);
  }
  std::set<std::tuple<std::string, int, int, std::string>> reported;
  std::set<std::string_view> defaults;
  std::set<std::string> passed_over;
  for (Result<LintOutcome>& outcome : outcomes) {
    if (!outcome) {
      all.failures.push_back(outcome.error());
      continue;
    }
    all.assumes_release = all.assumes_release || outcome->assumes_release;
    all.checked += outcome->checked;
    for (Error& file : outcome->unchecked) {
      if (passed_over.insert(files.real_path(file.file)).second) all.unchecked.push_back(std::move(file));
    }
    all.private_files.merge(outcome->private_files);
    all.lone_folders.insert(all.lone_folders.end(), outcome->lone_folders.begin(),
                            outcome->lone_folders.end());
    for (Diagnostic& found : outcome->diagnostics) {
      const Location& at = found.location;
      if (reported.emplace(at.file, at.line, at.column, found.message).second)
        all.diagnostics.push_back(std::move(found));
    }
    for (const lint::ChangedDefault& change : outcome->changed_defaults) {
      if (defaults.insert(change.key).second) all.changed_defaults.push_back(change);
    }
  }
  return all;
}

}  // namespace confc::workspace
