#include "compiler/source/edit.h"

#include <algorithm>

namespace confc {

std::string apply_edits(std::string_view bytes, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::span);
  std::string result;
  std::size_t at = 0;
  for (const Edit& edit : edits) {
    if (edit.span.begin > at) result += bytes.substr(at, edit.span.begin - at);
    result += edit.text;
    at = std::max<std::size_t>(at, edit.span.end);
  }
  result += bytes.substr(at);
  return result;
}

}  // namespace confc
