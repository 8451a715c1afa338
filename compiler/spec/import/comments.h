#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/import/yaml_text.h"

// Carries the comments of a configuration over to its spec.
namespace confc::spec {

// The files whose contents go into a spec. The others stay as they are, with their comments.
inline bool is_imported(Scope file) {
  return file == Scope::slurm || file == Scope::gres || file == Scope::topology || file == Scope::cgroup;
}

// A line that sets something, with the comments around it.
struct CommentedLine {
  Scope file = Scope::slurm;
  std::string key;  // the first, by its usual name
  const Record* record = nullptr;
  Remark remark;
};

struct SiteComments {
  std::vector<std::string> opening;  // of slurm.conf, set apart from its first setting
  std::vector<CommentedLine> lines;  // every line, as Slurm reads them; empty where none has a comment
  std::vector<std::string> closing;
  // Equal for NodeName lines that stand under the same heading and have the same comment beside them.
  std::map<const Record*, std::string> node_labels;
};

// A line of nothing but # and rules counts as a blank one. Of a file that confc generated, only
// `# confc: ignore` is read. Passwords are hidden.
SiteComments read_comments(const Config& config);

// Finds the entry of the spec's document that each line became. A comment whose line became none, as
// NodeName=DEFAULT does, goes to the next. `machine_types` are put beside the sets that have those nodes.
Remarks place_comments(const SiteComments& comments, const std::map<std::string, std::string>& machine_types,
                       const Yaml& document);

// The same for accounts.cfg or reservations.cfg and its section, in which an entry with column 0 has the line
// of the file that declares it.
void place_line_comments(std::string_view text, const Yaml& section, Remarks& remarks);

}  // namespace confc::spec
