#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"
#include "compiler/spec/emit/draft.h"

namespace confc::spec {

// The lines of a spec's file.
class SpecText {
 public:
  SpecText(std::string path, std::string_view text);

  // Underlines the word at the place; without a column, the first of the line.
  Location locate(Place place) const;
  // The rules that a `# confc: ignore` comment names, on the place's line or alone on the line above.
  std::set<std::string> ignored_rules(Place place) const;

 private:
  std::string path_;
  std::vector<std::string> lines_;
};

// The place in the spec that a place in a generated file comes from. Any other is returned as it is.
Location origin_of(const Location& generated, const std::map<std::string, GeneratedFile>& files,
                   const SpecText& text);

}  // namespace confc::spec
