#pragma once

#include "compiler/model/config.h"

namespace confc {

// Adds a line's pairs to a section: as a top-level setting, as a record, or as unknown keys.
// What can be saved from a broken line is saved, so that one mistake does not look like many.
void sort_line(const syntax::Line& line, Release release, Section& section);

}  // namespace confc
