#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <vector>

#include "cli/command.h"

namespace confc::cli {

// Appears on a terminal once the runs have taken a moment. Any thread may update it.
class SimulationProgress {
 public:
  // `jobs` are those of one run.
  SimulationProgress(Console& console, std::size_t jobs, std::size_t runs)
      : console_(console), jobs_(jobs), done_(runs) {}

  void update(std::size_t run, std::size_t done);
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  Console& console_;
  std::size_t jobs_;
  std::mutex mutex_;
  std::vector<std::size_t> done_;
  Clock::time_point next_drawing_ = Clock::now() + std::chrono::milliseconds(500);
  bool drawn_ = false;
};

}  // namespace confc::cli
