#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "compiler/source/yaml.h"

namespace confc::spec {

// An item of `extra_files`, in a spec or in .confc.yaml: `prolog.sh`, or `{path: prolog.sh, mode: 0700}`.
struct ExtraFile {
  std::string path;
  std::optional<unsigned> mode;
  int line = 0;
  int column = 0;
  std::optional<std::string> text;  // of a file that exists only in the spec
};

Result<std::vector<ExtraFile>> read_extra_files(const Yaml& node);

}  // namespace confc::spec
