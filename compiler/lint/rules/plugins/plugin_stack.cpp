#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/model/plugin_files.h"
#include "compiler/source/encoding.h"
#include "compiler/source/glob.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 3> stack_keywords{"required", "optional", "include"};

void report_unknown_keyword(const StackWord& first, Report& report) {
  const std::string_view word = std::string_view(first.text).substr(leading_mark(first.text).size());
  const std::string meant(nearest(word, stack_keywords));
  Finding& finding = report.warning(
      first.span,
      word.size() < first.text.size()
          ? "Slurm ignores this line, which begins with an invisible byte-order mark"
          : "Slurm ignores this line, which begins with none of `required`, `optional` and `include`",
      meant.empty() ? "Write `required PLUGIN`, with its arguments on the same line."
                    : fmt::format("Write `{}`, in lower case.", meant));
  if (!meant.empty()) finding.with_fix({"write " + meant, {{first.span, meant}}, iequals(word, meant)});
}

// True when the file has them, which is then its only finding.
bool report_carriage_returns(const Config& config, const StackLine& line, Report& report) {
  const StackWord& last = line.words.back();
  if (!last.text.ends_with('\r')) return false;
  const std::string& bytes = config.files[last.span.file].source.bytes();
  std::string mended = bytes;
  std::erase(mended, '\r');
  const bool is_fatal = std::ranges::any_of(read_plugin_stack(bytes), [](const StackLine& each) {
    return each.words.size() > 1 && each.words[0].text == "required" && each.words[1].text.ends_with('\r');
  });
  Finding& finding = report.warning(
      last.span, "lines end in a carriage return, as on Windows, which Slurm takes for part of the last word",
      "Save it with Unix line endings; `--fix` does.");
  finding.with_fix({"end lines with a newline alone",
                    {{{last.span.file, 0, static_cast<std::uint32_t>(bytes.size())}, mended}},
                    bytes.find("\r\n") != std::string::npos});
  if (is_fatal) {
    finding.severity = Severity::error;
    finding.stops = stops_slurmd;
  }
  return true;
}

void check_stack_include(const StackLine& line, Report& report) {
  using enum StackLine::Outcome;
  const StackWord& pattern = line.words[1];
  if (line.outcome == cycle || line.outcome == too_deep) {
    report.error(pattern.span, stops_slurmd,
                 line.outcome == cycle
                     ? fmt::format("`{}` matches a file that is already being read", pattern.text)
                     : fmt::format("includes nest more than {} deep", max_include_depth),
                 "Keep the included files in a folder of their own, such as plugstack.conf.d.");
  } else if (line.words.size() > 2) {
    report.warning(line.words[2].span, "Slurm ignores what follows the first pattern",
                   "Write one `include` line for each.");
  } else if (line.outcome == no_match && !is_glob(pattern.text)) {
    report.warning(pattern.span,
                   fmt::format("there is no `{}`, so Slurm silently includes nothing", pattern.text),
                   "Correct the path. A relative one starts from the folder of this file.");
  }
}

void check_stack_plugin(const StackLine& line, std::map<std::string, Span>& listed, Report& report) {
  const StackWord& plugin = line.words[1];
  if (plugin.text.starts_with('"') || plugin.text.starts_with('\'')) {
    const std::string message = "Slurm takes the quotes as part of the plugin's name";
    line.words[0].text == "required" ? report.error(plugin.span, stops_slurmd, message, "Remove them.")
                                     : report.warning(plugin.span, message, "Remove them.");
  } else if (line.words.back().text == "\\") {
    report.warning(line.words.back().span, "a backslash does not continue a line of plugstack.conf",
                   "Put all of the plugin's arguments on its line.");
  }
  std::string whole;
  for (const StackWord& word : std::span(line.words).subspan(1)) whole += word.text + ' ';
  if (const auto [first, fresh] = listed.emplace(whole, plugin.span); !fresh) {
    report
        .warning(plugin.span, fmt::format("`{}` is loaded twice", plugin.text),
                 "Delete one of the two lines.")
        .with_related(first->second, "The first line");
  }
}

void check_plugin_stack(const Context& context, Report& report) {
  if (!context.config.plugin_files) return;
  std::map<std::string, Span> listed;
  std::map<FileId, bool> is_explained;
  for (const StackLine& line : context.config.plugin_files->stack) {
    const StackWord& first = line.words.front();
    bool& explained = is_explained[first.span.file];
    if (!explained && is_utf16(encoding_of(context.config.files[first.span.file].source.bytes()))) {
      report.warning({first.span.file, 0, 0}, "the file is UTF-16, so Slurm ignores its lines",
                     "Save it as UTF-8.");
      explained = true;
    }
    explained = explained || report_carriage_returns(context.config, line, report);
    if (explained) continue;
    if (std::ranges::count(stack_keywords, first.text) == 0) {
      report_unknown_keyword(first, report);
    } else if (line.words.size() == 1) {
      report.warning(first.span, fmt::format("Slurm ignores this line: nothing follows `{}`", first.text),
                     "Name a file, or delete the line.");
    } else if (first.text == "include") {
      check_stack_include(line, report);
    } else {
      check_stack_plugin(line, listed, report);
    }
  }
}

}  // namespace

extern const Rule plugin_stack_rule{
    .name = "plugin-stack",
    .summary = "A line of plugstack.conf does not load what it seems to.",
    .explanation =
        "Each line is `required PLUGIN`, `optional PLUGIN` or `include PATTERN`, in lower case and without "
        "quotes. Slurm logs any other line and goes on without the plugin. A required plugin that cannot be "
        "loaded stops slurmd and every submission. A pattern may match nothing.",
    .bad = "--- plugstack.conf\nRequired spank_pyxis.so\n",
    .good = "--- plugstack.conf\nrequired spank_pyxis.so\ninclude /etc/slurm/plugstack.conf.d/*.conf\n",
    .check = check_plugin_stack,
};

}  // namespace confc::lint
