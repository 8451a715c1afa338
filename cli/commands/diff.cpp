#include <ostream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/input.h"
#include "cli/render/changes.h"
#include "cli/render/json.h"
#include "cli/render/style.h"
#include "compiler/source/text.h"
#include "compiler/workspace/comparison.h"

namespace confc::cli {
namespace {

void print_comparison(const workspace::Comparison& comparison, const Arguments& arguments,
                      const Console& console) {
  for (const std::string& warning : comparison.warnings)
    console.err << "confc: " << printable(warning) << '\n';
  const std::string format = arguments.value("--format");
  const std::vector<diff::Change>& changes = comparison.changes;
  if (format == "json") {
    print_json(console.out, {{"slurm_version", to_string(comparison.release)},
                             {"needs", to_string(diff::most_needed(changes))},
                             {"changes", changes_json(changes)},
                             {"warnings", comparison.warnings}});
    return;
  }
  const std::string release =
      fmt::format("Slurm {}{}", to_string(comparison.release),
                  comparison.release_assumed ? " (assumed; see --slurm-version)" : "");
  if (format == "markdown") {
    console.out << changes_markdown(changes)
                << (changes.empty() ? "" : "\nThese are the costs on " + release + ".\n");
  } else if (!changes.empty()) {
    print_changes(console, changes);
    console.out << '\n' << release << ": " << changes_summary(changes) << ".\n";
  }
}

// git passes PATH OLD-FILE OLD-HEX OLD-MODE NEW-FILE NEW-HEX NEW-MODE, and for a rename two more. It stops
// at the first driver that does not exit with 0, so here neither a difference nor a bad version is a failure.
Exit run_as_git_driver(const std::vector<std::string>& words, const Arguments& arguments, Console& console) {
  const std::string& path = words.size() > 7 ? words[7] : words[0];
  const std::string title = words.size() > 7 ? words[0] + " → " + path : path;
  console.out << styled(console, Style::bold, "confc diff " + printable(title)) << '\n';
  const auto comparison = overrides_of(arguments).and_then([&](const workspace::Overrides& overrides) {
    return workspace::compare_versions(disk(), path, {words[1], words[3]}, {words[4], words[6]}, overrides);
  });
  if (!comparison) {
    console.out << "Not compared: " << printable(to_string(comparison.error())) << '\n';
  } else {
    print_comparison(*comparison, arguments, console);
    if (comparison->changes.empty() && arguments.value("--format", "text") == "text") {
      console.out << "The text differs, but not its meaning.\n";
    }
  }
  return Exit::ok;
}

Result<Exit> run_diff(const Arguments& arguments, Console& console) {
  std::vector<std::string> words = arguments.values("GIT");
  words.insert(words.begin(), {arguments.value("OLD"), arguments.value("NEW")});
  if (words.size() == 7 || words.size() == 9) return run_as_git_driver(words, arguments, console);
  if (words.size() != 2) return fail(fmt::format("diff compares two configurations, not {}", words.size()));
  const auto comparison = overrides_of(arguments).and_then([&](const workspace::Overrides& overrides) {
    return workspace::compare_paths({disk(), words[0]}, {disk(), words[1]}, overrides);
  });
  if (!comparison) return fail(comparison.error());
  print_comparison(*comparison, arguments, console);
  return comparison->changes.empty() ? Exit::ok : Exit::no;
}

}  // namespace

extern const Command diff_command{
    .name = "diff",
    .summary = "Compare what two configurations mean, and say what each change costs",
    .description =
        "Compares meaning, not text: order that does not matter, case, aliases, spellings, DEFAULT lines, "
        "includes "
        "and defaults written out make no difference. Each change says what it needs on that Slurm release "
        "(nothing, reconfigure, restart or manual), whether it may lose jobs, and why. Exits with 1 when "
        "there "
        "are changes.\n\n"
        "With the seven operands that git passes, it works as a git diff driver and exits with 0.",
    .example =
        "confc diff /etc/slurm cluster.yaml\nconfc diff main:etc etc\nconfc diff old/slurm.conf slurm.conf "
        "--format markdown\n"
        "git config diff.slurm.command 'confc diff'",
    .operands =
        [] {
          return std::vector<Operand>{
              {"OLD",
               "A slurm.conf, a folder that holds one, or a spec; as REV:PATH, that of a git revision"},
              {"NEW", "Another of these"},
              {"GIT", "The further operands that git passes to a diff driver", false, true}};
        },
    .options = [] { return with_input_options({format_option({"text", "json", "markdown"})}); },
    .run = run_diff,
};

}  // namespace confc::cli
