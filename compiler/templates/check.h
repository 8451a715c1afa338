#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/lint/lint.h"
#include "compiler/source/file_system.h"

// Lint for templates. Each branch is read with the lines that are certain to go with it. What that newly
// shows is read again among all the lines that may go with it, and with other values for the unknowns, and is
// reported if it is still there. No combination of branches is tried.
namespace confc::templates {

struct TemplateTarget {
  std::string path;
  std::string name;  // of the file that it prints; empty for a manifest, which names its files itself
  bool is_fragment = false;
};

// Loads the configuration that a path belongs to, from the rendered files that it is given.
using RenderingLoader = std::function<Result<Config>(const FileSystem&, const std::string& path)>;

struct Checked {
  std::vector<Diagnostic> diagnostics;
  Config sources;  // has only `files`: those that the fixes edit
  std::shared_ptr<const Config>
      config;  // with every line that may be printed; null after a template's mistake
  // Branches for which there was no time to read the rest of the files again. Each line was still checked.
  std::size_t branches_alone = 0;
};

// Checks a template together with the templates and files beside it.
Result<Checked> check(const FileSystem& files, const TemplateTarget& target, const RenderingLoader& load,
                      const lint::Options& options);

}  // namespace confc::templates
