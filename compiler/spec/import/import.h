#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"
#include "compiler/source/yaml.h"
#include "compiler/spec/extra_files.h"

namespace confc::spec {

struct Imported {
  std::string text;                 // the spec
  std::vector<std::string> notes;   // what the user should know, such as fields that were left out
  std::vector<std::string> faults;  // why the spec does not compile to the original; empty when it does
};

struct ImportOptions {
  std::optional<Release> release;  // stated in the spec when it is known
  std::string config_dir;          // likewise
  std::string extra_hosts;
  std::string files_from;
  std::vector<ExtraFile> extra_files;                // those that have their text
  std::map<std::string, std::string> machine_types;  // by the first node of a line, for a comment there
};

// Writes the spec of a configuration. A field of the spec's own is used only where compiling it gives back
// the same cluster; the rest stays under Slurm's names.
Imported import_cluster(const Cluster& cluster, const ImportOptions& options = {});

// The spec of accounts and reservations alone. Either may be null. So may the configuration, which has their
// comments.
Imported import_accounting(const accounting::Accounting* accounts,
                           const accounting::Reservations* reservations, const ImportOptions& options = {},
                           const Config* config = nullptr);

// Whether a document is a Deployment Manager file, as slurm-gcp's slurm-cluster.yaml is.
bool is_gcp_deployment(const Yaml& document);

// Errors have a line, but no file.
Result<Imported> import_gcp(const Yaml& document, const ImportOptions& options = {});

}  // namespace confc::spec
