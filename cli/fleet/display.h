#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/render/json.h"
#include "remote/hosts/tally.h"
#include "rollout/execute/executor.h"

namespace confc::cli {

// Shows a rollout as it runs: a line for each step, and on a terminal a live line below them.
class Display : public rollout::Observer {
 public:
  Display(Console& console, bool json) : console_(console), json_(json) {}

  Console& console() { return console_; }
  bool json() const { return json_; }
  // Where lines for people go. With JSON, standard output is the document's alone.
  std::ostream& text() { return json_ ? console_.err : console_.out; }

  void doing(std::string what);
  void counted(std::size_t done, std::size_t total);
  void notice(const std::string& host, const std::string& text) { notices_.add(host, text); }
  // Clears the live line, and prints the notices so far.
  void settle();

  // Another run follows one that was undone.
  void start_over(std::string_view why);

  void began(const rollout::Action& step, bool undoing) override;
  void ended(const std::vector<std::string>& problems, remote::Milliseconds time) override;
  void waiting(const std::string& what) override;
  bool interrupted() override;

  const Json& steps() const { return steps_; }

 private:
  void draw();

  Console& console_;
  bool json_;
  bool undoing_ = false;
  std::string step_;
  std::string doing_;
  std::string count_;
  std::string awaited_;
  std::string drawn_;
  std::string told_;
  std::chrono::steady_clock::time_point last_drawn_;
  std::chrono::steady_clock::time_point last_told_;
  remote::Tally notices_;
  Json steps_ = Json::array();
};

// From now on, a reader of the output that goes away, such as `head`, does not end the program.
void outlive_readers();

// While one exists, Ctrl-C, a hang-up and SIGTERM ask the rollout to undo itself rather than end the program.
class Interruptible {
 public:
  Interruptible();
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
};

// A host list that is safe to print.
std::string shown_hosts(std::vector<std::string> names);

// "stop slurmd: n[1-4]", with a count in place of a long list.
std::string step_line(const rollout::Action& step);

// The text with each line indented and made printable.
std::string indented(std::string_view text, std::string_view margin);
// The same for sentences, which on a terminal break between words. `taken` columns are in use already.
std::string flowed(const Console& console, std::string_view text, std::string_view margin,
                   std::size_t taken = 0);

}  // namespace confc::cli
