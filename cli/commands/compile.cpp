#include "compiler/spec/compile.h"

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/input.h"
#include "cli/output_folder.h"
#include "cli/render/diagnostics.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

struct CompileReport {
  std::vector<Diagnostic> diagnostics;
  Json files = Json::array();
  std::vector<std::string> lines;

  void add(const std::string& path, std::string_view state, const std::string& remark = {}) {
    files.push_back({{"path", path}, {"state", state}});
    lines.push_back(printable(fmt::format("{} {}{}", state, path, remark.empty() ? "" : ": " + remark)));
  }
};

// The spec in or above a folder, up to the top of its git repository.
std::string nearest_spec(const std::string& folder) {
  for (const std::string& at : folders_above(disk(), folder)) {
    for (const char* name : {"cluster.yaml", "cluster.yml"}) {
      if (disk().type(join_path(at, name)) == FileType::regular) return join_path(at, name);
    }
  }
  return {};
}

// pre-commit passes the files that changed, so --check takes any file for the spec above it.
Result<std::vector<std::string>> specs_to_compile(const Arguments& arguments) {
  std::vector<std::string> operands = arguments.values("SPEC");
  if (operands.empty()) operands.emplace_back("cluster.yaml");
  std::vector<std::string> specs;
  for (const std::string& operand : operands) {
    const FileType type = disk().type(operand);
    std::string path =
        type == FileType::folder ? join_path(operand, "cluster.yaml") : join_path(".", operand);
    // Before any spec is compiled: without its -o, `compile cluster.yaml out` would write beside the spec.
    if (disk().type(path) == FileType::missing) {
      return fail({.cause = "no such file",
                   .file = path,
                   .remedy = operands.size() > 1 ? "The folder to write to goes after -o."
                                                 : "`confc import` writes a spec for a slurm.conf."});
    }
    if (!spec::is_spec_path(path)) {
      if (!arguments.has("--check") || arguments.has("--output")) {
        return fail({.cause = "this is no spec",
                     .file = operand,
                     .remedy = "A spec's name ends in .yaml. `confc import` writes one for a slurm.conf."});
      }
      path = nearest_spec(folder_of(path));
    }
    if (!path.empty() && std::ranges::find(specs, path) == specs.end()) specs.push_back(path);
  }
  if (specs.size() > 1 && arguments.has("--output"))
    return fail("-o takes the files of one spec, not of several");
  return specs;
}

// A prolog that cannot be run drains every node that is given a job.
Result<void> check_programs(const Input& input, const std::string& path) {
  for (const ManagedFile& file : input.files.extra) {
    const auto use = input.files.uses.of(file.name);
    if (!use || use->kind != workspace::FileUse::Kind::program ||
        is_executable(file.mode.value_or(file.copy.mode)))
      continue;
    return fail({.cause = "the spec has Slurm run this file, but it is not executable",
                 .file = join_path(folder_of(path), file.name),
                 .remedy = file.mode ? "State a mode such as 0755 for it." : "Run chmod +x on it."});
  }
  return {};
}

Exit report_stale(const FolderUpdate& update, CompileReport& report) {
  for (const FileUpdate& file : update.files) report.add(file.path, "stale");
  return update.files.empty() && update.strays.empty() ? Exit::ok : Exit::no;
}

Result<Exit> write_folder(const FolderUpdate& update, CompileReport& report) {
  for (const FileUpdate& file : update.files) {
    const auto kept = carry_out(file);
    if (!kept) return fail(kept.error());
    report.add(file.path, file.bytes ? "wrote" : "removed",
               kept->empty() ? "" : "the old file is now " + *kept);
    if (!kept->empty()) report.files.back()["original"] = *kept;
  }
  return Exit::ok;
}

