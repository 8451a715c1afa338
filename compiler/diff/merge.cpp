#include "compiler/diff/merge.h"

#include <algorithm>

#include "compiler/diff/unified.h"

namespace confc::diff {

std::optional<std::string> merged(std::string_view base, std::string_view ours, std::string_view theirs) {
  std::vector<Edit> edits = line_edits(base, theirs);
  std::ranges::move(line_edits(base, ours), std::back_inserter(edits));
  std::ranges::stable_sort(edits, {}, &Edit::span);
  const auto repeats = std::ranges::unique(
      edits, [](const Edit& a, const Edit& b) { return a.span == b.span && a.text == b.text; });
  edits.erase(repeats.begin(), repeats.end());
  const auto overlap = [](const Edit& a, const Edit& b) { return b.span.begin < a.span.end; };
  if (std::ranges::adjacent_find(edits, overlap) != edits.end()) return std::nullopt;
  return apply_edits(base, std::move(edits));
}

}  // namespace confc::diff
