#include "cli/simulation/svg.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "cli/simulation/html.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using scheduling::Charts;

constexpr double plot_left = 84;
constexpr double plot_top = 8;
constexpr double plot_width = 2 * Charts::columns;
constexpr double low_plot = 90;
constexpr double tall_plot = 200;
constexpr int use_shades = 5;

std::string svg_frame(double height, std::string_view label, const std::string& body) {
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)",
                     plot_left + plot_width + 20, plot_top + height + 20, label, body);
}

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_text(text));
}

std::string time_axis(SimTime end, double height) {
  constexpr SimTime day = 86400;
  SimTime step = 7 * day;
  while (end / step > 7) step *= 2;
  for (const SimTime round :
       {2 * day, day, day / 2, day / 4, day / 12, SimTime{3600}, SimTime{1800}, SimTime{600}, SimTime{300},
        SimTime{120}, SimTime{60}, SimTime{30}, SimTime{10}, SimTime{5}, SimTime{1}}) {
    if (end / round <= 7) step = round;
  }
  std::string body;
  for (SimTime time = 0; time <= end; time += step) {
    const double x = plot_left + plot_width * static_cast<double>(time) / static_cast<double>(end);
    body += fmt::format(R"(<path class="grid" d="M{:.1f} {}v4"/>)", x, plot_top + height);
    body += svg_label(x, plot_top + height + 15, "middle", time == 0 ? "0" : brief_duration(time));
  }
  return body;
}

// The least round number from `value` on, whose half is whole too.
double round_top(double value) {
  for (double power = 1;; power *= 10) {
    for (const double factor : {2, 4, 6, 8, 10}) {
      if (factor * power >= value) return factor * power;
    }
  }
}

std::string value_axis(double top, bool is_share) {
  std::string body;
  for (const double part : {0.0, 0.5, 1.0}) {
    const double y = plot_top + low_plot * (1 - part);
    body += fmt::format(R"(<path class="grid" d="M{} {}h{}"/>)", plot_left, y, plot_width);
    body +=
        svg_label(plot_left - 6, y + 3, "end",
                  is_share ? fmt::format("{:.0f}%", top * part * 100) : fmt::format("{:.0f}", top * part));
  }
  return body;
}

// 0 for idle, 1 to `use_shades` for use, and -1 for powered down.
int shade_of(double use, double off) {
  if (off > 0.5 && use < 0.25) return -1;
  return use < 0.005 ? 0 : std::clamp(static_cast<int>(std::lround(use * use_shades)), 1, use_shades);
}

// Its end says most, as in a node's name.
std::string shortened(std::string_view label, std::size_t longest) {
  if (label.size() <= longest) return std::string(label);
  return "…" + std::string(label.substr(label.size() - longest + 1));
}

}  // namespace

std::string line_chart(const std::vector<ChartLine>& lines, double top, bool is_share, SimTime end) {
  top = is_share ? std::ceil(top - 1e-6) : round_top(top);
  std::string body = value_axis(top, is_share) + time_axis(end, low_plot);
  for (const ChartLine& line : lines) {
    std::string points;
    for (std::size_t column = 0; column < line.values->size(); ++column) {
      points += fmt::format("{},{:.1f} ", plot_left + 1 + 2 * static_cast<double>(column),
                            plot_top + low_plot * (1 - (*line.values)[column] / top));
    }
    body += fmt::format(R"(<polyline class="{}" points="{}"/>)", line.name, points);
  }
  return svg_frame(low_plot, "A chart over time", body);
}

