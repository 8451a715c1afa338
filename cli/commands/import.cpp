#include "compiler/spec/import/import.h"

#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "cli/disk.h"
#include "cli/input.h"
#include "compiler/accounting/read.h"
#include "compiler/accounting/script.h"
#include "compiler/accounting/shell.h"
#include "compiler/accounting/write.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/google/google.h"
#include "compiler/workspace/importing.h"

namespace confc::cli {
namespace {

// A configuration, or accounts with no slurm.conf beside them.
Result<Input> read_source(const FileSystem& files, const std::string& path, const Arguments& arguments) {
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  auto input = workspace::load_input(files, path, *overrides);
  if (!input) return fail(input.error());
  const Config& config = *input->cluster.config;
  const bool has_only_accounts = !config.slurm.root && (config.accounts_file || config.reservations_file);
  const auto read = has_only_accounts ? workspace::require_readable_accounting(config)
                                      : require_readable(*input, {.slurmctld = true, .slurmd = true});
  if (!read) return fail(read.error());
  return std::move(*input);
}

Result<spec::Imported> import_config(const FileSystem& files, const std::string& path,
                                     const Arguments& arguments) {
  const auto input = read_source(files, path, arguments);
  if (!input) return fail(input.error());
  const Cluster& cluster = input->cluster;
  if (arguments.value("--format") == "accounts") {
    if (!cluster.accounting) return fail({.cause = "there are no accounts here", .file = path});
    return spec::Imported{write_accounts(*cluster.accounting)};
  }
  return workspace::import_input(files, *input, arguments.value("--config-dir"));
}

// The script stands for accounts.cfg, among the other files of its folder.
Result<spec::Imported> import_script(const std::string& path, const std::string& text,
                                     const Arguments& arguments) {
  const std::string folder = folder_of(path);
  const std::string accounts_path = join_path(folder, accounting::accounts_file_name);
  std::map<std::string, std::string> made{{accounts_path, ""}};
  const auto beside = load_config(MemoryFileSystem(made, &disk()), accounts_path, {});
  if (!beside) return fail(beside.error());
  auto script = accounting::read_script(text, arguments.value("--cluster", beside->value("ClusterName")));
  if (!script) return fail(in_file(script.error(), path));
  if (script->accounting.cluster.empty()) {
    script->accounting.cluster = "cluster";
    script->notes.emplace_back(
        "the script names no cluster, so it is called `cluster`; --cluster gives its name");
  }
  made[accounts_path] = write_accounts(script->accounting);
  if (!script->reservations.all.empty())
    made[join_path(folder, accounting::reservations_file_name)] = write_reservations(script->reservations);
  auto imported = import_config(MemoryFileSystem(made, &disk()), accounts_path, arguments);
  if (imported) imported->notes.insert(imported->notes.begin(), script->notes.begin(), script->notes.end());
  return imported;
}

Result<spec::Imported> import_deployment(const std::string& path, const Arguments& arguments) {
  const auto text = read_text(disk(), path);
  if (!text) return fail(text.error());
  if (spec::google::parse_document(*text)) return import_config(disk(), path, arguments);
  const auto document = parse_yaml(*text, path);
  if (!document) return fail(document.error());
  if (!spec::is_gcp_deployment(*document)) {
    return fail({.cause = "this is no blueprint, no cluster of Cluster Director and no slurm-cluster.yaml: "
                          "it has no `deployment_groups`, `orchestrator` or `resources`",
                 .file = path,
                 .remedy = "A spec needs no import."});
  }
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  auto imported = spec::import_gcp(*document, {overrides->release, overrides->config_dir});
  if (!imported) imported.error().file = path;
  return imported;
}

Result<spec::Imported> import_source(const std::string& path, const Arguments& arguments) {
  const bool wants_accounts = arguments.value("--format") == "accounts";
  if (spec::is_spec(disk(), path) && !wants_accounts) return import_deployment(path, arguments);
  if (disk().type(path) == FileType::regular && !spec::is_spec_path(path) &&
      !is_slurm_file_name(file_name_of(path)) && file_name_of(path) != accounting::reservations_file_name) {
    const auto text = read_text(disk(), path);
    if (text && accounting::looks_like_script(*text) && !accounting::looks_like_accounts(*text))
      return import_script(path, *text, arguments);
  }
  return import_config(disk(), path, arguments);
}

Result<Exit> run_import(const Arguments& arguments, Console& console) {
  const auto imported = import_source(arguments.value("SOURCE"), arguments);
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
        "Prints a spec that compiles to the same cluster, with what nodes and partitions have in common in "
        "types, and with its comments, "
        "accounts and reservations. It compiles the spec to make sure, and exits with 1 if the result "
        "differs. slurmdbd.conf is never imported.\n\n"
        "A script of sacctmgr commands is read, not run, and stands for the accounts.cfg beside it.\n\n"
        "It also reads Google's formats: a Cluster Toolkit blueprint, a cluster of Cluster Director, and "
        "slurm-gcp's slurm-cluster.yaml.",
    .example =
        "confc import /etc/slurm --slurm-version 24.11 > cluster.yaml\nconfc import slurm-cluster.yaml",
    .operands =
        [] {
          return std::vector<Operand>{{"SOURCE",
                                       "A slurm.conf, a folder that holds one, a dump or a script of "
                                       "sacctmgr, or one of Google's formats"}};
        },
    .options =
        [] {
          return with_input_options({{.name = "--format",
                                      .value = "FORMAT",
                                      .help = "Print a spec, or only accounts.cfg",
                                      .choices = {"spec", "accounts"}},
                                     {"--cluster", "NAME", "The cluster whose part of a script counts"}});
        },
    .run = run_import,
};

}  // namespace confc::cli
