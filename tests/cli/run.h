#pragma once

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"

namespace confc::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a confc command line in this process.
inline Outcome run_confc(std::vector<std::string> words, const std::string& input = {}) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  cli::Console console{in, out, err};
  const cli::Exit status = cli::run(std::move(words), console);
  return {static_cast<int>(status), out.str(), err.str()};
}

}  // namespace confc::test
