#include "compiler/lint/example.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace confc::lint {

std::map<std::string, std::string> example_files(std::string_view example) {
  if (example.starts_with('\n')) example.remove_prefix(1);
  std::map<std::string, std::string> files;
  if (!example.starts_with("--- slurm.conf")) files["slurm.conf"] = "ClusterName=demo\nSlurmctldHost=ctl1\n";
  std::string* file = &files["slurm.conf"];
  while (!example.empty()) {
    const std::string_view line = example.substr(0, std::min(example.find('\n'), example.size() - 1) + 1);
    example.remove_prefix(line.size());
    if (line.starts_with("--- ")) {
      file = &files[std::string(trim(line.substr(4)))];
    } else {
      *file += line;
    }
  }
  return files;
}

}  // namespace confc::lint
