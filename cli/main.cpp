#include <cstdlib>
#include <iostream>
#include <string_view>

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/memory.h"

int main(int argc, char** argv) {
  confc::cli::exit_when_memory_runs_out();
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  const bool capable = variable("TERM") != "dumb";
  static confc::cli::Console& console = *new confc::cli::Console{std::cin, std::cout, std::cerr};
  console.colour = capable && isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty();
  console.terminal = capable && isatty(STDERR_FILENO) != 0;
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) console.width = size.ws_col;
  const confc::cli::Exit status = confc::cli::run({argv + 1, argv + argc}, console);
  if (!std::cout.flush() && status == confc::cli::Exit::ok && !console.status_is_final) {
    std::cerr << "confc: error: cannot write to standard output\n";
    return static_cast<int>(confc::cli::Exit::bad_input);
  }
  return static_cast<int>(status);
}
