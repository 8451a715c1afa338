#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/model/managed_file.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_line_ends(FileId id, std::string_view text, const std::string& harm, Report& report) {
  const std::size_t first = text.find("\r\n");
  if (first == std::string_view::npos) return;
  // Python and Perl mind them only on the first line.
  const std::string_view interpreter = text.substr(0, text.find('\n'));
  if (first > interpreter.size() && interpreter.find("sh") == std::string_view::npos) return;
  Fix fix{.description = "end lines with a newline alone", .safe = true};
  for (std::size_t at = first; at != std::string_view::npos; at = text.find("\r\n", at + 2)) {
    const auto begin = static_cast<std::uint32_t>(at);
    fix.edits.push_back({{id, begin, begin + 1}, ""});
  }
  // Further down, a here-document may mean them.
  fix.safe = first < interpreter.size();
  report
      .warning(fix.edits.front().span,
               "the line ends in a carriage return, as on Windows" +
                   (fix.safe ? harm : ", which the shell takes for part of its last word"),
               "Save it with Unix line endings.")
      .with_fix(fix);
}

void check_interpreter(const Config& config, FileId id, const std::string& harm, Report& report) {
  const std::string_view text = config.files[id].source.bytes();
  const Span first_line = rest_of_line(config, id, 1);
  if (text.starts_with("#!")) {
    if (trim(text.substr(2, text.find('\n') - 2)).starts_with('/'))
      return check_line_ends(id, text, harm, report);
    report.warning(first_line, "the interpreter after `#!` is not an absolute path" + harm,
                   "Write it like `#!/bin/bash`.");
    return;
  }
  const std::size_t mark = leading_mark(text).size();
  const std::size_t start = text.find_first_not_of(" \t\r\n", mark);
  if (start != std::string_view::npos && text.substr(start).starts_with("#!")) {
    const Span before{id, 0, static_cast<std::uint32_t>(start)};
    report
        .warning(before,
                 fmt::format("{} stands before `#!`{}", mark > 0 ? "an invisible byte-order mark" : "a blank",
                             harm),
                 "Make `#!` the first two bytes; `--fix` does.")
        .with_fix({"begin with #!", {{before, ""}}, true});
  } else {
    report.warning(
        first_line, "the script does not begin with `#!`" + harm,
        "Slurm starts it without a shell. Make the first line `#!/bin/bash`, or another interpreter.");
  }
}

void check_unrunnable_script(const Context& context, Report& report) {
  for (FileId id = 0; id < context.config.files.size(); ++id) {
    const ConfigFile& file = context.config.files[id];
    if (file.format != FileFormat::program) continue;
    const std::string harm =
        fmt::format(", so {} cannot run it", file.run_by.empty() ? "Linux" : file.run_by);
    if (is_utf16(encoding_of(file.source.bytes()))) {
      report.warning({id, 0, 0}, "the script is UTF-16" + harm, "Save it as UTF-8.");
    } else if (file.source.bytes().starts_with("#!") || file.source.bytes().find('\0') == std::string::npos) {
      check_interpreter(context.config, id, harm, report);
    }
    if (!file.run_by.empty() && file.mode && !is_executable(*file.mode)) {
      report.warning({id, 0, 0}, "the file is not executable" + harm,
                     "Run `chmod +x` on it, or state a mode such as 0755 in `extra_files`.");
    }
  }
}

}  // namespace

extern const Rule unrunnable_script_rule{
    .name = "unrunnable-script",
    .severity = Severity::warning,
    .summary = "A script that Slurm runs lacks `#!` or the execute bit, or has Windows line ends.",
    .explanation =
        "The daemons start, but a prolog or an epilog that cannot be run drains each node that gets a job. "
        "Only scripts in the configuration's own folder are checked. A pattern such as `prolog.d/*` has "
        "Slurm run every file that it matches, a README too.",
    .bad = "Prolog=/etc/slurm/prolog.sh\n--- prolog.sh\nmkdir -p /scratch/$SLURM_JOB_ID\n",
    .good = "Prolog=/etc/slurm/prolog.sh\n--- prolog.sh\n#!/bin/bash\nmkdir -p /scratch/$SLURM_JOB_ID\n",
    .check = check_unrunnable_script,
};

}  // namespace confc::lint
