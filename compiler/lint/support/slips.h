#pragma once

#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/schema/key.h"

// What the rules about slips of the hand have in common.
namespace confc::lint {

// The scope of the keys after a line's first: that of its record, or else that of the file.
Scope scope_within(Scope file, const syntax::Line& line);

// The key that a pair's value begins with, as in `Features= Weight=5`. Null where that may be meant.
const Key* swallowed_key(const Config& config, Scope file, const syntax::Line& line,
                         const syntax::Pair& pair);

// For a key that must begin a line. True when a backslash has joined it to the line above, which is reported.
bool report_needless_backslash(const Config& config, const syntax::Line& line, Span key, Stops stops,
                               Report& report);

// How the lines of a file end, for a fix that adds one.
std::string_view newline_of(const Config& config, const syntax::Line& line);

}  // namespace confc::lint
