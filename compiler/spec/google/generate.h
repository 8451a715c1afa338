#pragma once

#include <string>
#include <string_view>

#include "compiler/spec/emit/draft.h"
#include "compiler/spec/google/deployment.h"

// The files that the Toolkit's controller writes for a deployment when it starts.
namespace confc::spec::google {

// All but what the site's own templates say.
Draft generate(const Deployment& deployment, Release release);

// Adds topology.yaml, or before Slurm 25.05 topology.conf.
void generate_topology(const Deployment& deployment, Release release, Draft& draft);

// The settings of the Toolkit's template of slurm.conf.
Pairs base_settings(const Deployment& deployment);

// One line of a site's template of slurm.conf, with {name} and the other fields filled in. It may become
// several.
Result<std::string> fill_template(std::string_view line, const Deployment& deployment);

}  // namespace confc::spec::google
