#include "cli/simulation/html.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> column_titles[] = {
    {"DONE", "Finished"},
    {"CUT_SHORT", "Stopped early"},
    {"MEDIAN_WAIT", "Half start within"},
    {"P95_WAIT", "95% start within"},
    {"CPU", "CPUs in use"},
    {"GPU", "GPUs in use"},
    {"MEMORY", "Memory in use"},
    {"CLOUD_HOURS", "Cloud node hours"},
    {"QOS", "Class of service (QOS)"},
    {"STATE", "What became of them"},
    {"FIRST_JOB", "For example"},
    {"SOONER", "Start sooner"},
    {"LATER", "Start later"},
    {"ONLY_NOW", "Can run only now"},
    {"NO_LONGER", "Can no longer run"},
    {"MEAN_WAIT_CHANGE", "Change in mean wait"},
    {"OLD_MEAN_WAIT", "Mean wait before"},
    {"OLD_CPU_SHARE", "Share of CPU time before"},
    {"CPU_SHARE", "Share of CPU time"},
    {"GPU_SHARE", "Share of GPU time"},
    {"FAIR_SHARE", "Share it is entitled to"},
    {"HELD_BY", "Slurm's name for the limit"},
    {"LIMIT_OF", "Whose limit"},
    {"TIME_HELD", "Waiting in all"},
    {"TIME_FOR_EACH", "For each job"},
    {"REAL_MEAN", "Mean wait, real"},
    {"SIMULATED_MEAN", "Mean wait, simulated"},
    {"ERROR", "Difference"},
    {"REAL_P95", "95% within, real"},
    {"SIMULATED_P95", "95% within, simulated"},
    {"NOT_STARTED", "Ran only in reality"},
    {"SHORTENED", "Must ask for less time"},
    {"NEED_LONGER", "Really need longer"},
};

std::string column_title(const std::string& header) {
  const auto* known = std::ranges::find(column_titles, header, [](const auto& entry) { return entry.first; });
  if (known != std::end(column_titles)) return std::string(known->second);
  if (header != to_upper(header)) return header;  // a key of --set
  std::string title = header.substr(0, 1) + to_lower(header.substr(1));
  std::ranges::replace(title, '_', ' ');
  return title;
}

}  // namespace

std::string html_text(std::string_view bytes) {
  std::string text;
  for (const char c : printable(bytes)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      text += c;
    } else {
      text += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return text;
}

std::string html_table(const TextTable& rows) {
  if (rows.size() < 2) return "";
  std::vector<std::size_t> filled;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return row[column] != "-"; }))
      filled.push_back(column);
  }
  std::string html = "<table><tr>";
  for (const std::size_t column : filled) html += "<th>" + html_text(column_title(rows[0][column])) + "</th>";
  for (std::size_t row = 1; row < rows.size(); ++row) {
    html += "</tr>\n<tr>";
    for (const std::size_t column : filled) html += "<td>" + html_text(rows[row][column]) + "</td>";
  }
  return html + "</tr></table>";
}

std::string legend_key(std::string_view style, std::string_view text) {
  return fmt::format(R"(<span class="key"><i class="{}"></i>{}</span>)", style, text);
}

}  // namespace confc::cli
