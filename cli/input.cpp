#include "cli/input.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/workspace/names.h"

namespace confc::cli {

std::vector<Option> with_input_options(std::vector<Option> own) {
  own.push_back(
      {"--slurm-version", "RELEASE",
       "The Slurm release, such as 24.11. Default: the spec's, else that of .confc.yaml, else the newest"});
  own.push_back({"--config-dir", "DIR", "The folder of slurm.conf on the cluster. Default: /etc/slurm"});
  if (std::ranges::count(own, "--set", &Option::name) == 0) {
    own.push_back(
        {.name = "--set",
         .value = "NAME=VALUE",
         .help = "Give a variable of a Cluster Toolkit blueprint. @FILE gives those of a deployment file",
         .repeats = true});
  }
  return own;
}

Result<workspace::Overrides> overrides_of(const Arguments& arguments) {
  workspace::Overrides overrides{.config_dir = arguments.value("--config-dir")};
  if (arguments.has("--slurm-version")) {
    const auto release = workspace::release_named(arguments.value("--slurm-version"));
    if (!release) return fail(release.error());
    overrides.release = *release;
  }
  std::vector<std::string> configs;
  for (const char* name : {"CONFIG", "OLD", "NEW", "PATH", "SOURCE", "SPEC", "--against"})
    std::ranges::copy(arguments.values(name), std::back_inserter(configs));
  if (configs.empty()) configs.emplace_back(".");
  auto variables = workspace::read_variables(disk(), arguments.values("--set"), configs);
  if (!variables) return fail(variables.error());
  overrides.variables = std::move(*variables);
  return overrides;
}

Result<Input> read_input(const std::string& path, const Arguments& arguments) {
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  // Debian's tl::expected leaks a value when it converts one type of error to another by itself.
  workspace::LoadedInput input = workspace::load_input(disk(), path, *overrides);
  if (!input) return fail(input.error());
  return std::move(*input);
}

Result<Input> read_whole_input(const std::string& path, const Arguments& arguments) {
  const auto overrides = overrides_of(arguments);
  if (!overrides) return fail(overrides.error());
  return workspace::load_whole_input(disk(), path, *overrides);
}

}  // namespace confc::cli
