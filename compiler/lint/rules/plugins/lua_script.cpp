#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/lua.h"
#include "compiler/lint/support/plugins.h"
#include "compiler/source/encoding.h"
#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

struct CalledFunctions {
  std::string_view script;
  std::string_view names;
  Release since = oldest_release;
};

constexpr std::array called_functions{
    CalledFunctions{"job_submit.lua", "slurm_job_submit,slurm_job_modify"},
    CalledFunctions{"cli_filter.lua", "slurm_cli_setup_defaults,slurm_cli_pre_submit,slurm_cli_post_submit"},
    CalledFunctions{"jobcomp.lua", "slurm_jobcomp_log_record"},
    CalledFunctions{"scrun.lua", "slurm_scrun_stage_in,slurm_scrun_stage_out"},
    CalledFunctions{"burst_buffer.lua",
                    "slurm_bb_job_process,slurm_bb_pools,slurm_bb_job_teardown,slurm_bb_setup,"
                    "slurm_bb_data_in,slurm_bb_real_size,slurm_bb_paths,slurm_bb_pre_run,slurm_bb_post_run,"
                    "slurm_bb_data_out,slurm_bb_get_status"},
    CalledFunctions{"burst_buffer.lua", "slurm_bb_test_data_in,slurm_bb_test_data_out", Release::v24_05},
};

// A script that another one loads, or a SPANK plugin, stops nothing for certain.
Finding& report_broken(const ConfigFile& file, Span span, std::string message, std::string remedy,
                       Report& report) {
  if (file.part_of == nullptr) return report.warning(span, std::move(message), std::move(remedy));
  return report.error(span, file.part_of->readers, std::move(message), std::move(remedy));
}

// Lua quotes the word at which it stopped, which may be a password.
std::string lua_message(const Config& config, Span line, const std::string& cause) {
  const std::size_t near = std::min(cause.find(" near '"), cause.size());
  const std::string_view word = std::string_view(cause).substr(std::min(near + 7, cause.size()));
  const bool may_quote = word.size() > 1 && word.size() < 40 &&
                         word.find_first_of("\"'[") == word.size() - 1 &&
                         without_secrets(config.text(line)) == config.text(line);
  std::string message = cause.substr(0, may_quote ? cause.size() : near);
  std::ranges::replace(message, '\'', '`');
  return message;
}

// Lua 5.1, with which Debian builds Slurm, reads an unknown escape such as `\.` as the plain character.
std::string without_unknown_escapes(std::string text) {
  constexpr std::string_view known = "abfnrtv\\\"'\r\n0123456789";
  for (std::size_t at = 0; (at = text.find('\\', at)) < text.size() - 1; at += 2) {
    if (known.find(text[at + 1]) == std::string_view::npos) text[at] = '_';
  }
  return text;
}

void check_called_functions(const Context& context, FileId id, const LuaChunk& chunk, Report& report) {
  const ConfigFile& file = context.config.files[id];
  std::vector<std::string_view> missing;
  std::size_t defined = 0;
  for (const CalledFunctions& called : called_functions) {
    if (called.script != file.part_of->name || context.release < called.since) continue;
    for (const std::string_view name : split(called.names)) {
      if (chunk.mentions(name)) {
        ++defined;
      } else {
        missing.push_back(name);
      }
    }
  }
  const bool loads_more = std::ranges::any_of(split("require,dofile,loadfile,loadstring,load,_G"),
                                              [&](std::string_view name) { return chunk.mentions(name); });
  if (missing.empty() || (loads_more && defined == 0)) return;
  const auto local =
      std::ranges::find_if(missing, [&](std::string_view name) { return chunk.has_local(name); });
  Span span{id, 0, 0};
  std::string message =
      fmt::format("the script does not define `{}`, which Slurm requires", fmt::join(missing, "`, `"));
  std::string remedy = "Define each, even if it only returns `slurm.SUCCESS`.";
  if (local != missing.end()) {
    const std::size_t at = file.source.bytes().find(fmt::format("local function {}", *local));
    if (at != std::string::npos)
      span = rest_of_line(context.config, id, file.source.line_of(static_cast<std::uint32_t>(at)));
    message = fmt::format("`{}` is local, so Slurm cannot find it", *local);
    remedy = "Delete `local` before it.";
  }
  if (loads_more) {
    report.warning(span, message + " (fatal unless code that it loads defines that)", remedy);
  } else {
    report_broken(file, span, message, remedy, report);
  }
}

void check_one_lua_script(const Context& context, FileId id, Report& report) {
  const Config& config = context.config;
  const ConfigFile& file = config.files[id];
  std::string_view text = file.source.bytes();
  if (text.starts_with("\x1bLua")) return;  // compiled already
  if (is_utf16(encoding_of(text))) {
    report_broken(file, {id, 0, 0}, "the script is UTF-16, which Lua cannot read", "Save it as UTF-8.",
                  report);
    return;
  }
  if (const auto mark = static_cast<std::uint32_t>(leading_mark(text).size()); mark > 0) {
    report
        .warning({id, 0, mark}, "the script begins with an invisible byte-order mark, which Lua 5.1 refuses",
                 "Save it as UTF-8 without the mark; `--fix` does.")
        .with_fix({"remove the byte-order mark", {{{id, 0, mark}, ""}}, true});
    text.remove_prefix(mark);
  }
  auto chunk = compile_lua(text);
  if (!chunk) {
    const int first_line = chunk.error().line;
    chunk = compile_lua(without_unknown_escapes(std::string(text)));
    if (chunk) {
      report.warning(rest_of_line(config, id, first_line),
                     "a string holds an unknown escape, which only Lua 5.1 takes",
                     "Write `\\\\` for a backslash, and in a pattern `%.` for a dot.");
    }
  }
  if (!chunk) {
    const Span line = rest_of_line(config, id, chunk.error().line);
    report_broken(file, line,
                  "Lua cannot compile the script: " + lua_message(config, line, chunk.error().cause),
                  "Correct it here, or where the open block or string begins.", report);
  } else if (file.part_of != nullptr) {
    check_called_functions(context, id, *chunk, report);
  }
}

void check_lua_script(const Context& context, Report& report) {
  for (FileId id = 0; id < context.config.files.size(); ++id) {
    if (context.config.files[id].format == FileFormat::lua) check_one_lua_script(context, id, report);
  }
}

}  // namespace

extern const Rule lua_script_rule{
    .name = "lua-script",
    .summary = "A Lua script does not compile, or lacks a function that Slurm calls.",
    .explanation =
        "A running slurmctld keeps the last script that loaded, so the mistake may show only at the next "
        "start, which fails. confc compiles each script with Lua 5.4 and never runs it, so it does not find "
        "what goes wrong only then.",
    .bad =
        "JobSubmitPlugins=lua\n"
        "--- job_submit.lua\n"
        "function slurm_job_submit(job, partitions, uid) return slurm.SUCCESS end\n",
    .good =
        "JobSubmitPlugins=lua\n"
        "--- job_submit.lua\n"
        "function slurm_job_submit(job, partitions, uid) return slurm.SUCCESS end\n"
        "function slurm_job_modify(job, record, partitions, uid) return slurm.SUCCESS end\n",
    .check = check_lua_script,
};

}  // namespace confc::lint
