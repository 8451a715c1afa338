#pragma once

#include <cstdint>
#include <string>

#include "cli/command.h"
#include "cli/render/json.h"
#include "scheduler/explain/wait.h"

namespace confc::cli {

struct WaitView {
  const live::Snapshot& snapshot;
  const live::LiveJob& job;
  std::uint32_t nth_task = 0;
  const scheduling::WaitReport* report = nullptr;  // null unless the job waits
};

void print_wait(const WaitView& view, Console& console);
Json wait_json(const WaitView& view);

// "now", "in 1h40m, at 2026-03-01 14:05", "not within 2d"
std::string estimate_text(const live::Snapshot& snapshot, const scheduling::StartEstimate& estimate);
Json estimate_json(const live::Snapshot& snapshot, const scheduling::StartEstimate& estimate);

}  // namespace confc::cli
