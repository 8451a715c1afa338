// The manual pages are made from the descriptions that --help prints.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/help.h"
#include "compiler/source/text.h"
#include "tests/support/folder.h"

namespace confc::cli {
namespace {

std::string roff(std::string_view text) {
  std::string result = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  bool bold = false;
  for (const char c : text) {
    if (c == '`') bold = !bold;
    result += c == '`'    ? (bold ? "\\fB" : "\\fR")
              : c == '\\' ? "\\e"
              : c == '-'  ? "\\-"
              : c == '\'' ? "\\(aq"
                          : std::string(1, c);
  }
  return result;
}

std::string roff_paragraphs(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_fields(trim(text), '\n')) {
    result += line.empty()             ? ".PP\n"
              : line.starts_with("- ") ? ".br\n" + roff(line) + "\n"
                                       : roff(line) + "\n";
  }
  return result;
}

std::string command_page(const Command& command) {
  std::string page = fmt::format(
      ".TH CONFC-{} 1 \"\" confc\n.SH NAME\nconfc\\-{} \\- {}\n.SH SYNOPSIS\n{}\n.SH DESCRIPTION\n{}.SH "
      "OPTIONS\n",
      to_upper(command.name), command.name, roff(command.summary), roff(usage_of(command)),
      roff_paragraphs(command.description));
  for (const Operand& operand : operands_of(command))
    page += fmt::format(".TP\n\\fI{}\\fR\n{}\n", operand.name, roff(operand.help));
  std::string_view group;
  for (const Option& option : options_of(command)) {
    if (std::exchange(group, option.group) != option.group) page += fmt::format(".SS {}\n", roff(group));
    page += fmt::format(
        ".TP\n{}\\fB{}\\fR{}\n{}\n", option.letter != 0 ? fmt::format("\\fB\\-{}\\fR, ", option.letter) : "",
        roff(option.name), option.value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value)),
        roff(option_help(option)));
  }
  return page + ".SH EXAMPLES\n.EX\n" + roff_paragraphs(command.example) +
         ".EE\n.SH SEE ALSO\n.BR confc (1)\n";
}

constexpr std::string_view main_page = R"(.TH CONFC 1 "" confc
.SH NAME
confc \- check, compare, preview and roll out Slurm configurations
.SH SYNOPSIS
\fBconfc\fR \fICOMMAND\fR [\fIoptions\fR]
.br
\fBconfc \-\-version\fR
.SH DESCRIPTION
confc predicts what Slurm 20.11 to 26.05 will make of a configuration, compares configurations by their
meaning, shows where jobs would run, and rolls a change out to a fleet over SSH.
.PP
\fICONFIG\fR is a slurm.conf (the files beside it come along), a folder that holds one, or a spec: see
.BR confc\-spec (5).
Options may follow the operands. With \fB\-\-format json\fR, standard output holds the JSON alone.
.SH COMMANDS
{}.SH EXIT STATUS
.TP
0
Fine.
.TP
1
The answer is no: lint errors, differences, drift, a job rejected, a rollout refused or rolled back.
.TP
2
Bad usage or unreadable input.
.TP
3
The fleet needs a person. The last lines say what to type next.
.SH FILES
.TP
\&.confc.yaml
The Slurm release, rule levels, include paths and fleet settings. The nearest one in or above the folder of
the configuration counts, up to the top of its git repository.
.SH ENVIRONMENT
.TP
NO_COLOR
Turns colour off. Text is coloured only on a terminal.
.TP
SSH_AUTH_SOCK
The agent whose keys a rollout uses.
.SH EXAMPLES
.EX
confc lint slurm.conf
confc diff slurm.conf cluster.yaml
confc place slurm.conf \-\-jobs jobs.txt
confc apply slurm.conf \-\-nodes \(aqcpu[01\-16],gpu[01\-08]\(aq
.EE
.SH SEE ALSO
.BR slurm.conf (5),
.BR gres.conf (5)
)";

TEST(Manual, PagesEqualTheHelp) {
  std::string list;
  for (const Command* command : all_commands()) {
    test::expect_generated(fmt::format("man/confc-{}.1", command->name), command_page(*command));
    list += fmt::format(".TP\n.BR confc\\-{} (1)\n{}.\n", command->name, roff(command->summary));
  }
  test::expect_generated("man/confc.1", fmt::format(main_page, list));
}

TEST(Manual, EveryHelpEndsWithAnExample) {
  for (const Command* command : all_commands()) {
    EXPECT_THAT(help_text(*command),
                ::testing::ContainsRegex(fmt::format("\nExample:\n(.*\n)*.*confc {}", command->name)));
  }
}

}  // namespace
}  // namespace confc::cli
