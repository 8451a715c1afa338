#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/input.h"
#include "cli/render/diagnostics.h"
#include "cli/render/github.h"
#include "cli/render/sarif.h"
#include "compiler/diff/unified.h"
#include "compiler/source/encoding.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"
#include "compiler/workspace/lint_run.h"
#include "compiler/workspace/names.h"
#include "compiler/workspace/targets.h"

namespace confc::cli {
namespace {

using workspace::LintOutcome;
using workspace::LintRequest;

Result<LintRequest> lint_request(const Arguments& arguments) {
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  LintRequest request{.fix = arguments.has("--fix") || arguments.has("--diff"), .overrides = *overrides};
  if (arguments.has("--diff") && arguments.value("--format", "text") != "text") {
    return fail("--diff prints a patch, so it takes no other --format");
  }
  for (const std::string& list : arguments.values("--ignore")) {
    for (const std::string_view name : split(list)) {
      if (const auto rule = workspace::rule_named(name); !rule) return fail(rule.error());
      request.ignored_rules.emplace_back(name);
    }
  }
  if (arguments.has("--upgrade-to")) {
    const auto release = workspace::release_named(arguments.value("--upgrade-to"));
    if (!release) return fail(release.error());
    request.upgrade_to = *release;
  }
  const auto paths = arguments.has("PATH") ? arguments.values("PATH") : std::vector<std::string>{"."};
  request.targets = workspace::lint_targets(disk(), paths, *overrides, arguments.has("--skip-other-files"));
  return request;
}

std::size_t count_of(const LintOutcome& outcome, Severity severity) {
  return static_cast<std::size_t>(std::ranges::count(outcome.diagnostics, severity, &Diagnostic::severity));
}

void print_lint_text(const LintOutcome& outcome, const Console& console) {
  print_diagnostics(console, outcome.diagnostics);
  const auto shown = [](std::string_view value) { return value.empty() ? "nothing" : value; };
  for (const lint::ChangedDefault& change : outcome.changed_defaults) {
    console.out << fmt::format("{} is not set, and its default changes from {} to {}.\n", change.key,
                               shown(change.before), shown(change.after));
  }
  for (const auto& file : outcome.fixed_files) console.out << "Fixed " << printable(file.first) << ".\n";
  for (const std::string& folder : outcome.lone_folders) {
    console.out << fmt::format("There is no {}, so nothing was checked against it.\n",
                               printable(join_path(folder, "slurm.conf")));
  }
  for (const Error& file : outcome.unchecked)
    console.out << printable(fmt::format("{} was not checked: {}.", file.file, file.cause)) << '\n';
  if (outcome.assumes_release) print_assumed_release(console);
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (const std::size_t count = count_of(outcome, severity))
      counts.push_back(counted(count, to_string(severity)));
  }
  if (counts.empty() && (!outcome.failures.empty() || (outcome.checked == 0 && !outcome.unchecked.empty())))
    return;
  const auto fixable =
      std::ranges::count_if(outcome.diagnostics, [](const auto& d) { return d.fix && d.fix->safe; });
  console.out << (counts.empty() ? "No problems found" : join(counts, ", "))
              << (fixable > 0 ? fmt::format("; --fix mends {}", fixable) : "") << ".\n";
}

Json lint_json(const LintOutcome& outcome) {
  Json json{{"diagnostics", diagnostics_json(outcome.diagnostics)},
            {"fixed_files", Json::array()},
            {"changed_defaults", Json::array()},
            {"unchecked", Json::array()}};
  for (const Error& file : outcome.unchecked)
    json["unchecked"].push_back({{"file", file.file}, {"why", printable(file.cause)}});
  for (const auto& file : outcome.fixed_files) json["fixed_files"].push_back(file.first);
  for (const lint::ChangedDefault& change : outcome.changed_defaults) {
    json["changed_defaults"].push_back({{"key", change.key}, {"old", change.before}, {"new", change.after}});
  }
  return json;
}

void print_lint_report(const LintOutcome& outcome, const std::string& format, const Console& console) {
  if (format == "json") return print_json(console.out, lint_json(outcome));
  if (format == "sarif") return print_json(console.out, sarif_log(outcome.diagnostics, outcome.failures));
  if (format != "github") return print_lint_text(outcome, console);
  print_github_annotations(console.out, outcome.diagnostics);
  for (const Error& failure : outcome.failures) print_github_failure(console.out, failure);
}

Result<void> print_fix_patch(const LintOutcome& outcome, const Console& console) {
  for (const auto& [path, after] : outcome.fixed_files) {
    const auto before = disk().read(path);
    if (!before) return fail(before.error());
    if (outcome.private_files.contains(path)) {
      console.out << fmt::format("{} would be fixed. It is private, so the patch is not shown.\n", path);
      continue;
    }
    console.out << (is_utf16(encoding_of(*before))
                        ? fmt::format("{} would be converted from UTF-16 to UTF-8.\n", path)
                        : hide_passwords(diff::unified(*before, after, path, path)));
  }
  return {};
}

Result<Exit> run_lint(const Arguments& arguments, Console& console) {
  const auto request = lint_request(arguments);
  if (!request) return fail(request.error());
  const LintOutcome outcome = lint_all(disk(), *request);
  const std::string format = arguments.value("--format");
  // A CI job uploads these two formats whatever the status, so they are never left empty.
  const bool is_uploaded = format == "sarif" || format == "github";
  if (outcome.failures.size() == 1 && request->targets.size() == 1 && !is_uploaded)
    return fail(outcome.failures.front());
  const bool preview = arguments.has("--diff");
  if (preview) {
    if (const auto printed = print_fix_patch(outcome, console); !printed) return fail(printed.error());
  } else {
    for (const auto& [path, bytes] : outcome.fixed_files) {
      if (const auto written = write_file(path, bytes); !written) return fail(written.error());
    }
    print_lint_report(outcome, format, console);
  }
  for (const Error& failure : outcome.failures) print_error(console, failure);
  if (!outcome.failures.empty()) return Exit::bad_input;
  const bool failed = has_errors(outcome.diagnostics) || (preview && !outcome.fixed_files.empty()) ||
                      (arguments.has("--strict") && count_of(outcome, Severity::warning) > 0);
  return failed ? Exit::no : Exit::ok;
}

}  // namespace

