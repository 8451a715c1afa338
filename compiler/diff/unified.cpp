#include "compiler/diff/unified.h"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

namespace confc::diff {
namespace {

constexpr int context_lines = 3;
// The search for the shortest edit takes its best path so far after this many edits, which bounds its cost.
constexpr int max_search_depth = 256;

using Lines = std::vector<std::string_view>;
using LineIds = std::vector<int>;

// A position in both texts.
struct Point {
  int a = 0;
  int b = 0;
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

LineIds intern(const Lines& lines, std::unordered_map<std::string_view, int>& ids) {
  LineIds result;
  for (const std::string_view line : lines) {
    result.push_back(ids.try_emplace(line, static_cast<int>(ids.size())).first->second);
  }
  return result;
}

// The longest run of lines that stand once in each text, and in the same order in both.
std::vector<Point> anchors_of(const LineIds& a, const LineIds& b, std::size_t distinct) {
  struct Seen {
    int in_a = 0;
    int in_b = 0;
    int at_b = 0;
  };
  std::vector<Seen> seen(distinct);
  for (const int id : a) ++seen[id].in_a;
  for (int i = 0; i < std::ssize(b); ++i) {
    ++seen[b[i]].in_b;
    seen[b[i]].at_b = i;
  }
  const auto at_b = [&](int i) { return seen[a[i]].at_b; };
  std::vector<int> tails;
  std::vector<int> previous(a.size(), -1);
  for (int i = 0; i < std::ssize(a); ++i) {
    if (seen[a[i]].in_a != 1 || seen[a[i]].in_b != 1) continue;
    const auto place = std::ranges::lower_bound(tails, at_b(i), {}, at_b);
    if (place != tails.begin()) previous[i] = *(place - 1);
    if (place == tails.end()) {
      tails.push_back(i);
    } else {
      *place = i;
    }
  }
  std::vector<Point> anchors;
  for (int i = tails.empty() ? -1 : tails.back(); i >= 0; i = previous[i]) anchors.push_back({i, at_b(i)});
  std::ranges::reverse(anchors);
  return anchors;
}

// Myers' search from `from` towards `to`. Appends the equal lines on its path, and returns where it ended.
Point match_stretch(const LineIds& a, const LineIds& b, Point from, Point to, std::vector<Point>& matches) {
  struct Step {
    Point end;
    int equal_lines = 0;
    int parent = -1;  // an index into the row before; -1 when the diagonal cannot be reached
  };
  std::vector<std::vector<Step>> rows;
  const auto slide = [&](Point at, int parent) {
    Step step{at, 0, parent};
    while (step.end.a < to.a && step.end.b < to.b && a[step.end.a] == b[step.end.b]) {
      step = {{step.end.a + 1, step.end.b + 1}, step.equal_lines + 1, parent};
    }
    return step;
  };
  const auto progress = [](const Step& step) { return step.parent < 0 ? -1 : step.end.a + step.end.b; };
  const auto furthest = [&] { return std::ranges::max_element(rows.back(), {}, progress); };

  rows.push_back({slide(from, 0)});
  for (int depth = 1; depth <= max_search_depth && progress(*furthest()) < to.a + to.b; ++depth) {
    const std::vector<Step>& last = rows.back();
    std::vector<Step> row(depth + 1);
    for (int i = 0; i <= depth; ++i) {
      const bool can_insert = i < depth && last[i].parent >= 0 && last[i].end.b < to.b;
      const bool can_delete = i > 0 && last[i - 1].parent >= 0 && last[i - 1].end.a < to.a;
      if (can_insert && (!can_delete || last[i].end.a > last[i - 1].end.a)) {
        row[i] = slide({last[i].end.a, last[i].end.b + 1}, i);
      } else if (can_delete) {
        row[i] = slide({last[i - 1].end.a + 1, last[i - 1].end.b}, i - 1);
      }
    }
    rows.push_back(std::move(row));
  }

  const Point reached = furthest()->end;
  const auto first = std::ssize(matches);
  auto index = furthest() - rows.back().begin();
  for (; !rows.empty(); rows.pop_back()) {
    const Step& step = rows.back()[index];
    for (int i = 1; i <= step.equal_lines; ++i) matches.push_back({step.end.a - i, step.end.b - i});
    index = step.parent;
  }
  std::reverse(matches.begin() + first, matches.end());
  return reached;
}

// The pairs of lines that stay, followed by the ends of the texts.
std::vector<Point> match_lines(const Lines& before, const Lines& after) {
  std::unordered_map<std::string_view, int> ids;
  const LineIds a = intern(before, ids);
  const LineIds b = intern(after, ids);
  std::vector<Point> anchors = anchors_of(a, b, ids.size());
  anchors.push_back({static_cast<int>(a.size()), static_cast<int>(b.size())});
  std::vector<Point> matches;
  Point at;
  for (const Point anchor : anchors) {
    while (at.a < anchor.a && at.b < anchor.b) at = match_stretch(a, b, at, anchor, matches);
    matches.push_back(anchor);
    at = {anchor.a + 1, anchor.b + 1};
  }
  return matches;
}

// Lines [from, to) of the first text become those of the second.
struct Replacement {
  Point from;
  Point to;
};

std::string hunk_range(int begin, int end) {
  if (end - begin == 1) return std::to_string(end);
  return fmt::format("{},{}", end == begin ? begin : begin + 1, end - begin);
}

void append_lines(std::string& out, char mark, const Lines& lines, int begin, int end) {
  for (int i = begin; i < end; ++i) {
    out += mark;
    out += lines[i];
    if (!lines[i].ends_with('\n')) out += "\n\\ No newline at end of file\n";
  }
}

void append_hunk(std::string& out, const Lines& a, const Lines& b, const std::vector<Replacement>& hunk) {
  const Point from = hunk.front().from;
  const Point to = hunk.back().to;
  const int lead = std::min(context_lines, from.a);
  const int trail = std::min(context_lines, static_cast<int>(a.size()) - to.a);
  out += fmt::format("@@ -{} +{} @@\n", hunk_range(from.a - lead, to.a + trail),
                     hunk_range(from.b - lead, to.b + trail));
  int at = from.a - lead;
  for (const Replacement& replacement : hunk) {
    append_lines(out, ' ', a, at, replacement.from.a);
    append_lines(out, '-', a, replacement.from.a, replacement.to.a);
    append_lines(out, '+', b, replacement.from.b, replacement.to.b);
    at = replacement.to.a;
  }
  append_lines(out, ' ', a, at, at + trail);
}

}  // namespace

std::string unified(std::string_view before, std::string_view after, std::string_view before_name,
                    std::string_view after_name) {
  if (before == after) return {};
  const Lines a = lines_of(before);
  const Lines b = lines_of(after);
  std::string out = fmt::format("--- {}\n+++ {}\n", before_name, after_name);
  std::vector<Replacement> hunk;
  Point at;
  for (const Point match : match_lines(a, b)) {
    if (match.a > at.a || match.b > at.b) {
      if (!hunk.empty() && at.a - hunk.back().to.a > 2 * context_lines) {
        append_hunk(out, a, b, hunk);
        hunk.clear();
      }
      hunk.push_back({at, match});
    }
    at = {match.a + 1, match.b + 1};
  }
  append_hunk(out, a, b, hunk);
  return out;
}

std::vector<Edit> line_edits(std::string_view before, std::string_view after) {
  const Lines a = lines_of(before);
  const Lines b = lines_of(after);
  const auto offset = [](std::string_view text, const Lines& lines, int line) {
    return static_cast<std::uint32_t>(line < std::ssize(lines) ? lines[line].data() - text.data()
                                                               : std::ssize(text));
  };
  std::vector<Edit> edits;
  Point at;
  for (const Point match : match_lines(a, b)) {
    if (match.a > at.a || match.b > at.b) {
      const std::uint32_t from = offset(after, b, at.b);
      edits.push_back({{0, offset(before, a, at.a), offset(before, a, match.a)},
                       std::string(after.substr(from, offset(after, b, match.b) - from))});
    }
    at = {match.a + 1, match.b + 1};
  }
  return edits;
}

}  // namespace confc::diff
