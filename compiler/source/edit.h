#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"

namespace confc {

// Replaces a span. An empty span inserts, and empty text deletes.
struct Edit {
  Span span;
  std::string text;
};

// Applies edits of one file. They must not overlap; insertions at one place keep their order.
std::string apply_edits(std::string_view bytes, std::vector<Edit> edits);

}  // namespace confc
