#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scheduler/simulate/charts.h"

// The charts of the page. Their colours come from its style sheet.
namespace confc::cli {

// Text that stays text in HTML and SVG.
std::string html_text(std::string_view bytes);

struct ChartLine {
  std::string_view name;  // also its class in the style sheet
  const scheduling::Charts::Series* values = nullptr;
};

// `top` is the least that the vertical axis must reach; 1 with `is_share` is drawn as 100%.
std::string line_chart(const std::vector<ChartLine>& lines, double top, bool is_share, SimTime end);
std::string node_chart(const Cluster& cluster, const scheduling::Charts& charts, SimTime end);
std::string wait_chart(const scheduling::Charts& charts, double top);

}  // namespace confc::cli
