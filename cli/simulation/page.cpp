#include "cli/simulation/page.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "cli/simulation/svg.h"
#include "cli/simulation/tables.h"
#include "compiler/source/text.h"
#include "embedded/simulation_css.h"

namespace confc::cli {
namespace {

using scheduling::Charts;

std::string column_title(const std::string& header) {
  if (header == "CPU" || header == "GPU") return header;
  std::string title = header.substr(0, 1) + to_lower(header.substr(1));
  std::ranges::replace(title, '_', ' ');
  return title;
}

std::string html_table(const TextTable& rows) {
  if (rows.size() < 2) return "<p>None.</p>";
  std::string html = "<table><tr>";
  for (const std::string& header : rows[0]) html += "<th>" + column_title(header) + "</th>";
  for (std::size_t row = 1; row < rows.size(); ++row) {
    html += "</tr>\n<tr>";
    for (const std::string& cell : rows[row]) html += "<td>" + html_text(cell) + "</td>";
  }
  return html + "</tr></table>";
}

std::string legend_key(std::string_view style, std::string_view text) {
  return fmt::format(R"(<span class="key"><i class="{}"></i>{}</span>)", style, text);
}

class SimulationPage {
 public:
  explicit SimulationPage(const SimulationReport& report) : report_(report) {
    for (const SimulatedRun& run : report.runs) end_ = std::max(end_, run.outcome.end);
    for (const SimulatedRun& run : report.runs) {
      charts_.push_back(chart(run.input.cluster, report.workload(), run.outcome, end_));
    }
  }

  std::string body() {
    html_ = fmt::format("<h1>Simulated workload</h1>\n<p>{}, over {}. {}</p>\n",
                        html_text(workload_sentence(report_)), brief_duration(end_),
                        report_.comparison ? comparison_sentence(report_.comparison->total) : "");
    add_row("", [&](std::size_t run) {
      const std::string_view age = run == 0 ? "Old: " : "New: ";
      return fmt::format("<h2>{}{}</h2>{}", report_.comparison ? age : "", html_text(report_.runs[run].path),
                         html_table(summary_table(report_.runs[run].summary)));
    });
    add_charts();
    add_row("Jobs that never ran", [&](std::size_t run) {
      return html_table(never_ran_table(report_.workload(), report_.runs[run]));
    });
    if (report_.comparison) {
      html_ += fmt::format(
          "<h3>Who gains and who waits longer</h3><section><div>{}</div><div>{}</div></section>\n",
          html_table(change_table("PARTITION", report_.comparison->partitions)),
          report_.comparison->users.empty() ? ""
                                            : html_table(change_table("USER", report_.comparison->users)));
    }
    html_ += fmt::format("<h3>{}</h3><section><div>{}</div></section>\n",
                         report_.comparison ? "The jobs whose wait changes most" : "The longest waits",
                         html_table(notable_jobs_table(report_)));
    if (const auto warnings = report_.warnings(); !warnings.empty()) {
      html_ += "<h3>Warnings</h3><ul>";
      for (const std::string& warning : warnings) html_ += "<li>" + html_text(warning) + "</li>";
      html_ += "</ul>";
    }
    return html_;
  }

 private:
  // One cell for each configuration.
  void add_row(const std::string& heading, const std::function<std::string(std::size_t)>& cell) {
    html_ += heading.empty() ? "<section>" : "<h3>" + heading + "</h3><section>";
    for (std::size_t run = 0; run < charts_.size(); ++run) html_ += "<div>" + cell(run) + "</div>";
    html_ += "</section>\n";
  }

  // Over both configurations, so that their charts have one scale.
  template <typename Values>
  double highest(Values Charts::* values) const {
    double top = 0;
    for (const Charts& charts : charts_) {
      for (const auto value : charts.*values) top = std::max(top, static_cast<double>(value));
    }
    return top;
  }

  void add_charts() {
    const bool has_cloud = highest(&Charts::cloud_nodes) > 0;
    add_row("Nodes over time" + legend_key("use0", "idle") + legend_key("use2", "partly used") +
                legend_key("use5", "full") + (has_cloud ? legend_key("off", "powered down") : ""),
            [&](std::size_t run) { return node_chart(report_.runs[run].input.cluster, charts_[run], end_); });
    add_row("Jobs waiting", [&](std::size_t run) {
      return line_chart({{"queue", &charts_[run].queue_length}}, highest(&Charts::queue_length), false, end_);
    });
    const bool has_gpus =
        std::ranges::any_of(charts_, [](const Charts& charts) { return !charts.gpu_use.empty(); });
    add_row("Use" + legend_key("cpu", "CPUs") + (has_gpus ? legend_key("gpu", "GPUs") : "") +
                legend_key("memory", "memory"),
            [&](std::size_t run) {
              const Charts& of = charts_[run];
              const double top = std::max({1.0, highest(&Charts::cpu_use), highest(&Charts::memory_use)});
              return line_chart({{"memory", &of.memory_use}, {"gpu", &of.gpu_use}, {"cpu", &of.cpu_use}}, top,
                                true, end_);
            });
    if (has_cloud) {
      add_row("Cloud nodes up", [&](std::size_t run) {
        return line_chart({{"queue", &charts_[run].cloud_nodes}}, highest(&Charts::cloud_nodes), false, end_);
      });
    }
    add_row("Jobs by their wait",
            [&](std::size_t run) { return wait_chart(charts_[run], highest(&Charts::waits)); });
  }

  const SimulationReport& report_;
  SimTime end_ = 1;
  std::vector<Charts> charts_;
  std::string html_;
};

}  // namespace

std::string simulation_page(const SimulationReport& report) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>confc simulate: {}</title>
<style>
{}</style>
</head>
<body class="{}">
{}
</body>
</html>
)",
                     html_text(report.latest().path), embedded::simulation_css,
                     report.comparison ? "two" : "one", SimulationPage(report).body());
}

}  // namespace confc::cli
