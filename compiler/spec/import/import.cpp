#include "compiler/spec/import/import.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "compiler/accounting/read.h"
#include "compiler/diff/accounting.h"
#include "compiler/diff/diff.h"
#include "compiler/model/load.h"
#include "compiler/schema/key.h"
#include "compiler/source/secrets.h"
#include "compiler/spec/accounting.h"
#include "compiler/spec/compile.h"
#include "compiler/spec/import/compiled.h"
#include "compiler/spec/import/draft.h"
#include "compiler/spec/import/write.h"
#include "compiler/spec/import/yaml_nodes.h"
#include "compiler/spec/import/yaml_text.h"
#include "compiler/spec/plugin_sections.h"

namespace confc::spec {
namespace {

constexpr std::array all_idioms{
    Idiom::controllers, Idiom::gpus,          Idiom::sharing,         Idiom::implied_select_parameters,
    Idiom::network,     Idiom::constrain,     Idiom::power_saving,    Idiom::health_check,
    Idiom::scripts,     Idiom::more_features, Idiom::partition_types, Idiom::joined_gres};

// The lines that a spec should stay below. Nobody has read generated files, so they set no limit.
std::size_t lines_of_original(const Config& config) {
  std::size_t lines = 0;
  for (const ConfigFile& file : config.files) {
    if (is_generated(file.source.bytes())) return std::numeric_limits<std::size_t>::max();
    if (is_imported(file.scope)) lines += std::ranges::count(file.source.bytes(), '\n');
  }
  return lines;
}

// Writes a spec, compiles it, and compares the result with the original.
Imported attempt(const Cluster& cluster, const SiteComments& comments, const ImportOptions& options,
                 const Idioms& idioms) {
  Spec spec = draft_spec(cluster, comments, idioms);
  spec.release = options.release;
  spec.fleet.config_dir = options.config_dir;
  spec.fleet.extra_hosts = options.extra_hosts;
  spec.extra_files = options.extra_files;
  spec.files_from.text = options.files_from;
  const Yaml document = spec_document(spec);
  Imported imported{.text = yaml_text(document, place_comments(comments, options.machine_types, document),
                                      lines_of_original(*cluster.config))};
  const auto compiled = compiled_cluster(imported.text, cluster.release());
  if (!compiled) {
    imported.faults.push_back(to_string(compiled.error()));
    return imported;
  }
  for (const diff::Change& change : diff::compare(cluster, *compiled))
    imported.faults.push_back(describe(change));
  return imported;
}

Imported best_attempt(const Cluster& cluster, const ImportOptions& options) {
  const SiteComments comments = read_comments(*cluster.config);
  Imported best = attempt(cluster, comments, options, {all_idioms.begin(), all_idioms.end()});
  if (best.faults.empty()) return best;
  Idioms kept;
  best = attempt(cluster, comments, options, kept);
  if (!best.faults.empty()) return best;
  for (const Idiom idiom : all_idioms) {
    kept.insert(idiom);
    if (Imported next = attempt(cluster, comments, options, kept); next.faults.empty()) {
      best = std::move(next);
    } else {
      kept.erase(idiom);
    }
  }
  return best;
}

// Appends the two sections to a spec that has this name, and compiles them to make sure.
void append_accounting(Imported& imported, std::string_view name, const accounting::Accounting* accounts,
                       const accounting::Reservations* reservations, Release release, const Config* config) {
  if (accounts == nullptr && reservations == nullptr) return;
  Yaml sections = map_node();
  put_accounting(sections, name, accounts, reservations);
  Remarks remarks;
  if (config != nullptr && config->accounts_file && accounts != nullptr)
    place_line_comments(config->accounts_file->source.bytes(), *sections.find("accounting"), remarks);
  if (config != nullptr && config->reservations_file && reservations != nullptr)
    place_line_comments(config->reservations_file->source.bytes(), *sections.find("reservations"), remarks);
  imported.text += "\n" + yaml_text(sections, remarks);
  if (!imported.faults.empty()) return;
  const auto compiled =
      compiled_cluster(imported.text, release).and_then([](Cluster cluster) -> Result<Cluster> {
        const auto& file = cluster.config->accounts_file;
        if (file && !file->mistakes.empty()) return fail(file->mistakes.front().message);
        return cluster;
      });
  if (!compiled) return imported.faults.push_back(to_string(compiled.error()));
  const auto add_faults = [&](const std::vector<diff::Change>& changes) {
    for (const diff::Change& change : changes) imported.faults.push_back(describe(change));
  };
  if (accounts != nullptr) add_faults(diff::compare_accounting(*accounts, *compiled->accounting));
  if (reservations != nullptr) add_faults(diff::compare_reservations(*reservations, *compiled->reservations));
}

}  // namespace

Imported import_accounting(const accounting::Accounting* accounts,
                           const accounting::Reservations* reservations, const ImportOptions& options,
                           const Config* config) {
  const std::string name = accounts != nullptr ? accounts->cluster : "";
  Imported imported{.text = write_spec({.release = options.release, .name = {name}})};
  append_accounting(imported, name, accounts, reservations, options.release.value_or(newest_release), config);
  return imported;
}

Result<Cluster> compiled_cluster(const std::string& text, Release release) {
  const auto compiled =
      compile(MemoryFileSystem({{"cluster.yaml", text}}), "cluster.yaml", {.release = release});
  if (!compiled) return fail(compiled.error());
  if (!compiled->mistakes.empty()) return fail(error_of(compiled->mistakes.front()));
  auto config =
      load_config(MemoryFileSystem(compiled->files),
                  compiled->files.contains("slurm.conf") ? "slurm.conf" : compiled->files.begin()->first,
                  {.release = release});
  if (!config) return fail(config.error());
  return resolve(std::move(*config));
}

Imported import_cluster(const Cluster& cluster, const ImportOptions& options) {
  Imported imported = best_attempt(cluster, options);
  const Config& config = *cluster.config;
  append_accounting(imported, config.value("ClusterName"), cluster.accounting.get(),
                    cluster.reservations.get(), cluster.release(), &config);
  for (const auto& [field, file] : plugin_section_names) imported.text += plugin_section_text(config, file);
  for (const Setting& setting : config.slurm.settings.all) {
    if (setting.key->secret || without_secrets(setting.value) != setting.value) {
      imported.notes.push_back(std::string(setting.name) + " is in the spec, and may hold a password");
    }
  }
  for (const ConfigFile& file : config.files) {
    if (file.is_private && !file.is_extra() && file.scope != Scope::slurmdbd)
      imported.notes.push_back(file.name + " is private, and its settings are in the spec");
  }
  if (config.slurmdbd.root)
    imported.notes.emplace_back("slurmdbd.conf holds a password, and is never imported");
  return imported;
}

}  // namespace confc::spec
