#include "tests/support/cluster.h"

#include <stdexcept>
#include <utility>

#include "compiler/lint/example.h"
#include "compiler/lint/lint.h"
#include "compiler/model/load.h"
#include "compiler/workspace/extras.h"

namespace confc::test {

Cluster cluster_of_files(const std::map<std::string, std::string>& files, Release release) {
  const MemoryFileSystem folder(files);
  const LoadOptions options{.release = release};
  auto config = load_config(folder, ".", options);
  if (!config) throw std::runtime_error(to_string(config.error()));
  const auto set = workspace::read_file_set(folder, "slurm.conf", *config, options.config_dir, {});
  workspace::add_extra_files(folder, options, set.value(), *config);
  return resolve(std::move(*config));
}

Cluster cluster_of(std::string_view text, Release release) {
  return cluster_of_files(lint::example_files(text), release);
}

std::vector<Diagnostic> lint_of(std::string_view text, Release release) {
  return lint::check(cluster_of(text, release));
}

std::vector<std::string> findings_of(std::string_view text, Release release) {
  std::vector<std::string> findings;
  for (const Diagnostic& found : lint_of(text, release)) {
    if (found.severity != Severity::note)
      findings.push_back(std::string(to_string(found.severity)) + " " + found.rule);
  }
  return findings;
}

}  // namespace confc::test
