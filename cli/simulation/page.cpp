#include "cli/simulation/page.h"

#include <algorithm>
#include <functional>
#include <span>

#include <fmt/format.h>

#include "cli/simulation/findings.h"
#include "cli/simulation/html.h"
#include "cli/simulation/sentences.h"
#include "cli/simulation/svg.h"
#include "compiler/diff/accounting.h"
#include "compiler/source/text.h"
#include "embedded/simulation_css.h"

namespace confc::cli {
namespace {

using scheduling::Charts;

constexpr std::size_t most_listed_changes = 8;
constexpr std::size_t most_charted_groups = 6;

std::string html_list(const std::vector<std::string>& items) {
  std::string html = "<ul>";
  for (const std::string& item : items) html += "<li>" + html_text(item) + "</li>";
  return html + "</ul>";
}

std::string paragraph(const std::string& text, std::string_view style = "") {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>", style, html_text(text));
}

std::vector<std::string> differences(const Cluster& before, const Cluster& after) {
  std::vector<std::string> lines;
  const auto add = [&](const std::vector<diff::Change>& changes) {
    for (const diff::Change& change : changes) lines.push_back(describe(change));
  };
  add(diff::compare(before, after));
  if (before.accounting && after.accounting) {
    add(diff::compare_accounting(*before.accounting, *after.accounting));
  } else if (before.accounting || after.accounting) {
    lines.emplace_back(after.accounting ? "Accounts and their limits are added"
                                        : "Accounts and their limits are removed");
  }
  const accounting::Reservations none;
  add(diff::compare_reservations(before.reservations ? *before.reservations : none,
                                 after.reservations ? *after.reservations : none));
  if (lines.size() > most_listed_changes + 1) {
    const std::string rest =
        fmt::format("and {} more, which `confc diff` lists", lines.size() - most_listed_changes);
    lines.resize(most_listed_changes);
    lines.push_back(rest);
  }
  return lines;
}

// Each key with the values that it is given.
std::vector<std::string> tried_values(const SimulationReport& report) {
  std::vector<std::string> lines;
  if (report.runs[0].path != report.latest().path)
    lines.push_back(fmt::format("{} takes the place of {}", report.latest().path, report.runs[0].path));
  for (std::size_t at = 0; at < report.latest().alterations.size(); ++at) {
    std::vector<std::string> values;
    for (const SimulatedRun& run : std::span(report.runs).subspan(1)) {
      if (std::ranges::count(values, run.alterations[at].value) == 0)
        values.push_back(run.alterations[at].value);
    }
    const std::string& key = report.latest().alterations[at].key;
    lines.push_back(fmt::format("{}: {}",
                                istarts_with(key, "nodes.") ? "The number of nodes in " + key.substr(6) : key,
                                join(values, ", ")));
  }
  return lines;
}

class SimulationPage {
 public:
  explicit SimulationPage(const SimulationReport& report) : report_(report) {}

  std::string body() {
    add_opening();
    report_.is_sweep() ? add_sweep() : add_runs();
    if (report_.calibration) {
      add_section("Simulated and real waits in detail",
                  {html_table(calibration_table("PARTITION", report_.calibration->partitions,
                                                &report_.calibration->total)),
                   html_table(calibration_table("ACCOUNT", report_.calibration->accounts))});
    }
    if (const auto warnings = report_.warnings(); !warnings.empty())
      html_ += "<h3>What the simulation left out or had to assume</h3>" + html_list(warnings);
    return html_;
  }

 private:
  void add_opening() {
    const bool has_change = report_.runs.size() > 1;
    html_ = fmt::format("<h1>{}</h1>\n{}<header><div>",
                        report_.is_sweep() ? "Which value to choose"
                        : has_change       ? "What the change would do"
                                           : "How the cluster runs these jobs",
                        paragraph(workload_sentence(report_, report_.runs[0]), "faint"));
    if (has_change) {
      const auto lines = report_.is_sweep()
                             ? tried_values(report_)
                             : differences(report_.runs[0].input.cluster, report_.latest().input.cluster);
      html_ +=
          "<h3>What was changed</h3>" +
          (lines.empty() ? paragraph("Nothing: the two configurations mean the same.") : html_list(lines));
    }
    html_ += "<h3>The result</h3>" + paragraph(result_sentence(report_), "result");
    if (report_.comparison) html_ += paragraph(comparison_sentence(report_.comparison->total));
    if (!report_.is_sweep()) html_ += paragraph(adjustment_sentence(report_.latest().adjustments));
    html_ += "</div><div><h3>How far to trust it</h3>" + trust() + "</div></header>\n";
  }

  std::string trust() const {
    if (!report_.calibration) {
      return paragraph(
          "These jobs come without real start times, so the simulation could not be checked against what "
          "really happened.");
    }
    const scheduling::Calibration& calibration = *report_.calibration;
    std::vector<WaitBars> bars{{"all jobs", calibration.total.simulated.mean, calibration.total.real.mean}};
    const auto& groups = calibration.partitions.size() > 1 ? calibration.partitions : calibration.accounts;
    for (std::size_t at = 0; groups.size() > 1 && at < std::min(groups.size(), most_charted_groups); ++at)
      bars.push_back({groups[at].name, groups[at].simulated.mean, groups[at].real.mean});
    return paragraph(trust_sentence(calibration),
                     "trust " + std::string(to_string(calibration.agreement()))) +
           paragraph(calibration_sentence(calibration)) + "<p>Mean wait" + legend_key("first", "simulated") +
           legend_key("second", "real") + "</p>" + bar_chart(bars);
  }

