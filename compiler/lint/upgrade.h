#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/source/diagnostic.h"

// What moving a configuration to another release changes.
namespace confc::lint {

// A move to the release that is linted for.
struct Upgrade {
  std::optional<Release> from;  // empty when nobody named it
};

// The findings of the new release that the old one does not have, or has less severely.
std::vector<Diagnostic> new_findings(std::span<const Diagnostic> before, std::vector<Diagnostic> after);

struct ChangedDefault {
  std::string_view key;
  std::string_view before;
  std::string_view after;
};

// The keys that slurm.conf leaves unset, and whose default differs between `from` and its own release.
std::vector<ChangedDefault> changed_defaults(const Config& config, Release from);

}  // namespace confc::lint
