#include <algorithm>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/input.h"
#include "cli/render/diagnostics.h"
#include "compiler/source/text.h"
#include "compiler/workspace/compilation.h"
#include "compiler/workspace/targets.h"

namespace confc::cli {
namespace {

using workspace::FileUpdate;
using workspace::FolderUpdate;

struct CompileReport {
  std::vector<Diagnostic> diagnostics;
  Json files = Json::array();
  std::vector<std::string> lines;

  void add(const std::string& path, std::string_view state, const std::string& remark = {}) {
    files.push_back({{"path", path}, {"state", state}});
    lines.push_back(printable(fmt::format("{} {}{}", state, path, remark.empty() ? "" : ": " + remark)));
  }
};

Exit report_stale(const FolderUpdate& update, CompileReport& report) {
  for (const FileUpdate& file : update.files) report.add(file.path, "stale");
  return update.files.empty() && update.strays.empty() ? Exit::ok : Exit::no;
}

// Returns where the original was kept, if it was.
Result<std::string> carry_out(const FileUpdate& update) {
  std::string kept;
  if (update.keep_original) {
    const auto copied = disk().read(update.path).and_then([&](const std::string& bytes) {
      kept = path_for_original(disk(), update, bytes);
      return write_file(kept, bytes, disk().mode(update.path));
    });
    if (!copied) return fail(copied.error());
  }
  const auto done =
      update.bytes ? write_file(update.path, *update.bytes, update.mode) : remove_file(update.path);
  return done.map([&] { return kept; });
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

Result<Exit> compile_one(const std::string& path, const workspace::CompileRequest& request,
                         CompileReport& report) {
  const auto planned = plan_compilation(disk(), path, request);
  if (!planned) return fail(planned.error());
  const bool check = request.check;
  const std::string& folder = planned->folder;
  const std::optional<FolderUpdate>& update = planned->update;
  report.diagnostics.insert(report.diagnostics.end(), planned->diagnostics.begin(),
                            planned->diagnostics.end());
  if (planned->spec_is_invalid) return Exit::bad_input;
  if (!update) {
    if (!check) report.lines.emplace_back("Nothing was written. Mend the errors, or use --force.");
    return Exit::no;
  }
  for (const Error& namesake : planned->namesakes) report.lines.push_back(printable(to_string(namesake)));
  auto exit = check ? report_stale(*update, report) : write_folder(*update, report);
  for (const std::string& stray : update->strays) {
    report.add(stray, "stray", "Slurm would read it, but the spec does not describe it");
  }
  if (update->files.empty() && update->strays.empty()) {
    report.lines.push_back(printable(folder) + " is up to date");
  } else if (check && !update->files.empty()) {
    report.lines.push_back(printable(fmt::format("Run: confc compile {}{}{}", path,
                                                 request.output.empty() ? "" : " -o " + folder,
                                                 planned->in_place ? " --in-place" : "")));
  }
  return exit;
}

Result<Exit> run_compile(const Arguments& arguments, Console& console) {
  if (arguments.has("--output") && arguments.value("--output").empty()) return fail("-o needs a folder");
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  const workspace::CompileRequest request{.output = arguments.value("--output"),
                                          .force = arguments.has("--force"),
                                          .check = arguments.has("--check"),
                                          .in_place = arguments.has("--in-place"),
                                          .overrides = *overrides};
  const auto paths =
      arguments.has("SPEC") ? arguments.values("SPEC") : std::vector<std::string>{"cluster.yaml"};
  const auto specs = workspace::spec_targets(disk(), paths, request.check && request.output.empty());
  if (!specs) return fail(specs.error());
  if (specs->size() > 1 && !request.output.empty())
    return fail("-o takes the files of one spec, not of several");
  CompileReport report;
  Result<Exit> worst = Exit::ok;
  for (auto path = specs->begin(); worst && path != specs->end(); ++path) {
    worst = compile_one(*path, request, report).map([&](Exit exit) { return std::max(exit, *worst); });
  }
  if (arguments.value("--format") == "json") {
    if (worst)
      print_json(console.out,
                 {{"diagnostics", diagnostics_json(report.diagnostics)}, {"files", report.files}});
    return worst;
  }
  // Whatever gives status 2 is said on standard error.
  print_diagnostics(worst == Exit::bad_input ? Console{console.in, console.err, console.err} : console,
                    report.diagnostics);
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
