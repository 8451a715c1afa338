#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/lint/review.h"
#include "compiler/templates/unknowns.h"

// From what lint finds in renderings to what is true of their templates.
namespace confc::templates {

// The files that fixes edit, which are the templates in the place of what they print.
class Sources {
 public:
  FileId id_of(const SourceFile& source, bool is_private);
  const Config& config() const { return config_; }

 private:
  Config config_;
  std::map<std::string, FileId> ids_;
};

struct Reading {
  const Cluster& cluster;
  const RenderedFiles& files;
  FileBranch place;
  const Unknowns* unknowns = nullptr;  // null when only the certain lines were read
};

// Leaves out each finding that is about a stand-in or a line that may not be there. The others come at the
// template's own lines, with the fixes that can be made within the branch. Their lines may still hold
// passwords.
std::vector<Diagnostic> findings_in(const Reading& reading, const lint::Options& options, Sources& sources);

}  // namespace confc::templates
