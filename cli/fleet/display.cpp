#include "cli/fleet/display.h"

#include <array>
#include <csignal>
#include <utility>

#include <fmt/format.h>

#include "cli/render/style.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::cli {
namespace {

using DisplayClock = std::chrono::steady_clock;

constexpr std::array caught_signals{SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, caught_signals.size()> former_actions;
volatile std::sig_atomic_t signalled = 0;

void note_signal(int /*number*/) { signalled = 1; }

}  // namespace

void outlive_readers() {
  struct sigaction action{};
  // Unlike SIG_IGN, a handler is not passed on to the site's own commands.
  action.sa_handler = [](int /*number*/) {};
  action.sa_flags = SA_RESTART;
  sigaction(SIGPIPE, &action, nullptr);
}

Interruptible::Interruptible() {
  signalled = 0;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < caught_signals.size(); ++i) {
    sigaction(caught_signals[i], nullptr, &former_actions[i]);
    // Under nohup a hang-up must pass unnoticed.
    if (caught_signals[i] != SIGHUP || former_actions[i].sa_handler != SIG_IGN)
      sigaction(caught_signals[i], &action, nullptr);
  }
}

Interruptible::~Interruptible() {
  for (std::size_t i = 0; i < caught_signals.size(); ++i)
    sigaction(caught_signals[i], &former_actions[i], nullptr);
}

bool Display::interrupted() { return signalled != 0; }

void Display::doing(std::string what) {
  doing_ = std::move(what);
  count_.clear();
  awaited_.clear();
  last_drawn_ = {};
  last_told_ = DisplayClock::now();
  draw();
}

void Display::counted(std::size_t done, std::size_t total) {
  count_ = total > 1 ? fmt::format(" {}/{}", done, total) : "";
  draw();
}

void Display::draw() {
  if (!console_.terminal || doing_.empty() ||
      DisplayClock::now() - last_drawn_ < std::chrono::milliseconds{80})
    return;
  const std::string line = "  ...  " + doing_ + (awaited_.empty() ? count_ : ": waiting for " + awaited_);
  if (line == drawn_) return;
  // Wrapping is off while it is written, so that a long line can be drawn over.
  console_.err << "\r\033[K\033[?7l" << line << "\033[?7h" << std::flush;
  drawn_ = line;
  last_drawn_ = DisplayClock::now();
}

void Display::settle() {
  if (!drawn_.empty()) console_.err << "\r\033[K" << std::flush;
  drawn_.clear();
  doing_.clear();
  for (const std::string& line : std::exchange(notices_, {}).lines())
    console_.err << "note: " << line << '\n';
}

void Display::start_over(std::string_view why) {
  undoing_ = false;
  text() << why << '\n' << std::flush;
}

void Display::began(const rollout::Action& step, bool undoing) {
  if (undoing && !std::exchange(undoing_, true)) text() << "Rolling back.\n";
  text().flush();
  steps_.push_back({{"action", step.name()},
                    {"description", step.label},
                    {"hosts", fold_host_set(step.hosts())},
                    {"undoing", undoing}});
  step_ = step_line(step);
  doing(step.label);
}

void Display::waiting(const std::string& what) {
  awaited_ = what;
  draw();
  if (console_.terminal || DisplayClock::now() - last_told_ < std::chrono::seconds{10}) return;
  if (what == told_ && DisplayClock::now() - last_told_ < std::chrono::minutes{5}) return;
  text() << "  ...  waiting for " << what << '\n' << std::flush;
  told_ = what;
  last_told_ = DisplayClock::now();
}

void Display::ended(const std::vector<std::string>& problems, remote::Milliseconds time) {
  settle();
  Json& step = steps_.back();
  const double seconds = static_cast<double>(time.count()) / 1000;
  step["seconds"] = seconds;
  step["problems"] = problems;
  std::string mark = problems.empty() ? "ok  " : "FAIL";
  if (!json_) mark = styled(console_, problems.empty() ? Style::green : Style::red, mark);
  text() << fmt::format("  {} {} ({:.1f} s)\n", mark, step_, seconds);
  for (const std::string& problem : problems) text() << flowed(console_, problem, "       ");
  text().flush();
}

std::string shown_hosts(std::vector<std::string> names) { return printable(fold_host_set(std::move(names))); }

std::string step_line(const rollout::Action& step) {
  constexpr std::size_t longest_list = 60;
  const std::vector<std::string> hosts = step.hosts();
  const std::string list = shown_hosts(hosts);
  const bool too_long = list.size() > longest_list && hosts.size() > 1;
  return printable(step.label) + ": " + (too_long ? counted(hosts.size(), "host") : list);
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;
  for (const std::string_view line : split(text, "\n"))
    lines += fmt::format("{}{}\n", margin, printable(line));
  return lines;
}

std::string flowed(const Console& console, std::string_view text, std::string_view margin,
                   std::size_t taken) {
  if (console.width == 0) return indented(text, margin);
  std::string lines;
  for (const std::string_view source : split(text, "\n")) {
    const std::string line = printable(source);
    std::size_t column = std::exchange(taken, 0) + margin.size();
    lines += margin;
    bool first = true;
    for (const std::string_view word : split_fields(line, ' ')) {
      const std::size_t size = count_characters(word);
      const bool breaks = !first && column + 1 + size > console.width;
      lines += breaks ? fmt::format("\n{}  ", margin) : first ? "" : " ";
      lines += word;
      column = (breaks ? margin.size() + 2 : first ? column : column + 1) + size;
      first = false;
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace confc::cli
