#include "compiler/spec/import/import.h"

#include <ostream>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/disk.h"
#include "cli/input.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/compile.h"

namespace confc::cli {
namespace {

Result<spec::Imported> import_config(const std::string& path, const Arguments& arguments) {
  const auto input = read_whole_input(path, arguments);
  if (!input) return fail(input.error());
  spec::Imported imported =
      spec::import_cluster(input->cluster, {input->project.release, arguments.value("--config-dir")});
  std::vector<std::string> names;
  for (const ManagedFile& file : input->files.extra) {
    if (find_file(input->files.main, file.name) == nullptr) names.push_back(file.name);
  }
  if (!names.empty())
    imported.notes.push_back("to compare and ship " + join(names, ", ") + " too, keep them beside the spec");
  return imported;
}

Result<spec::Imported> import_deployment(const std::string& path, const Arguments& arguments) {
  const auto text = read_text(disk(), path);
  if (!text) return fail(text.error());
  const auto document = parse_yaml(*text, path);
  if (!document) return fail(document.error());
  if (!spec::is_gcp_deployment(*document)) {
    return fail({.cause = "not a slurm-cluster.yaml of slurm-gcp: it has no `resources`",
                 .file = path,
                 .remedy = "A spec needs no import."});
  }
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  auto imported = spec::import_gcp(*document, {overrides->release, overrides->config_dir});
  if (!imported) imported.error().file = path;
  return imported;
}

Result<Exit> run_import(const Arguments& arguments, Console& console) {
  const std::string path = arguments.value("SOURCE");
  const auto imported =
      spec::is_spec_path(path) ? import_deployment(path, arguments) : import_config(path, arguments);
  if (!imported) return fail(imported.error());
  console.out << imported->text;
  for (const std::string& note : imported->notes) console.err << "confc: " << printable(note) << '\n';
  if (imported->faults.empty()) return Exit::ok;
  console.err << "confc: the spec needs an edit, since it does not compile to the same cluster:\n";
  for (const std::string& fault : imported->faults) console.err << "  " << printable(fault) << '\n';
  return Exit::no;
}

}  // namespace

extern const Command import_command{
    .name = "import",
    .summary = "Write the spec of an existing configuration",
    .description =
        "Prints a spec that compiles to the same cluster, with equal nodes grouped into types. It compiles "
        "the "
        "spec to make sure, and exits with 1 if the result differs. slurmdbd.conf is never imported.\n\n"
        "It also reads slurm-gcp's slurm-cluster.yaml, and lists on standard error the fields that it leaves "
        "out.",
    .example =
        "confc import /etc/slurm --slurm-version 24.11 > cluster.yaml\nconfc import slurm-cluster.yaml",
    .operands =
        [] {
          return std::vector<Operand>{
              {"SOURCE", "A slurm.conf, a folder that holds one, or a slurm-cluster.yaml"}};
        },
    .options = [] { return with_input_options({}); },
    .run = run_import,
};

}  // namespace confc::cli
