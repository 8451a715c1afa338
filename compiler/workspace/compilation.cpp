#include "compiler/workspace/compilation.h"

#include <utility>

namespace confc::workspace {
namespace {

// A prolog that cannot be run drains every node that is given a job.
Result<void> check_programs(const Input& input, const std::string& path) {
  for (const ManagedFile& file : input.files.extra) {
    const auto use = input.files.uses.of(file.name);
    if (!use || use->kind != FileUse::Kind::program || is_executable(file.mode.value_or(file.copy.mode)))
      continue;
    return fail({.cause = "the spec has Slurm run this file, but it is not executable",
                 .file = join_path(folder_of(path), file.name),
                 .remedy = file.mode ? "State a mode such as 0755 for it." : "Run chmod +x on it."});
  }
  return {};
}

}  // namespace

Result<Compilation> plan_compilation(const FileSystem& files, const std::string& spec_path,
                                     const CompileRequest& request) {
  const LoadedInput input = load_input(files, spec_path, request.overrides);
  if (!input && input.error().mistakes.empty()) return fail(input.error());
  if (!input) return Compilation{.diagnostics = input.error().mistakes, .spec_is_invalid = true};
  if (!input->files.unreadable.empty()) return fail(input->files.unreadable.front());
  if (const auto runnable = check_programs(*input, spec_path); !runnable && !request.force)
    return fail(runnable.error());

  Compilation result{.diagnostics = lint_input(*input),
                     .folder = request.output.empty() ? input->spec->output : request.output,
                     .namesakes = input->files.namesakes};
  if (has_errors(result.diagnostics) && !request.force) return result;
  result.in_place = request.in_place || (request.check && is_hand_kept(files, result.folder));
  auto update = result.in_place ? plan_in_place(files, *input, result.folder)
                                : plan_generated(files, *input, result.folder);
  if (!update) return fail(update.error());
  // git keeps no more of a mode than the execute bit, so a clone's output is not stale for the rest.
  if (request.check)
    std::erase_if(update->files, [](const FileUpdate& file) { return file.only_permissions; });
  result.update = std::move(*update);
  return result;
}

}  // namespace confc::workspace
