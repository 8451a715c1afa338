#include "cli/simulation/progress.h"

#include <algorithm>
#include <numeric>
#include <ostream>

#include <fmt/format.h>

namespace confc::cli {

void SimulationProgress::update(std::size_t run, std::size_t done) {
  constexpr std::size_t width = 30;
  if (!console_.terminal || jobs_ == 0) return;
  const std::lock_guard lock(mutex_);
  done_[run] = std::max(done_[run], done);
  if (Clock::now() < next_drawing_) return;
  next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
  const std::size_t mean = std::reduce(done_.begin(), done_.end()) / done_.size();
  console_.err << fmt::format("\r[{:<{}}] {:3}%  {} of {} jobs", std::string(mean * width / jobs_, '#'),
                              width, mean * 100 / jobs_, mean, jobs_)
               << std::flush;
  drawn_ = true;
}

void SimulationProgress::erase() {
  if (drawn_) console_.err << "\r\x1b[K" << std::flush;
}

}  // namespace confc::cli
