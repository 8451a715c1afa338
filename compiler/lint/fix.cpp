#include "compiler/lint/fix.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

namespace confc::lint {
namespace {

bool touches_any(const std::set<Span>& taken, Span span) {
  const auto after = taken.lower_bound(span);
  if (after != taken.end() && after->file == span.file &&
      (after->begin < span.end || after->begin == span.begin))
    return true;
  return after != taken.begin() && std::prev(after)->file == span.file &&
         (std::prev(after)->end > span.begin || std::prev(after)->begin == span.begin);
}

}  // namespace

std::map<std::string, std::string> apply_safe_fixes(const Config& config,
                                                    std::span<const Diagnostic> diagnostics) {
  std::set<Span> taken;
  std::map<FileId, std::vector<Edit>> edits;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!diagnostic.fix || !diagnostic.fix->safe) continue;
    const std::vector<Edit>& wanted = diagnostic.fix->edits;
    if (std::ranges::any_of(wanted, [&](const Edit& edit) { return touches_any(taken, edit.span); }))
      continue;
    for (const Edit& edit : wanted) {
      taken.insert(edit.span);
      edits[edit.span.file].push_back(edit);
    }
  }
  std::map<std::string, std::string> fixed;
  for (auto& [id, list] : edits) {
    const SourceFile& file = config.files[id].source;
    std::string bytes = apply_edits(file.bytes(), std::move(list));
    if (bytes != file.bytes()) fixed[file.path()] = std::move(bytes);
  }
  return fixed;
}

}  // namespace confc::lint
