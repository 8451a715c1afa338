#include "cli/live/clock.h"

#include <ctime>

namespace confc::cli {

scheduling::StartingState starting_now() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return {.time = now, .utc_offset = local.tm_gmtoff};
}

}  // namespace confc::cli
