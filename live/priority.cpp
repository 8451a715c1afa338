#include "live/priority.h"

#include <charconv>
#include <unordered_map>

#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

std::int64_t points_in(std::string_view text) {
  std::int64_t points = 0;
  std::from_chars(text.data(), text.data() + text.size(), points);
  return points;
}

// "cpu=6,mem=1"
std::int64_t tres_points(std::string_view list) {
  std::int64_t points = 0;
  for (const std::string_view item : split(list)) points += points_in(item.substr(item.rfind('=') + 1));
  return points;
}

}  // namespace

std::vector<std::string> sprio_command() {
  return {"sprio", "--local", "--format=%i|%r|%Y|%S|%A|%B|%F|%J|%P|%Q|%T"};
}

Result<void> add_priorities(std::vector<LiveJob>& jobs, std::string_view text) {
  if (text.find("JOBID|PARTITION|") == std::string_view::npos || !text.ends_with('\n'))
    return unintelligible("sprio", text);
  std::unordered_map<std::string_view, LiveJob*> by_id;
  for (LiveJob& job : jobs) {
    if (job.pending()) by_id.emplace(job.id, &job);
  }
  for (const std::string_view line : split(text, "\n")) {
    const auto cells = split_fields(line, '|');
    const auto found = cells.size() == 11 ? by_id.find(cells[0]) : by_id.end();
    if (found == by_id.end()) continue;
    found->second->priorities.push_back({.partition = std::string(cells[1]),
                                         .total = points_in(cells[2]),
                                         .site = points_in(cells[3]),
                                         .age = points_in(cells[4]),
                                         .association = points_in(cells[5]),
                                         .fair_share = points_in(cells[6]),
                                         .job_size = points_in(cells[7]),
                                         .partition_factor = points_in(cells[8]),
                                         .qos = points_in(cells[9]),
                                         .tres = tres_points(cells[10])});
  }
  return {};
}

}  // namespace confc::live