std::string node_chart(const Cluster& cluster, const Charts& charts, SimTime end) {
  // One path for each shade, with a stroke for each stretch of a row.
  std::map<int, std::string> paths;
  const std::size_t rows = charts.row_use.size();
  for (std::size_t row = 0; row < rows; ++row) {
    const auto shade = [&](std::size_t column) {
      return shade_of(charts.row_use[row][column], charts.row_off[row][column]);
    };
    for (std::size_t begin = 0, column = 1; column <= Charts::columns; ++column) {
      if (column < Charts::columns && shade(column) == shade(begin)) continue;
      paths[shade(begin)] += fmt::format("M{} {}h{}", begin, row, column - begin);
      begin = column;
    }
  }
  const double row_height = tall_plot / static_cast<double>(std::max<std::size_t>(rows, 1));
  std::string body = fmt::format(R"svg(<g class="cells" transform="translate({} {}) scale(2 {})">)svg",
                                 plot_left, plot_top + row_height / 2, row_height);
  for (const auto& [shade, path] : paths) {
    body +=
        fmt::format(R"(<path class="{}" d="{}"/>)", shade < 0 ? "off" : fmt::format("use{}", shade), path);
  }
  body += "</g>" + time_axis(end, tall_plot);
  for (std::size_t row = 0; row < rows; row += (rows + 11) / 12) {
    const std::string name = shortened(cluster.nodes[row * charts.nodes_per_row].name, 14);
    body +=
        svg_label(plot_left - 6, plot_top + row_height * (static_cast<double>(row) + 0.5) + 3, "end", name);
  }
  return svg_frame(tall_plot, "The use of each node over time", body);
}

std::string wait_chart(const Charts& charts, double top) {
  constexpr double label_room = 1.15;
  top = round_top(top * label_room);
  std::string body = value_axis(top, false);
  const double width = plot_width / static_cast<double>(scheduling::wait_classes.size());
  for (std::size_t at = 1; at < charts.waits.size(); ++at) {
    const double x = plot_left + width * static_cast<double>(at - 1);
    const double y = plot_top + low_plot * (1 - static_cast<double>(charts.waits[at]) / top);
    body += fmt::format(R"(<rect class="first" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
                        x + 4, y, width - 8, plot_top + low_plot - y);
    if (charts.waits[at] > 0)
      body += svg_label(x + width / 2, y - 3, "middle", std::to_string(charts.waits[at]));
    const std::string least = brief_duration(scheduling::wait_classes[at - 1]);
    body += svg_label(x + width / 2, plot_top + low_plot + 15, "middle",
                      at < scheduling::wait_classes.size()
                          ? least + "–" + brief_duration(scheduling::wait_classes[at])
                          : "over " + least);
  }
  const std::size_t started = std::reduce(charts.waits.begin(), charts.waits.end());
  const double at_once =
      static_cast<double>(charts.waits[0]) / static_cast<double>(std::max<std::size_t>(started, 1));
  return fmt::format("<p>{} of {} start at once ({}).{}</p>", charts.waits[0], counted(started, "job"),
                     share_cell(at_once), charts.waits[0] < started ? " The others wait for:" : "") +
         svg_frame(low_plot, "How many jobs waited how long", body);
}

std::string bar_chart(const std::vector<WaitBars>& rows, std::optional<SimTime> goal) {
  constexpr double row_height = 28;
  constexpr double bar_height = 10;
  constexpr double left = plot_left + 40;
  constexpr double width = plot_width - 70;
  double top = std::max(static_cast<double>(goal.value_or(0)), 1.0);
  for (const WaitBars& row : rows) top = std::max({top, row.first.value_or(0), row.second.value_or(0)});
  std::string body;
  const auto add_bar = [&](std::string_view style, double y, std::optional<double> wait) {
    const double length = width * wait.value_or(0) / top;
    body += fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{:.1f}" height="{}"/>)", style, left, y,
                        length, bar_height);
    body += svg_label(left + length + 4, y + bar_height - 1.5, "start", wait_cell(wait));
  };
  double bottom = plot_top;
  for (const WaitBars& row : rows) {
    body += svg_label(left - 6, bottom + bar_height + 4, "end", shortened(row.label, 20));
    add_bar("first", bottom, row.first);
    add_bar("second", bottom + bar_height + 1, row.second);
    bottom += row_height;
  }
  if (goal) {
    const double x = left + width * static_cast<double>(*goal) / top;
    body += fmt::format(R"(<path class="goal" d="M{:.1f} 0V{}"/>)", x, bottom);
    body += svg_label(x, bottom + 12, "middle", "goal: " + brief_duration(*goal));
  }
  return svg_frame(bottom - plot_top - (goal ? 0 : 20), "Waits, side by side", body);
}

}  // namespace confc::cli
