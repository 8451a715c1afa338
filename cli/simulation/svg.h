#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/simulate/charts.h"

// The charts of the page. Their colours come from its style sheet.
namespace confc::cli {

struct ChartLine {
  std::string_view name;  // also its class in the style sheet
  const scheduling::Charts::Series* values = nullptr;
};

// `top` is the least that the vertical axis must reach; 1 with `is_share` is drawn as 100%.
std::string line_chart(const std::vector<ChartLine>& lines, double top, bool is_share, SimTime end);
std::string node_chart(const Cluster& cluster, const scheduling::Charts& charts, SimTime end);
// The jobs that started at once are only counted, since their bar would flatten the others.
std::string wait_chart(const scheduling::Charts& charts, double top);

struct WaitBars {
  std::string label;
  std::optional<double> first;
  std::optional<double> second;
};

// Two bars for each row, of the classes `first` and `second`, and a line at `goal`.
std::string bar_chart(const std::vector<WaitBars>& rows, std::optional<SimTime> goal = std::nullopt);

}  // namespace confc::cli
