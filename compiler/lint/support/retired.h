#pragma once

#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/schema/key.h"

namespace confc::lint {

// Gives a finding about a retired key the remedy and the fix that the schema has for it.
void mend_retired(const Config& config, const Key& key, std::string_view value, Span pair, Finding& finding);

// Whether a refused key has the one value that only draws a complaint, as FastSchedule=1 does.
bool is_tolerated(const Setting& setting, Release release);

// The releases in which the key works without a complaint.
ReleaseSet working_releases(const Key& key);

}  // namespace confc::lint