extern const Command lint_command{
    .name = "lint",
    .summary = "Predict what Slurm will make of a configuration",
    .description =
        "Checks slurm.conf and its includes, every other file that Slurm reads, Lua scripts and the programs "
        "beside them, each alone and against the others. It asks nothing of this machine, so it works in a "
        "repository.\n\n"
        "An error means that a daemon will not start or a node will register as invalid. A warning means "
        "that Slurm "
        "starts but complains, ignores the line or harms users. A note is advice. Errors give exit status 1.",
    .example = "confc lint slurm.conf --slurm-version 24.11\nconfc lint --upgrade-to 26.05 --fix",
    .operands =
        [] {
          return std::vector<Operand>{
              {"PATH",
               "One of Slurm's files, a file that they include, a template of either, a spec, or a folder "
               "with clusters in or below it. Default: the current folder",
               false, true}};
        },
    .options =
        [] {
          return with_input_options({
              format_option({"text", "json", "sarif", "github"}),
              {"--fix", "", "Apply the safe fixes, and report what is left"},
              {"--diff", "", "Print the safe fixes as a patch and change nothing; exit 1 if there are any"},
              {"--upgrade-to", "RELEASE", "Report what an upgrade to this release breaks"},
              {.name = "--ignore",
               .value = "RULE",
               .help = "Turn rules off; part several with commas",
               .repeats = true},
              {"--strict", "", "Exit 1 on warnings too"},
              {"--skip-other-files", "",
               "Pass over files that are not Slurm's and that no slurm.conf includes"},
          });
        },
    .run = run_lint,
};

}  // namespace confc::cli
