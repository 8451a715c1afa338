#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/yaml.h"

namespace confc::spec {

// The comments around an entry, each with its #. An empty one is a blank line.
struct Remark {
  std::vector<std::string> above;
  std::string beside;
  std::vector<std::string> below;

  bool empty() const { return above.empty() && beside.empty() && below.empty(); }
};

using Remarks = std::map<const Yaml*, Remark>;

// KillWait for `#KillWait=30`, and empty for a comment that is prose.
std::string_view disabled_key(std::string_view comment);

// A map as a person would lay it out: short entries on one line, and a blank line around each section. Where
// that takes `too_many` lines and a tighter layout would not, it gives up blank lines, then the limit on
// their width, and last a line for each setting.
std::string yaml_text(const Yaml& document, const Remarks& remarks = {},
                      std::size_t too_many = std::numeric_limits<std::size_t>::max());

}  // namespace confc::spec