  void add_sweep() {
    for (const std::string& partition : swept_partitions(report_)) {
      std::vector<WaitBars> bars;
      for (const SimulatedRun& run : report_.runs) {
        if (const auto* part = part_of(run.summary, partition))
          bars.push_back({swept_values(report_, run), part->waits.p95, part->waits.median});
      }
      const bool has_goal = report_.goal && report_.goal->partition == partition;
      add_section((partition.empty() ? "How long all jobs wait"
                                     : "How long the jobs of partition " + html_text(partition) + " wait") +
                      legend_key("first", "95% start within") + legend_key("second", "half start within"),
                  {bar_chart(bars, has_goal ? std::optional(report_.goal->seconds) : std::nullopt),
                   html_table(sweep_table(report_, partition))});
    }
  }

  void add_runs() {
    add_row("", [&](std::size_t run) {
      const std::string_view age = run == 0 ? "Old: " : "New: ";
      return fmt::format("<h2>{}{}</h2>{}", report_.comparison ? age : "",
                         html_text(report_.runs[run].title()),
                         html_table(summary_table(report_.runs[run].summary)));
    });
    add_charts();
    add_row("Jobs that never run",
            [&](std::size_t run) { return html_table(never_ran_table(report_, report_.runs[run])); });
    add_row("The limits that keep jobs waiting longest",
            [&](std::size_t run) { return html_table(holds_table(report_.runs[run])); });
    add_section("Who waits, and who gets the cluster",
                {html_table(owners_table(report_, "ACCOUNT", &scheduling::Shares::accounts)),
                 html_table(owners_table(report_, "USER", &scheduling::Shares::users)),
                 html_table(owners_table(report_, "QOS", &scheduling::Shares::qos))});
    if (const auto& changes = report_.comparison) {
      add_section("Who gains, and who waits longer",
                  {html_table(change_table("PARTITION", changes->partitions)),
                   html_table(change_table("USER", changes->users))});
    }
    add_section(report_.comparison ? "The jobs whose wait changes most" : "The jobs that wait longest",
                {html_table(notable_jobs_table(report_))});
  }

  // It is left out when all its cells are empty.
  void add_section(const std::string& heading, const std::vector<std::string>& cells) {
    if (std::ranges::all_of(cells, std::ranges::empty)) return;
    html_ += heading.empty() ? "<section>" : "<h3>" + heading + "</h3><section>";
    for (const std::string& cell : cells) html_ += cell.empty() ? "" : "<div>" + cell + "</div>";
    html_ += "</section>\n";
  }

  // One cell for each configuration, under its name.
  void add_row(const std::string& heading, const std::function<std::string(std::size_t)>& cell) {
    std::vector<std::string> cells;
    for (std::size_t run = 0; run < report_.runs.size(); ++run) cells.push_back(cell(run));
    if (std::ranges::all_of(cells, std::ranges::empty)) return;
    for (std::size_t run = 0; report_.comparison && !heading.empty() && run < cells.size(); ++run)
      cells[run] = paragraph(run == 0 ? "As it is" : "With the change", "side") +
                   (cells[run].empty() ? paragraph("None.") : cells[run]);
    add_section(heading, cells);
  }

  void add_charts() {
    scheduling::MeasuredTime time = report_.runs[0].summary.time;
    time.end = std::max({time.end, report_.latest().summary.time.end, time.begin + 1});
    const SimTime length = time.end - time.begin;
    std::vector<Charts> charts;
    for (const SimulatedRun& run : report_.runs)
      charts.push_back(chart(run.input.cluster, report_.workload(), run.outcome, time));
    // Over both configurations, so that their charts have one scale.
    const auto highest = [&](auto Charts::* values, std::size_t first = 0) {
      double top = 0;
      for (const Charts& of : charts) {
        for (std::size_t at = first; at < (of.*values).size(); ++at)
          top = std::max(top, static_cast<double>((of.*values)[at]));
      }
      return top;
    };
    add_row("How long jobs wait",
            [&](std::size_t run) { return wait_chart(charts[run], highest(&Charts::waits, 1)); });
    add_row("How many jobs are waiting", [&](std::size_t run) {
      return line_chart({{"queue", &charts[run].queue_length}}, highest(&Charts::queue_length), false,
                        length);
    });
    const bool has_gpus = std::ranges::any_of(charts, [](const Charts& of) { return !of.gpu_use.empty(); });
    const bool has_memory = highest(&Charts::memory_use) > 0;
    add_row(
        "How much of the cluster is in use" + legend_key("cpu", "CPUs") +
            (has_gpus ? legend_key("gpu", "GPUs") : "") + (has_memory ? legend_key("memory", "memory") : ""),
        [&](std::size_t run) {
          std::vector<ChartLine> lines{{"gpu", &charts[run].gpu_use}, {"cpu", &charts[run].cpu_use}};
          if (has_memory) lines.insert(lines.begin(), {"memory", &charts[run].memory_use});
          return line_chart(lines, std::max({1.0, highest(&Charts::cpu_use), highest(&Charts::memory_use)}),
                            true, length);
        });
    const bool has_cloud = highest(&Charts::cloud_nodes) > 0;
    add_row(
        "How full each node is" + legend_key("use0", "idle") + legend_key("use2", "partly used") +
            legend_key("use5", "full: its CPUs, its GPUs or its memory") +
            (has_cloud ? legend_key("off", "powered down") : ""),
        [&](std::size_t run) { return node_chart(report_.runs[run].input.cluster, charts[run], length); });
    if (!has_cloud) return;
    add_row("How many cloud nodes are running", [&](std::size_t run) {
      return line_chart({{"queue", &charts[run].cloud_nodes}}, highest(&Charts::cloud_nodes), false, length);
    });
  }

  const SimulationReport& report_;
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
                     report.runs.size() > 1 ? "two" : "one", SimulationPage(report).body());
}

}  // namespace confc::cli
