#include "remote/hosts/protocol.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "embedded/changing_sh.h"
#include "embedded/daemons_sh.h"
#include "embedded/host_sh.h"
#include "embedded/reading_sh.h"

namespace confc::remote {
namespace {

constexpr std::array<std::string_view, 30> verb_names{
    "locate",      "inspect", "access", "matches",    "fetch",   "run",     "interpret", "usable",
    "daemon",      "holder",  "lock",   "step_aside", "step_in", "release", "runs",      "records",
    "expect_last", "record",  "stage",  "retire",     "shelve",  "switch",  "restore",   "prune",
    "offspring",   "stop",    "hurry",  "start",      "arm",     "owe"};
static_assert(verb_names.size() == static_cast<std::size_t>(Verb::owe) + 1);

// These set the shell's own variables, or must be noted before it can see the connection close.
bool needs_main_shell(const Op& op) {
  return op.verb == Verb::locate || op.verb == Verb::lock || op.verb == Verb::arm || op.verb == Verb::owe;
}

// A request gets a process of its own so that the shell can hear beats, and abandon it. Releasing the lock
// waits for nothing. Who holds it is asked before any watchdog runs, and a host that does not tell is asked
// no more.
bool needs_no_process(const std::vector<Op>& ops) {
  return (ops.size() == 1 && ops.front().verb == Verb::release) ||
         std::ranges::count(ops, Verb::holder, &Op::verb) > 0;
}

// Whether it prints something when it succeeds.
bool tells(const Op& op) {
  using enum Verb;
  constexpr std::array silent{lock,    step_aside, step_in, release, expect_last, record, switch_files,
                              restore, prune,      stop,    start,   arm,         owe};
  return std::ranges::count(silent, op.verb) == 0;
}

std::string call_of(const Op& op) {
  std::string call(verb_names[static_cast<std::size_t>(op.verb)]);
  for (const std::string& word : op.words) call += ' ' + shell_word(word);
  if (op.bytes) call += ' ' + bytes_word(*op.bytes);
  return call;
}

}  // namespace

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    if (c == '\'') {
      word += "'\\''";
    } else if (c != '\0') {
      word += c;
    }
  }
  return word + "'";
}

std::string bytes_word(std::string_view bytes) {
  std::string word = "'";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n' || (byte >= ' ' && byte < 127 && c != '\\' && c != '\'')) {
      word += c;
    } else {
      word += fmt::format("\\0{:03o}", byte);
    }
  }
  return word + "'";
}

std::string without_comments(std::string_view script) {
  std::string text;
  for (const std::string_view line : split(script, "\n")) {
    if (!trim(line).starts_with('#')) text.append(trim(line)) += '\n';
  }
  return text;
}

std::string opening(std::string_view mark, std::string_view journal_dir, std::string_view path,
                    std::string_view additions) {
  std::string script;
  for (const std::string_view part :
       {embedded::host_sh, embedded::reading_sh, embedded::changing_sh, embedded::daemons_sh, additions})
    script += without_comments(part);
  return script +
         fmt::format("{{ setup {} {} {}; }}\n", shell_word(mark), shell_word(journal_dir), shell_word(path));
}

std::string encode_aside(const Op& op) { return "{ " + call_of(op) + " </dev/null >/dev/null 2>&1 & }\n"; }

std::string encode_request(std::uint64_t number, const std::vector<Op>& ops, bool after_noise) {
  const auto detached =
      needs_no_process(ops) ? ops.end() : std::find_if(ops.rbegin(), ops.rend(), needs_main_shell).base();
  std::string line = fmt::format("{{ begin {}; {}", number, after_noise ? "frame begin; " : "");
  for (auto op = ops.begin(); op != ops.end(); ++op) {
    // Each frame is a packet, and wakes sshd and confc, so silent steps share one.
    if (op != ops.begin() && (tells(*op) || tells(*(op - 1)))) line += "frame; ";
    if (op == detached) line += "{ ";
    line += (op->may_fail ? "may " : "must ") + call_of(*op) + "; ";
  }
  return line + (detached == ops.end() ? "frame end; }\n" : "frame end; } & detached; }\n");
}

AnswerReader::AnswerReader(std::string_view mark, std::uint64_t number)
    : frame_(fmt::format("\n{} {} ", mark, number)) {}

bool AnswerReader::feed(std::string_view output) {
  buffer_ += output;
  for (;;) {
    const std::size_t frame = buffer_.find(frame_, searched_);
    if (frame == std::string::npos) {
      searched_ = buffer_.size() - std::min(buffer_.size(), frame_.size());
      return false;
    }
    searched_ = frame;
    const std::size_t begin = frame + frame_.size();
    const std::size_t end = buffer_.find('\n', begin);
    if (end == std::string::npos) return false;
    const auto words = split(std::string_view(buffer_).substr(begin, end - begin), " ");
    const std::size_t earlier = answers_.size();
    for (const std::string_view word : words) {
      if (const auto status = parse_decimal(word)) answers_.push_back({static_cast<int>(*status)});
    }
    if (answers_.size() > earlier) answers_.back().text = buffer_.substr(0, frame);
    if (!words.empty() && words.back() == "end") return true;
    buffer_.erase(0, end + 1);
    searched_ = 0;
  }
}

}  // namespace confc::remote