Result<Exit> compile_one(const std::string& path, const Arguments& arguments, CompileReport& report) {
  const auto input = read_input(path, arguments);
  if (!input) return fail(input.error());
  if (!input->files.unreadable.empty()) return fail(input->files.unreadable.front());
  const bool force = arguments.has("--force");
  const bool check = arguments.has("--check");
  if (const auto runnable = check_programs(*input, path); !runnable && !force) return fail(runnable.error());
  const std::vector<Diagnostic> found = lint_input(*input);
  report.diagnostics.insert(report.diagnostics.end(), found.begin(), found.end());
  if (has_errors(found) && !force) {
    if (!check) report.lines.emplace_back("Nothing was written. Mend the errors, or use --force.");
    return Exit::no;
  }

  const std::string folder = arguments.value("--output", input->spec->output);
  const bool in_place = arguments.has("--in-place") || (check && is_hand_kept(folder));
  auto update = in_place ? plan_in_place(*input, folder) : plan_generated(*input, folder);
  if (!update) return fail(update.error());
  // git keeps no more of a mode than the execute bit, so a clone's output is not stale for the rest.
  if (check) std::erase_if(update->files, [](const FileUpdate& file) { return file.only_permissions; });
  for (const Error& namesake : input->files.namesakes) report.lines.push_back(printable(to_string(namesake)));
  auto exit = check ? report_stale(*update, report) : write_folder(*update, report);
  for (const std::string& stray : update->strays) {
    report.add(stray, "stray", "Slurm would read it, but the spec does not describe it");
  }
  if (update->files.empty() && update->strays.empty()) {
    report.lines.push_back(printable(folder) + " is up to date");
  } else if (check && !update->files.empty()) {
    report.lines.push_back(printable(fmt::format("Run: confc compile {}{}{}", path,
                                                 arguments.has("--output") ? " -o " + folder : "",
                                                 in_place ? " --in-place" : "")));
  }
  return exit;
}

Result<Exit> run_compile(const Arguments& arguments, Console& console) {
  if (arguments.has("--output") && arguments.value("--output").empty()) return fail("-o needs a folder");
  const auto specs = specs_to_compile(arguments);
  if (!specs) return fail(specs.error());
  CompileReport report;
  Result<Exit> worst = Exit::ok;
  for (auto path = specs->begin(); worst && path != specs->end(); ++path) {
    worst = compile_one(*path, arguments, report).map([&](Exit exit) { return std::max(exit, *worst); });
  }
  if (arguments.value("--format") == "json") {
    if (worst)
      print_json(console.out,
                 {{"diagnostics", diagnostics_json(report.diagnostics)}, {"files", report.files}});
    return worst;
  }
  print_diagnostics(console, report.diagnostics);
  if (std::ranges::any_of(report.diagnostics, &Diagnostic::assumes_release)) print_assumed_release(console);
  for (const std::string& line : report.lines) console.out << line << '\n';
  return worst;
}

}  // namespace

extern const Command compile_command{
    .name = "compile",
    .summary = "Write Slurm's files from a spec",
    .description =
        "Writes slurm.conf and, where the spec needs them, gres.conf, topology.conf, cgroup.conf, and copies "
        "the scripts and other files that belong to it. The result is linted first, and findings name the "
        "spec's own line. On errors nothing is "
        "written.\n\n"
        "Each file is replaced atomically. A hand-written file that is in the way is kept as NAME.orig.\n\n"
        "With --check, any other file stands for the nearest cluster.yaml in or above its folder, and is "
        "skipped "
        "if there is none. Hand-kept files are then compared by meaning, generated ones byte for byte.",
    .example =
        "confc compile cluster.yaml -o out\n"
        "confc compile cluster.yaml -o out --check\n"
        "confc compile cluster.yaml -o /etc/slurm --in-place",
    .operands =
        [] {
          return std::vector<Operand>{{"SPEC", "A spec or its folder. Default: cluster.yaml", false, true}};
        },
    .options =
        [] {
          return with_input_options(
              {{"--output", "DIR", "The folder to write to. Default: the spec's `output`, else its folder",
                'o'},
               {"--force", "", "Write even if lint finds errors, and exit with 0"},
               {"--check", "", "Write nothing, and exit with 1 if the folder is stale"},
               {"--in-place", "",
                "Make the smallest edits to hand-kept files, keeping comments and includes"},
               format_option()});
        },
    .run = run_compile,
};

}  // namespace confc::cli
