#pragma once

#include <string_view>

#include "compiler/model/config.h"
#include "compiler/source/edit.h"

// The smallest edits that change a configuration's settings. Every other byte stays.
namespace confc {

// `value` must be one that syntax::spell_value can write.
Edit replace_value(const Setting& setting, std::string_view value);

// Removes a `Key=Value` with the space before it, or its whole line when nothing else stands there.
Edit remove_pair(const Config& config, Span pair);

// The logical line that holds the start of a span; null in a file without lines.
const syntax::Line* line_at(const Config& config, Span span);

}  // namespace confc
